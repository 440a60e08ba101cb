//! What the permission rules of Claude Code and OpenCode decide for a call, and proofs about them.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

pub mod claude;
pub mod opencode;
mod pattern;
pub mod proof;
mod regions;
mod shell;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::PathBuf;

use kleene_project::hosts::Host;
use kleene_syntax::Span;

use crate::pattern::Pattern;
pub use crate::shell::{Program, programs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

impl Action {
    pub const ALL: [Action; 3] = [Action::Allow, Action::Ask, Action::Deny];

    pub fn name(self) -> &'static str {
        ["allow", "ask", "deny"][self as usize]
    }

    pub fn named(name: &str) -> Option<Action> {
        Action::ALL.into_iter().find(|action| action.name() == name)
    }
}

/// One use of a tool. The argument is its command, its path from the root, its address or its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub tool: String,
    pub argument: String,
}

impl Call {
    pub fn new(tool: &str, argument: &str) -> Call {
        Call { tool: tool.to_owned(), argument: argument.to_owned() }
    }

    /// For a finding's `data`.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({"tool": self.tool, "argument": self.argument})
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.tool, if self.argument.is_empty() { "" } else { " " }, self.argument)
    }
}

/// In order from the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    BuiltIn,
    Project,
    /// `settings.local.json`, or one agent.
    Narrow,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub action: Action,
    /// Such as `Bash(git push *)`, or `bash: git push *`.
    pub text: String,
    pub scope: Scope,
    /// Empty for a rule that is built in.
    pub path: PathBuf,
    pub span: Span,
    pub form: Form,
    pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Usual,
    /// It names this subject in full, which Claude Code looks at before any wildcard.
    Exact(String),
    /// As `!src/a` does, it takes paths out of the rules before it.
    Negation,
    /// One of OpenCode's `tools`.
    Switch,
    /// Its tool or its pattern is `*`.
    CatchAll,
}

/// The rules that hold together, in the order in which their host reads them.
#[derive(Clone)]
pub struct RuleSet {
    pub host: Host,
    pub rules: Vec<Rule>,
    pub root: PathBuf,
    /// The user's home folder, where that is known.
    pub home: Option<PathBuf>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Verdict {
    /// `None` if no rule decides, so that the user's own settings and mode do.
    pub action: Option<Action>,
    /// Places in the rule set. If one decides, it comes first.
    pub matches: Vec<usize>,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        self.action.map_or("unset", Action::name)
    }

    pub fn deciding(&self) -> Option<usize> {
        self.action.and(self.matches.first().copied())
    }

    /// Of a call that has several parts: the strictest decides, and all must be allowed.
    fn of_all(mut parts: Vec<Verdict>) -> Verdict {
        parts.sort_by_key(|part| std::cmp::Reverse(strictness(part.action)));
        let mut verdict = Verdict { action: parts.first().and_then(|part| part.action), matches: Vec::new() };
        for index in parts.into_iter().flat_map(|part| part.matches) {
            verdict.matches.extend((!verdict.matches.contains(&index)).then_some(index));
        }
        verdict
    }
}

/// To leave a call to the user's mode lies between allowing it and asking.
fn strictness(action: Option<Action>) -> u8 {
    match action {
        Some(Action::Allow) => 0,
        None => 1,
        Some(Action::Ask) => 2,
        Some(Action::Deny) => 3,
    }
}

impl RuleSet {
    pub fn decide(&self, call: &Call) -> Verdict {
        if self.host == Host::OpenCode { opencode::decide(self, call) } else { claude::decide(self, call) }
    }

    /// Calls that a rule covers, the plainest first.
    pub fn examples(&self, rule: usize) -> impl Iterator<Item = Call> {
        self.rules[rule].pattern.samples().map(|subject| self.call_for(&subject))
    }

    fn matching(&self, subject: &str) -> Vec<usize> {
        (0..self.rules.len()).filter(|&index| self.rules[index].pattern.matches(subject)).collect()
    }

    /// Which of the rules that match one subject decides it.
    fn winner(&self, subject: &str, matching: &[usize]) -> Option<usize> {
        if self.host == Host::OpenCode { matching.last().copied() } else { claude::winner(self, subject, matching) }
    }

    fn verdict(&self, subject: &str, mut matches: Vec<usize>) -> Verdict {
        let winner = self.winner(subject, &matches);
        match self.host {
            Host::OpenCode => matches.reverse(),
            _ => matches.sort_by_key(|&index| (Some(index) != winner, std::cmp::Reverse(self.rules[index].action))),
        }
        Verdict { action: winner.map(|index| self.rules[index].action), matches }
    }

    fn call_for(&self, subject: &str) -> Call {
        let (tool, argument) = subject.split_once(pattern::GAP).unwrap_or((subject, ""));
        if self.host == Host::OpenCode { Call::new(tool, argument) } else { claude::call_for(tool, argument) }
    }
}
