//! The permission rules that are written in one file, among all that hold with them.

use std::path::Path;

use kleene_lint::Finding;
use kleene_lint::fix::Fix;
use kleene_permissions::opencode::{Fields, Replaced, Sources};
use kleene_permissions::proof::{Fate, fates, is_no_wider};
use kleene_permissions::{Call, Rule, RuleSet, Scope, claude};
use kleene_project::hosts::Host;
use kleene_project::hosts::settings::{SETTINGS_FILES, is_refused};
use kleene_project::paths::file_name;
use kleene_project::root::name_of;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::json::Dialect;
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Text, TextEdit, edit, json};

use super::file::{ConfigFile, Role};

/// The rules for a whole project, or for one agent of it.
pub(crate) struct Setting {
    pub(crate) set: RuleSet,
    pub(crate) agent: Option<String>,
    pub(crate) replaced: Vec<Replaced>,
}

pub(crate) struct Judged {
    pub(crate) setting: Setting,
    pub(crate) fates: Vec<(usize, Fate)>,
}

const MOST_NAMED: usize = 3;

impl Setting {
    /// Whether a rule is written in a file for just this setting, and not only inherited.
    pub(crate) fn owns(&self, rule: &Rule, path: &Path) -> bool {
        rule.path == path && (self.agent.is_none() || rule.scope == Scope::Narrow)
    }

    /// "`a`, `b` and 2 more".
    pub(crate) fn names(&self, rules: &[usize]) -> String {
        let more = rules.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
        and(rules.iter().take(MOST_NAMED).map(|&rule| code(&self.set.rules[rule].text)).chain(more))
    }

    /// Adds the rules that a finding is about, and a call for `kleene permit`.
    pub(crate) fn explain<'f>(&self, finding: &'f mut Finding, others: &[usize], witness: &Call) -> &'f mut Finding {
        for rule in
            others.iter().take(MOST_NAMED).map(|&it| &self.set.rules[it]).filter(|it| it.scope != Scope::BuiltIn)
        {
            finding.related_in(&rule.path, rule.span, "the rule that decides");
        }
        let mut witness = witness.to_json();
        witness["host"] = self.set.host.facts().id.into();
        witness["agent"] = self.agent.clone().into();
        finding.data("witness", witness)
    }
}

impl ConfigFile<'_> {
    pub(crate) fn judged(&self) -> &[Judged] {
        let judge = |setting: Setting| {
            let fates = fates(&setting.set, &|rule| setting.owns(rule, self.path), &|| self.snapshot.check_cancelled());
            Judged { setting, fates }
        };
        self.judged.get_or_init(|| self.settings().into_iter().map(judge).collect())
    }

    pub(crate) fn settings(&self) -> Vec<Setting> {
        self.fields().map(|fields| self.settings_with(fields, None)).unwrap_or_default()
    }

    /// With `fields` as those of this file. A configuration of OpenCode comes as its whole `document`.
    fn settings_with(&self, fields: Node<'_>, document: Option<&json::Document>) -> Vec<Setting> {
        let (snapshot, base) = (self.snapshot, self.base());
        let of_agent = |sources: &Sources, name: &str, file: Option<Fields<'_>>| {
            let (set, replaced) = sources.rules(name, file);
            Setting { set, agent: Some(name.to_owned()).filter(|name| !name.is_empty()), replaced }
        };
        match self.role {
            Role::Settings => {
                // Rules that a fault keeps from loading are judged all the same, since they are meant to load.
                let paths = SETTINGS_FILES.map(|name| base.join(name));
                let documents = paths.each_ref().map(|path| snapshot.sound_json(path));
                let files = paths.iter().zip(&documents).filter_map(|(path, document)| {
                    Some((path.as_path(), if path == self.path { fields } else { document.as_ref()?.root() }))
                });
                vec![Setting { set: claude::rules_of(base, files), agent: None, replaced: Vec::new() }]
            }
            Role::OpenCodeConfiguration => {
                let mut sources = Sources::of(snapshot, base);
                if let Some(document) = document {
                    sources = sources.with_configuration(self.path, document.tree().clone());
                }
                let agents = ["agent", "mode"].into_iter().filter_map(|key| fields.get(key)).flat_map(Node::entries);
                [""].into_iter().chain(agents.map(|it| it.name())).map(|name| of_agent(&sources, name, None)).collect()
            }
            Role::OpenCodeAgent => {
                let name = fields
                    .get("name")
                    .and_then(Node::filled_text)
                    .unwrap_or(file_name(self.path).trim_end_matches(".md"));
                vec![of_agent(&Sources::of(snapshot, base), name, Some(Fields { path: self.path, map: fields }))]
            }
            _ => Vec::new(),
        }
    }

    /// A fix, if the evaluator proves that no call gets through more easily after it.
    pub(crate) fn fix(&self, title: impl AsRef<str>, edits: Vec<TextEdit>) -> Option<Fix> {
        let text = Text::new(edit::apply(&self.text, &edits));
        let after = match self.role {
            Role::OpenCodeAgent => self.settings_with(FrontMatter::find(&text)?.yaml.root(), None),
            Role::Settings | Role::OpenCodeConfiguration => {
                let document = json::Document::parse(&text);
                // A file that no longer loads has lost all its denials.
                let is_lost = match self.role {
                    Role::Settings => !document.is_sound(Dialect::Strict) || is_refused(document.root()),
                    _ => !document.is_sound(Dialect::Lenient),
                };
                let was_lost = self.role == Role::Settings && self.fields().is_none_or(is_refused);
                (was_lost || !is_lost).then_some(())?;
                self.settings_with(document.root(), Some(&document))
            }
            _ => Vec::new(),
        };
        let before: Vec<RuleSet> = match self.role {
            // A file that is skipped now would bring its allows to life.
            Role::Settings => vec![claude::rules(self.snapshot, self.base())],
            _ => self.settings().into_iter().map(|setting| setting.set).collect(),
        };
        let is_proved =
            before.len() == after.len() && before.iter().zip(&after).all(|(old, new)| is_no_wider(old, &new.set));
        is_proved.then(|| Fix::new(title).edit(self.path, edits))
    }

    /// Offers [`ConfigFile::fix`], which is proved only when someone asks for it.
    pub(crate) fn offer(&self, finding: &mut Finding, title: String, edits: Vec<TextEdit>, finish: fn(Fix) -> Fix) {
        let path = self.path.to_owned();
        finding.fixes(move |snapshot| {
            ConfigFile::read(snapshot, &path).and_then(|it| it.fix(&title, edits.clone())).map(finish)
        });
    }

    pub(crate) fn place_of(&self, rule: &Rule) -> String {
        match self.snapshot.text(&rule.path).filter(|_| rule.scope != Scope::BuiltIn) {
            Some(text) if rule.path == self.path => format!("line {}", text.line_of(rule.span.start()) + 1),
            Some(text) => format!("{}:{}", name_of(self.snapshot, &rule.path), text.line_of(rule.span.start()) + 1),
            None => "built in".to_owned(),
        }
    }
}

/// Why a rule decides over the others that match.
pub(crate) fn reason(set: &RuleSet, matches: &[usize]) -> &'static str {
    let (winner, mut others) = (&set.rules[matches[0]], matches[1..].iter().map(|&it| &set.rules[it]));
    match set.host {
        _ if matches.len() == 1 => "it is the only rule that matches",
        Host::OpenCode => "the last rule that matches wins",
        _ if others.any(|other| other.action > winner.action) => {
            "a rule that names a command in full comes before any wildcard"
        }
        _ => "deny beats ask, and ask beats allow",
    }
}
