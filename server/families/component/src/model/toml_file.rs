//! An agent of Codex or a command of Gemini CLI. These are written in TOML, and share no field with the others.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_project::data::toml_of;
use kleene_project::hosts::folders::GEMINI_MANIFEST;
use kleene_project::hosts::{Host, Kind};
use kleene_project::paths::{ancestors, file_name, folder_of, is_markdown, is_toml, relative};
use kleene_project::standing::kept_folder;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, toml};

/// The folder of a host that a file lies in.
#[derive(Clone, Copy)]
pub(crate) struct TomlPlace<'a> {
    pub(crate) host: Host,
    pub(crate) kind: Kind,
    /// Such as `.codex/agents`. It may also be misnamed, as `.codex/agent`.
    pub(crate) folder: &'a Path,
}

impl<'a> TomlPlace<'a> {
    /// Markdown counts too, since it is what the other hosts read in such a folder.
    pub(crate) fn of(snapshot: &Snapshot, path: &'a Path) -> Option<TomlPlace<'a>> {
        let is_toml = is_toml(path);
        // Every page comes here, and text is quicker to search than a path is to split.
        let is_in_sight = |text: &str| text.contains(".codex") || text.contains(".gemini");
        (is_toml || (is_markdown(path) && path.to_str().is_some_and(is_in_sight))).then_some(())?;
        ancestors(path).skip(1).find_map(|folder| {
            let (host, kind) = match (file_name(folder_of(folder)), file_name(folder)) {
                (".codex", "agents" | "agent") => (Host::Codex, Kind::Agent),
                (".gemini", "commands" | "command") => (Host::Gemini, Kind::Command),
                (_, "commands") if is_toml && snapshot.is_file(&folder.with_file_name(GEMINI_MANIFEST)) => {
                    (Host::Gemini, Kind::Command)
                }
                _ => return None,
            };
            Some(TomlPlace { host, kind, folder })
        })
    }
}

pub(crate) struct TomlFile<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) place: TomlPlace<'a>,
    pub(crate) text: Text,
    /// Markdown has none.
    pub(crate) document: Option<Arc<toml::Document>>,
    configuration: Option<Arc<toml::Document>>,
}

impl<'a> TomlFile<'a> {
    pub(crate) fn read(snapshot: &'a Snapshot, path: &'a Path) -> Option<TomlFile<'a>> {
        let (place, text) = (TomlPlace::of(snapshot, path)?, snapshot.text(path)?);
        let document = (!is_markdown(path)).then(|| toml_of(snapshot, path)).flatten();
        let configuration = (place.host == Host::Codex)
            .then(|| toml_of(snapshot, &place.folder.with_file_name("config.toml")))
            .flatten();
        Some(TomlFile { snapshot, path, place, text, document, configuration })
    }

    /// `None` if it does not parse.
    pub(crate) fn fields(&self) -> Option<Node<'_>> {
        self.document.as_ref().filter(|it| it.errors.is_empty()).map(|it| it.tree.root())
    }

    /// The role in `config.toml` whose `config_file` it is. Such a file needs no name, and may lie anywhere.
    pub(crate) fn role(&self) -> Option<Node<'_>> {
        let way = relative(self.path, folder_of(self.place.folder));
        let names_it = |role: &Node<'_>| {
            role.get("config_file").and_then(Node::text).is_some_and(|it| Path::new(it).ends_with(&way))
        };
        self.settings()?.get("agents")?.entries().map(|role| role.value).find(names_it)
    }

    /// Those of the `config.toml` beside Codex's folder.
    pub(crate) fn settings(&self) -> Option<Node<'_>> {
        Some(self.configuration.as_ref()?.tree.root())
    }

    pub(crate) fn is_astray(&self) -> bool {
        file_name(self.place.folder) != self.place.kind.plural() && self.role().is_none()
    }

    /// The place for what concerns the whole file. It is below any comment, so that a directive can stand above it.
    pub(crate) fn anchor(&self) -> Span {
        let first = self.fields().and_then(|fields| fields.entries().next());
        self.text.trim(self.text.line_at(first.map_or(0, |entry| entry.key.span().start())))
    }

    /// What any fault here comes to, as a sentence.
    pub(crate) fn loss(&self) -> String {
        format!("{} does not load the {}.", self.place.host.label(), self.place.kind.noun())
    }

    pub(crate) fn hosts(&self) -> Vec<&'static str> {
        vec![self.place.host.facts().id]
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.text.as_str().trim().is_empty() || kept_folder(self.snapshot, folder_of(self.place.folder)).is_some()
    }
}
