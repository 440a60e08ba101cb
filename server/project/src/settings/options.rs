//! The options that every layer of settings can set.

use std::collections::BTreeMap;

use kleene_syntax::wording::{code, nearest, or};
use kleene_syntax::yaml::{Document, Entry, Node, double_quoted};
use kleene_syntax::{Span, Text};

use super::keys::KEYS;
use super::{Direction, Engine, Level, Preset, Problem, Profile, Remarks, Rubric, Selector, serde_yaml_bridge};
use crate::hosts::Host;

/// One layer of settings. What it leaves unset, a weaker layer decides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub profile: Option<Profile>,
    /// Codes and families. The last that matches decides.
    pub checks: Vec<(String, Level)>,
    pub engine: Option<Engine>,
    pub priority: Option<Direction>,
    pub builtin_actions: Option<Vec<String>>,
    pub hosts: Option<Vec<Host>>,
    pub include_locked: Option<bool>,
    pub technologies: Option<Vec<String>>,
    pub agentic_technologies: Option<Vec<String>>,
    pub allowed_names: Option<Vec<String>>,
    pub rubric: Option<Rubric>,
    pub planner_agent: Option<String>,
    pub implementer_agent: Option<String>,
    pub preset: Option<Preset>,
    pub preset_folder: Option<String>,
    pub thresholds: Option<BTreeMap<String, usize>>,
}

impl Options {
    /// Lays a stronger layer over this one.
    pub fn overlay(&mut self, stronger: &Options) {
        // Naming every field makes a new one that is left out here a compile error.
        macro_rules! overlay {
            ($($field:ident),+) => {
                let Options { checks, $($field),+ } = stronger.clone();
                self.checks.extend(checks);
                $(self.$field = $field.or(self.$field.take());)+
            };
        }
        overlay!(
            profile,
            engine,
            priority,
            builtin_actions,
            hosts,
            include_locked,
            technologies,
            agentic_technologies,
            allowed_names,
            rubric,
            planner_agent,
            implementer_agent,
            preset,
            preset_folder,
            thresholds
        );
    }

