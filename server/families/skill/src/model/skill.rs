//! A SKILL.md, read.

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Snapshot, Source};
use kleene_lint::fix::Fix;
use kleene_lint::front_matter::{Fault, delimiter_faults, yaml_faults};
use kleene_lint::hosts::{GOT_PAST, Impact, Reception};
use kleene_lint::{Finding, Sink};
use kleene_project::hosts::Kind;
use kleene_project::hosts::loading::Cause;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::settings::Settings;
use kleene_project::standing::Audience;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, Text, TextEdit};

use super::fields::value_form;

/// What the checks of a SKILL.md look at.
pub(crate) struct Skill<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) source: Source,
    pub(crate) front_matter: Option<Arc<FrontMatter>>,
    pub(crate) hosts: Reception,
}

impl<'a> Skill<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, path: &'a Path) -> Option<Skill<'a>> {
        let (source, front_matter) = (snapshot.source(path)?, snapshot.front_matter(path));
        let (audience, is_strict) =
            (Audience::of(snapshot, path, Kind::Skill), Settings::of(snapshot, path).is_strict());
        let hosts = Reception::new(audience, &source, front_matter.as_deref(), is_strict);
        Some(Skill { snapshot, path, source, front_matter, hosts })
    }

    pub(crate) fn audience(&self) -> &Audience {
        &self.hosts.audience
    }

    pub(crate) fn settings(&self) -> Arc<Settings> {
        Settings::of(self.snapshot, self.path)
    }

    pub(crate) fn declares_arguments(&self) -> bool {
        self.field("argument-hint").or(self.field("arguments")).is_some()
    }

    pub(crate) fn body_start(&self) -> usize {
        self.front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start)
    }

    pub(crate) fn text(&self) -> &Text {
        &self.source.text
    }

    pub(crate) fn folder_name(&self) -> &str {
        file_name(folder_of(self.path))
    }

    pub(crate) fn fields(&self) -> Option<Node<'_>> {
        self.front_matter.as_ref().map(|front_matter| front_matter.yaml.root())
    }

    pub(crate) fn field(&self, key: &str) -> Option<Entry<'_>> {
        self.fields()?.entry(key)
    }

    /// The text of a field, with the token to underline for a fault in it.
    pub(crate) fn text_of(&self, key: &str) -> Option<(&str, Span)> {
        let entry = self.field(key)?;
        Some((entry.value.filled_text()?.trim(), entry.token()))
    }

    /// Where to report a field that is certainly missing or empty. In front matter that is partly unread, nothing is certain.
    pub(crate) fn lacking(&self, key: &str) -> Option<Span> {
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
    pub(crate) fn any_token(&self) -> Span {
        let first_key = || Some(self.fields()?.entries().next()?.key.span());
        let first_line =
            || self.text().trim(self.text().line_at(self.text().trim(Span::new(0, self.text().len())).start()));
        self.text_of("name").map(|(_, token)| token).or_else(first_key).unwrap_or_else(first_line)
    }

    pub(crate) fn fix(&self, title: impl AsRef<str>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::new(title).edit(self.path, edits)
    }

    /// Reports a fault with what each host makes of it, which also sets its severity.
    pub(crate) fn report<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        span: Span,
        fault: &str,
        cause: &Cause,
        advice: &str,
    ) -> &'s mut Finding {
        self.hosts.impact_of(cause).report(sink, span, fault, advice)
    }

    /// Reports what costs no host anything.
    pub(crate) fn remark<'s>(&self, sink: &'s mut Sink<'_>, span: Span, fault: &str, advice: &str) -> &'s mut Finding {
        self.hosts.impact(&[]).report(sink, span, fault, advice)
    }

    /// Its faults of syntax, those of the two `---` lines first, each with what it costs.
    pub(crate) fn faults(&self) -> Vec<(Fault<'_>, Impact)> {
        let Some(front_matter) = &self.front_matter else { return Vec::new() };
        let faults: Vec<Fault<'_>> = delimiter_faults(front_matter).chain(yaml_faults(front_matter)).collect();
        faults.iter().copied().zip(self.hosts.impacts_of_faults(&faults)).collect()
    }

    pub(crate) fn report_fault<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        fault: &Fault<'_>,
        impact: Impact,
    ) -> &'s mut Finding {
        let finding = impact.or_else(GOT_PAST).report(sink, fault.span(), &fault.statement(), &fault.advice());
        finding.offer(fault.fix(self.path, value_form))
    }
}
