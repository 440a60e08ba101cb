//! What every check is, whatever it looks at.

use kleene_project::settings::{Level, Selection, Settings};
use kleene_syntax::pattern;
use serde::{Deserialize, Serialize};

/// In order from the most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Info];

    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
        }
    }
}

/// For whom a check is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Default,
    /// Under the `strict` profile, or when it is asked for by its code.
    Strict,
    /// For the files that follow a preset's house rules.
    Preset,
}

#[derive(Debug)]
pub struct Check {
    /// `family/name`.
    pub code: &'static str,
    /// The usual one. A finding may have another.
    pub severity: Severity,
    pub group: Group,
    /// Its doc comment, line by line.
    pub doc: &'static [&'static str],
}

impl Check {
    pub fn family(&self) -> &'static str {
        self.code.split_once('/').map_or(self.code, |(family, _)| family)
    }

    pub fn name(&self) -> &'static str {
        self.code.split_once('/').map_or(self.code, |(_, name)| name)
    }

    /// Its manual page, in Markdown.
    pub fn manual(&self) -> String {
        self.doc.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// Its manual page under its code, with a word before each example.
    pub fn page(&self) -> String {
        let labelled = |found: &regex::Captures<'_>| {
            format!("{}:\n\n{}", if &found[2] == "bad" { "Bad" } else { "Good" }, &found[1])
        };
        let manual = self.manual();
        format!(
            "{} ({})\n\n{}",
            self.code,
            self.level(),
            pattern!(r"(?m)^(`{3,}\w*) (bad|good)$").replace_all(&manual, labelled)
        )
    }

    /// "warning", or "info, strict only".
    pub fn level(&self) -> String {
        let group = match self.group {
            Group::Default => "",
            Group::Strict => ", strict only",
            Group::Preset => ", preset only",
        };
        format!("{}{group}", self.severity.name())
    }

    /// The first paragraph of its manual page, on one line.
    pub fn summary(&self) -> String {
        self.doc.iter().map(|line| line.trim()).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// Whether `selector` is its code or its family.
    pub fn matches(&self, selector: &str) -> bool {
        selector == self.code || selector == self.family()
    }

    /// A code beats a family, and `--ignore` beats `--select`.
    pub fn is_selected(&self, selection: &Selection) -> bool {
        let ignores = |selector: &str| selection.ignore.iter().any(|ignored| ignored == selector);
        let family_is_selected = selection.select.is_empty() || selection.select.iter().any(|it| it == self.family());
        !ignores(self.code) && (self.is_named_in(selection) || (family_is_selected && !ignores(self.family())))
    }

    fn is_named_in(&self, selection: &Selection) -> bool {
        selection.select.iter().any(|selector| selector == self.code)
    }

    /// Whether it is worth running. One that is off in these settings may still be on in another file of the unit.
    pub fn can_run(&self, settings: &Settings) -> bool {
        self.is_selected(&settings.selection) && (self.group != Group::Strict || self.is_asked_for(settings))
    }

    /// Whether the profile is `strict`, or the user names its code.
    pub fn is_asked_for(&self, settings: &Settings) -> bool {
        let is_set = || settings.options.checks.iter().any(|(it, _)| it == self.code);
        settings.is_strict() || self.is_named_in(&settings.selection) || is_set()
    }

    pub fn is_on(&self, settings: &Settings) -> bool {
        self.severity_under(settings, self.severity).is_some()
    }

    /// The severity of a finding that it `reported`, or `None` if it is off.
    pub fn severity_under(&self, settings: &Settings, reported: Severity) -> Option<Severity> {
        if !self.can_run(settings) {
            return None;
        }
        let level = settings.options.checks.iter().rev().find(|(selector, _)| self.matches(selector));
        match level.map(|&(_, level)| level) {
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Off) => self.is_named_in(&settings.selection).then_some(reported),
            None => Some(reported),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::{internal_error, limit};
    use crate::testing::Fixture;

    #[test]
    fn a_code_beats_its_family_and_an_override_beats_both() {
        let fixture = <Fixture>::new(
            "//- .kleene.yaml\nchecks: {syntax/limit: info, syntax: off}\noverrides:\n- files: old/\n  checks: {syntax: warning}\n",
        );
        let severity = |file: &str, check: &Check| {
            check.severity_under(&Settings::of(&fixture.snapshot(), &<Fixture>::path(file)), Severity::Error)
        };
        assert_eq!(severity("a.yaml", &limit::CHECK), Some(Severity::Info));
        assert_eq!(severity("a.yaml", &internal_error::CHECK), None);
        assert_eq!(severity("x/old/a.yaml", &limit::CHECK), Some(Severity::Warning));
    }
}
