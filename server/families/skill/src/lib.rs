//! Skills: which host loses what, and why.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod ide;
mod model;
mod quoting;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot, Source};
use kleene_lint::completer::Completer;
use kleene_lint::fix::Fix;
use kleene_lint::ide::Hover;
use kleene_lint::names::{Occurrence, PathUse, Renaming};
use kleene_lint::{Check, Family, Finding, Format, Severity, Sink, Unit};
use kleene_project::hosts::Host;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::skills::{is_skill, skill_folder_of};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, Text, TextEdit};

use crate::ide::{completion, hover, navigation};
use crate::model::hosts::{Hosts, Loss, Origin};
use crate::model::{content, peers, place};

#[derive(Default)]
pub struct Skills;

/// What the checks of a SKILL.md look at.
pub(crate) struct Skill<'a> {
    snapshot: &'a Snapshot,
    path: &'a Path,
    source: Source,
    front_matter: Option<Arc<FrontMatter>>,
    hosts: Hosts,
}

impl<'a> Skill<'a> {
    fn new(snapshot: &'a Snapshot, path: &'a Path) -> Option<Skill<'a>> {
        Some(Skill {
            snapshot,
            path,
            source: snapshot.source(path)?,
            front_matter: snapshot.front_matter(path),
            hosts: place::hosts_for(snapshot, path),
        })
    }

    fn text(&self) -> &Text {
        &self.source.text
    }

    fn folder_name(&self) -> &str {
        file_name(folder_of(self.path))
    }

    fn fields(&self) -> Option<Node<'_>> {
        self.front_matter.as_ref().map(|front_matter| front_matter.yaml.root())
    }

    fn field(&self, key: &str) -> Option<Entry<'_>> {
        self.fields()?.entry(key)
    }

    /// The text of a field, with the token to underline for a fault in it.
    fn text_of(&self, key: &str) -> Option<(&str, Span)> {
        let entry = self.field(key)?;
        Some((entry.value.filled_text()?.trim(), entry.token()))
    }

    /// Where to report a field that is certainly missing or empty. In front matter that is partly unread, nothing is certain.
    fn lacking(&self, key: &str) -> Option<Span> {
        let fields =
            self.fields().filter(|fields| fields.document().is_whole() && (fields.is_mapping() || fields.is_null()))?;
        match fields.entry(key) {
            Some(entry) => {
                (entry.value.text().is_some() && entry.value.filled_text().is_none()).then(|| entry.key.span())
            }
            None => Some(self.any_token()),
        }
    }

    /// For a finding about the file as a whole: its name, or else its first key or line.
    fn any_token(&self) -> Span {
        let first_key = || Some(self.fields()?.entries().next()?.key.span());
        let first_line =
            || self.text().trim(self.text().line_at(self.text().trim(Span::new(0, self.text().len())).start()));
        self.text_of("name").map(|(_, token)| token).or_else(first_key).unwrap_or_else(first_line)
    }

    fn fix(&self, title: impl AsRef<str>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::new(title).edit(self.path, edits)
    }

    /// Reports a fault with what each host makes of it, which also sets its severity.
    fn report<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        span: Span,
        fault: &str,
        losses: &[(Host, Loss)],
        advice: &str,
    ) -> &'s mut Finding {
        let verdict = self.hosts.judge(losses);
        let parts = [fault, &verdict.consequence, advice];
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        sink.report(span, message).severity(verdict.severity).data("hosts", verdict.failing)
    }
}

/// The checks of a SKILL.md by itself.
struct SkillUnit(Arc<Unit>);

impl Query for SkillUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> SkillUnit {
        // Only an editor and the fix loop ask which files belong together.
        let members = (!snapshot.is_one_run()).then(|| content::markdown_files(snapshot, folder_of(path)).to_vec());
        let mut unit = Unit::new(members.unwrap_or_default());
        if let Some(skill) = Skill::new(snapshot, path) {
            unit.run(snapshot, path, &skill, checks::ALL.iter().copied());
            if skill.hosts.origin != Origin::Settings && place::is_sample(snapshot, path) {
                unit.findings.iter_mut().for_each(|finding| finding.severity = Severity::Info);
            }
        }
        SkillUnit(Arc::new(unit))
    }
}

impl Family for Skills {
    fn name(&self) -> &'static str {
        "skill"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).chain(checks::OF_CONTENT.iter().map(|it| &it.check)).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        skill_folder_of(snapshot, path).map(|_| Format::Markdown)
    }

    fn prepare(&self, snapshot: &Snapshot, path: &Path) {
        (file_name(path) == SKILL_FILE).then(|| snapshot.get::<peers::Claims>(path));
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        let own = is_skill(snapshot, path).then(|| snapshot.get::<SkillUnit>(path).0.clone());
        own.into_iter().chain(skill_folder_of(snapshot, path).map(|_| content::unit(snapshot, path))).collect()
    }

    fn defines_names(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_skill(snapshot, path)
    }

    fn occurrences(&self, snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
        navigation::occurrences(snapshot, path)
    }

    fn checks_links(&self, snapshot: &Snapshot, path: &Path) -> bool {
        skill_folder_of(snapshot, path).is_some()
    }

    fn paths(&self, snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
        content::Content::read(snapshot, path).map(|it| checks::missing_file::paths(&it)).unwrap_or_default()
    }

    fn vet_rename(&self, snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
        navigation::vet_rename(snapshot, renaming)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        completion::complete(completer);
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        hover::hover(&is_skill(snapshot, path).then(|| Skill::new(snapshot, path))??, offset)
    }
}