    /// The names in a directive and on the command line.
    pub fn short_names() -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter_map(|key| key.short)
    }

    /// The values that a flag takes.
    pub fn choices(flag: &str) -> &'static [&'static str] {
        KEYS.iter().find(|key| key.short == Some(flag)).map_or(&[], |key| key.choices)
    }

    /// Sets an option by its short name. Commas separate the items of a list.
    pub fn set(&mut self, short: &str, value: &str) -> Result<(), String> {
        let word = Text::new(format!("{short}={value}"));
        self.set_by_directive(&word, Span::new(0, word.len())).map_err(|problem| problem.message)
    }

    /// Reads an editor's settings, which have the keys of `.kleene.yaml`. `others` are keys that are the editor's own.
    pub fn from_json(settings: &serde_json::Value, others: &[&str]) -> (Options, Remarks) {
        let document = Document::parse(&Text::new(settings.to_string()));
        let (mut options, mut remarks) = (Options::default(), Remarks::default());
        options.read(document.root(), others, &mut remarks);
        (options, remarks)
    }

    /// Reads one `key=value` of a directive.
    pub fn set_by_directive(&mut self, text: &Text, word: Span) -> Result<(), Problem> {
        let Some((name, value)) = text[word].split_once('=') else {
            let name = Span::at(word.start(), text[word].find('[').unwrap_or(word.len()));
            let suggestion =
                nearest(&text[name], ["ignore", "ignore-file", "evidence"]).filter(|&near| near != &text[name]);
            let message = format!("{} is no directive, so it does nothing.", code(&text[word]));
            return Err(Problem::suggesting(
                name,
                message,
                suggestion,
                "Write `ignore[code]` or `key=value`, and put ` -- ` before a reason.",
            ));
        };
        let Some(key) = KEYS.iter().find(|key| key.short == Some(name)) else {
            return Err(unknown_key(
                name,
                Span::at(word.start(), name.len()),
                &Options::short_names().collect::<Vec<_>>(),
            ));
        };
        let items = value.split(',').map(double_quoted).collect::<Vec<_>>().join(",");
        let document = Document::parse(&Text::new(if value.contains(',') { format!("[{items}]") } else { items }));
        let span = Span::new(word.end() - value.len(), word.end());
        (key.set)(self, document.root()).map_err(|error| bad_value(name, key.choices, document.root(), span, &error))
    }

    /// Reads the options in a mapping. `others` are its keys that the caller reads.
    pub(super) fn read(&mut self, mapping: Node<'_>, others: &[&str], remarks: &mut Remarks) {
        self.read_level(mapping, "", others, remarks);
    }

    fn read_level(&mut self, mapping: Node<'_>, prefix: &str, others: &[&str], remarks: &mut Remarks) {
        if !mapping.is_mapping() && !mapping.is_null() {
            remarks.problems.push(Problem::new(
                mapping.first_line(),
                format!("These settings are ignored: they must be a map of keys, but this is {}.", mapping.describe()),
            ));
        }
        let all = || KEYS.iter().map(|key| key.name).chain(["checks"]).chain(others.iter().copied());
        let mut known: Vec<&str> = all().filter_map(|name| name.strip_prefix(prefix)?.split('.').next()).collect();
        known.sort_unstable();
        known.dedup();
        for entry in mapping.entries() {
            let name = format!("{prefix}{}", entry.name());
            let key = KEYS.iter().find(|key| key.name == name);
            match key {
                _ if !known.contains(&entry.name()) => remarks.problems.push(
                    misplaced(entry, prefix).unwrap_or_else(|| unknown_key(entry.name(), entry.key.span(), &known)),
                ),
                _ if entry.value.is_null() || others.contains(&name.as_str()) => {}
                Some(key) => remarks.problems.extend(
                    (key.set)(self, entry.value)
                        .err()
                        .map(|error| bad_value(&name, key.choices, entry.value, entry.token(), &error)),
                ),
                None if name == "checks" => self.read_checks(entry, remarks),
                None => self.read_level(entry.value, &format!("{name}."), others, remarks),
            }
        }
    }

    fn read_checks(&mut self, checks: Entry<'_>, remarks: &mut Remarks) {
        if !checks.value.is_mapping() {
            remarks
                .problems
                .push(Problem::new(checks.token(), "`checks` is ignored: it must be a map from codes to severities."));
        }
        for entry in checks.value.entries() {
            remarks.selectors.push(Selector { text: entry.name().to_owned(), span: entry.key.span() });
            match serde_yaml_bridge::read(entry.value) {
                Ok(level) => self.checks.push((entry.name().to_owned(), level)),
                Err(error) => {
                    remarks.problems.push(bad_value(entry.name(), Level::NAMES, entry.value, entry.token(), &error))
                }
            }
        }
        // Within one layer a code beats its family, wherever it is written.
        self.checks.sort_by_key(|(selector, _)| selector.contains('/'));
    }
}

/// A family's option that is written outside its section.
fn misplaced(entry: Entry<'_>, prefix: &str) -> Option<Problem> {
    let (section, _) = KEYS
        .iter()
        .filter_map(|key| key.name.split_once('.'))
        .find(|&(_, name)| prefix.is_empty() && name == entry.name())?;
    Some(Problem::new(entry.key.span(), format!("{} is ignored here. Put it under `{section}:`.", code(entry.name()))))
}

fn unknown_key(name: &str, span: Span, known: &[&str]) -> Problem {
    let choices = format!("Use {}.", or(known.iter().map(code)));
    Problem::suggesting(
        span,
        format!("{} is no setting, so it is ignored.", code(name)),
        nearest(name, known.iter().copied()),
        &choices,
    )
}

fn bad_value(name: &str, choices: &[&str], value: Node<'_>, span: Span, error: &str) -> Problem {
    let suggestion = value.text().and_then(|text| nearest(text, choices.iter().copied()));
    match value.text() {
        Some(text) if !choices.is_empty() => {
            let message = format!("{} cannot be {}, so it is ignored.", code(name), code(text));
            Problem::suggesting(span, message, suggestion, &format!("Use {}.", or(choices.iter().map(code))))
        }
        _ => Problem::new(span, format!("{} is ignored: {error}.", code(name))),
    }
}
