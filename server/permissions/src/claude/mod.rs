//! Claude Code's rules. Deny beats ask, which beats allow, except where a rule names a command in full.

mod agents;
mod commands;
mod paths;
mod written;

use std::path::{Path, PathBuf};

pub use agents::limit_to_agent;
use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_project::hosts::settings::{SETTINGS_FILES, is_refused};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, json};
pub use written::Flaw;

use crate::pattern::GAP;
use crate::proof::is_no_wider;
use crate::{Action, Call, Form, Rule, RuleSet, Scope, Verdict};

/// The subjects of all tools for files start alike, since one rule may cover several of them.
pub(crate) const FILE: &str = "file:";
const FILE_TOOLS: [&str; 7] = ["Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Grep", "Glob"];

/// The rules of a project's two files. A file that Claude Code skips adds none.
pub fn rules(snapshot: &Snapshot, root: &Path) -> RuleSet {
    let documents = SETTINGS_FILES.map(|name| (root.join(name), snapshot.sound_json(&root.join(name))));
    let files = documents.iter().filter_map(|(path, document)| Some((path.as_path(), document.as_ref()?.root())));
    rules_of(root, files.filter(|&(_, settings)| !is_refused(settings)))
}

pub fn rules_of<'a>(root: &Path, files: impl IntoIterator<Item = (&'a Path, Node<'a>)>) -> RuleSet {
    let mut rules = Vec::new();
    for (path, settings) in files {
        let scope = if path.ends_with(SETTINGS_FILES[1]) { Scope::Narrow } else { Scope::Project };
        for (action, item, text) in listed(settings) {
            let (path, span) = (PathBuf::from(path), item.span());
            let read = written::read(action, text).meaning;
            rules.extend(read.map(|(pattern, form)| Rule {
                action,
                text: text.to_owned(),
                scope,
                path,
                span,
                form,
                pattern,
            }));
        }
    }
    RuleSet { host: Host::ClaudeCode, rules, root: root.to_owned(), home: None }
}

/// Each text in the three lists.
pub fn listed(settings: Node<'_>) -> impl Iterator<Item = (Action, Node<'_>, &str)> {
    Action::ALL.into_iter().flat_map(move |action| {
        let list = settings.get("permissions").and_then(|permissions| permissions.get(action.name()));
        list.into_iter().flat_map(Node::items).filter_map(move |item| Some((action, item, json::string(item)?)))
    })
}

/// Why a rule does less than it says.
pub fn flaw_of(action: Action, text: &str) -> Option<Flaw> {
    written::read(action, text).flaw
}

/// Whether to add a rule would change no decision.
pub fn holds_already(set: &RuleSet, action: Action, text: &str) -> bool {
    // The proof may run out of steps in a large set, and this needs none.
    if set.rules.iter().any(|rule| rule.action == action && rule.text == text) {
        return true;
    }
    let Some((pattern, form)) = written::read(action, text).meaning else { return false };
    let (path, span) = (PathBuf::new(), Span::default());
    let added = Rule { action, text: text.to_owned(), scope: Scope::Narrow, path, span, form, pattern };
    let changes_nothing = |set: &RuleSet| {
        let mut with = set.clone();
        with.rules.push(added.clone());
        is_no_wider(set, &with) && is_no_wider(&with, set)
    };
    // Its own list is the smaller proof. That is enough for a usual rule, which ranks as the rest of its list does.
    let mut own_list = set.clone();
    own_list.rules.retain(|rule| rule.action == action);
    let is_worth_trying = added.form == Form::Usual && own_list.rules.len() < set.rules.len();
    (is_worth_trying && changes_nothing(&own_list)) || changes_nothing(set)
}

fn subject(tool: &str, argument: &str) -> String {
    format!("{}{tool}{GAP}{argument}", if FILE_TOOLS.contains(&tool) { FILE } else { "" })
}

pub(crate) fn call_for(tool: &str, argument: &str) -> Call {
    match tool.strip_prefix(FILE) {
        Some(tool) => Call::new(tool, argument.trim_start_matches("./")),
        None if tool == "WebFetch" && !argument.is_empty() => Call::new(tool, &format!("https://{argument}/")),
        None => Call::new(tool, argument),
    }
}

pub(crate) fn decide(set: &RuleSet, call: &Call) -> Verdict {
    let of = |tool: &str, argument: &str| set.verdict(&subject(tool, argument), set.matching(&subject(tool, argument)));
    match call.tool.as_str() {
        "Bash" => commands::decide(set, call.argument.trim()),
        tool if FILE_TOOLS.contains(&tool) => paths::decide(set, tool, &call.argument),
        "WebFetch" => of("WebFetch", &host_name(&call.argument)),
        "Task" => of("Agent", &call.argument),
        tool => of(tool, &call.argument),
    }
}

fn host_name(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().and_then(|it| it.split(':').next()).unwrap_or_default().to_lowercase()
}

pub(crate) fn winner(set: &RuleSet, subject: &str, matching: &[usize]) -> Option<usize> {
    let rank = |&index: &usize| {
        let rule = &set.rules[index];
        let is_bare = !rule.text.contains('(') || rule.text.ends_with("(*)");
        match rule.action {
            Action::Deny if is_bare => 0,
            // For a skill, an allow is looked at first.
            Action::Ask if subject.starts_with("Skill") && !is_bare => 6,
            Action::Deny | Action::Ask if matches!(&rule.form, Form::Exact(exact) if exact == subject) => {
                1 + u8::from(rule.action == Action::Ask)
            }
            Action::Deny => 3,
            Action::Ask => 4,
            Action::Allow => 5,
        }
    };
    matching.iter().copied().filter(|&index| set.rules[index].form != Form::Negation).min_by_key(rank)
}

/// A rule that spans several commands is matched against the whole line, which is no subject.
pub(crate) fn is_provable(set: &RuleSet, rule: &Rule) -> bool {
    set.host != Host::ClaudeCode || !(rule.text.starts_with("Bash(") && rule.text.contains(['|', '&', ';', '\n']))
}
