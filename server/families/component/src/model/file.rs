//! One component's file, read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::json::{self, Dialect};
use kleene_syntax::source_code::Refusal;
use kleene_syntax::yaml::{Document, Entry, Node};
use kleene_syntax::{Span, Text, pattern};

use super::place::{ComponentHost, ComponentKind, ComponentPlace, place_of};
use super::script::Script;

pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) place: ComponentPlace,
    pub(crate) text: Text,
    pub(crate) front_matter: Option<Arc<FrontMatter>>,
    /// The tree of a YAML file that parses, or what could be made out of a JSON file.
    pub(crate) data: Option<Arc<Document>>,
    pub(crate) json: Option<Arc<json::Document>>,
    pub(crate) script: Option<Script>,
    /// Why a tool has no `script`.
    pub(crate) refusal: Option<Refusal>,
}

struct ReadFile(Option<Arc<File>>);

impl Query for ReadFile {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> ReadFile {
        let Some((place, text)) = place_of(snapshot, path).and_then(|place| Some((place, snapshot.text(path)?))) else {
            return ReadFile(None);
        };
        let mut file = File {
            path: path.to_owned(),
            place,
            text,
            front_matter: None,
            data: None,
            json: None,
            script: None,
            refusal: None,
        };
        match file.place.kind {
            ComponentKind::Agent | ComponentKind::Command | ComponentKind::Workflow => {
                file.front_matter = snapshot.front_matter(path)
            }
            ComponentKind::Tool if file.place.is_in_preset => {
                match snapshot.parse(path, &file.text, |text| Script::parse(text)) {
                    Ok(script) => file.script = Some(script),
                    Err(refusal) => file.refusal = Some(refusal),
                }
            }
            ComponentKind::Tool => {}
            ComponentKind::Config => file.data = snapshot.sound_yaml(path),
            ComponentKind::Schema | ComponentKind::Manifest => {
                // OpenCode takes an empty config for one without settings.
                file.json = snapshot.json(path).filter(|_| !(file.is_opencode_config() && file.text.is_empty()));
                file.data = file.json.as_ref().map(|document| document.tree().clone());
            }
        }
        ReadFile(Some(Arc::new(file)))
    }
}

impl File {
    pub(crate) fn read(snapshot: &Snapshot, path: &Path) -> Option<Arc<File>> {
        place_of(snapshot, path)?;
        snapshot.get::<ReadFile>(path).0.clone()
    }

    /// The front matter's map, or the whole of a data file.
    pub(crate) fn fields(&self) -> Option<Node<'_>> {
        self.front_matter
            .as_ref()
            .map(|found| found.yaml.root())
            .or(self.data.as_ref().map(|data| data.root()))
            .filter(|root| root.is_mapping())
    }

    pub(crate) fn field(&self, key: &str) -> Option<Node<'_>> {
        self.fields()?.get(key)
    }

    /// Whether a key that is not there is really missing, and not lost to a syntax error.
    pub(crate) fn is_whole(&self) -> bool {
        self.front_matter.as_ref().is_none_or(|found| found.yaml.is_whole())
    }

    pub(crate) fn is_opencode_config(&self) -> bool {
        self.place.kind == ComponentKind::Manifest && self.place.host == ComponentHost::OpenCode
    }

    pub(crate) fn dialect(&self) -> Dialect {
        if self.is_opencode_config() { Dialect::Lenient } else { Dialect::Strict }
    }

    /// Its names still count, so that a slip does not flood other files, but its own tree is not checked.
    pub(crate) fn has_broken_json(&self) -> bool {
        self.json.as_ref().is_some_and(|document| !document.is_sound(self.dialect()))
    }

    pub(crate) fn body_start(&self) -> usize {
        self.front_matter.as_ref().map_or(0, |found| found.body_start)
    }

    pub(crate) fn body(&self) -> &str {
        &self.text.as_str()[self.body_start()..]
    }

    /// The place for what concerns the whole file.
    pub(crate) fn anchor(&self) -> Span {
        self.text.trim(self.text.line(0))
    }

    /// That of the file, without its folders and its ending.
    pub(crate) fn own_name(&self) -> &str {
        self.place.stem.rsplit('/').next().unwrap_or_default().trim_end_matches(".agent")
    }

    /// `None` for what its host takes for documentation.
    pub(crate) fn name(&self) -> Option<String> {
        let written = self.field("name").and_then(Node::filled_text).map(|name| name.trim().to_owned());
        match (self.place.kind, self.place.host) {
            (ComponentKind::Manifest, _) => None,
            (ComponentKind::Agent, ComponentHost::OpenCode) => written.or(Some(self.place.stem.clone())),
            (ComponentKind::Agent, ComponentHost::ClaudePlugin | ComponentHost::Copilot) => {
                written.or_else(|| self.field("description").map(|_| self.own_name().to_owned()))
            }
            (ComponentKind::Agent, _) => written,
            (ComponentKind::Command, _) => Some(self.place.stem.replace('/', ":")),
            _ => Some(self.place.stem.clone()),
        }
    }

    /// The maps in which OpenCode reads an agent's fields. Its config may hold several, beside permissions for all.
    pub(crate) fn opencode_agents(&self) -> Vec<Node<'_>> {
        // A rule that is lost to a syntax error would make the others look wrong.
        let is_read = self.place.host == ComponentHost::OpenCode
            && matches!(self.place.kind, ComponentKind::Agent | ComponentKind::Manifest)
            && self.is_whole();
        let inline = self.inline(ComponentKind::Agent).into_iter().map(|(_, definition)| definition);
        self.fields().filter(|_| is_read).into_iter().chain(inline).collect()
    }

    /// The agents or commands that OpenCode's config defines.
    pub(crate) fn inline(&self, kind: ComponentKind) -> Vec<(&str, Node<'_>)> {
        self.inline_entries(kind).into_iter().map(|entry| (entry.name(), entry.value)).collect()
    }

    pub(crate) fn inline_entries(&self, kind: ComponentKind) -> Vec<Entry<'_>> {
        // `mode` is the older name of `agent`.
        [self.field(kind.name()), self.field("mode").filter(|_| kind == ComponentKind::Agent)]
            .into_iter()
            .flatten()
            .filter(|_| self.is_opencode_config())
            .flat_map(Node::entries)
            .collect()
    }
}

/// The names in a list, or in a text with commas between them.
pub(crate) fn listed(value: Option<Node<'_>>) -> Vec<(&str, Span)> {
    let scalars = value.into_iter().flat_map(|value| value.items().chain([value])).filter(|node| !node.is_null());
    let names = scalars.filter_map(|node| Some((node, node.filled_text()?))).flat_map(|(node, text)| {
        let found = pattern!(r"([^,\s(]+)(\([^)]*\))?").captures_iter(text).filter_map(|found| found.get(1));
        found.map(move |name| (name.as_str(), node.span_of(name.range().into())))
    });
    names.collect()
}
