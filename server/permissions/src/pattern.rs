//! The set of subjects that a rule matches. A subject is a tool and its argument, with [`GAP`] between them.

use std::sync::{Arc, OnceLock};

use regex_automata::nfa::thompson::{self, WhichCaptures, pikevm::PikeVM};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

/// No tool and no argument has this character.
pub(crate) const GAP: &str = "\0";
/// In a sample, it stands for what a wildcard matches.
const HOLE: &str = "\u{1}";
const FILLERS: [&str; 2] = ["x", "zq"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    regex: String,
    /// What every subject of it starts with, which spares most comparisons.
    prefix: String,
    is_open: bool,
    /// With and without its optional parts.
    samples: [String; 2],
    matcher: Arc<OnceLock<Option<PikeVM>>>,
}

pub(crate) fn syntax() -> syntax::Config {
    syntax::Config::new().utf8(false)
}

impl Pattern {
    pub(crate) fn of(text: &str) -> Pattern {
        Pattern::default().text(text)
    }

    pub(crate) fn text(mut self, text: &str) -> Pattern {
        regex_syntax::escape_into(text, &mut self.regex);
        self.prefix += if self.is_open { "" } else { text };
        self.samples.iter_mut().for_each(|sample| *sample += text);
        self
    }

    /// `*` stands for any text in `samples`.
    pub(crate) fn part(mut self, regex: &str, samples: [&str; 2]) -> Pattern {
        self.regex += regex;
        self.is_open = true;
        self.samples.iter_mut().zip(samples).for_each(|(sample, more)| *sample += &more.replace('*', HOLE));
        self
    }

    pub(crate) fn anything(self) -> Pattern {
        self.part(r"(?-u:[^\x00])*", ["*", "*"])
    }

    /// Nothing, or a space and anything.
    pub(crate) fn any_arguments(self) -> Pattern {
        self.part(r"(?: (?-u:[^\x00])*)?", [" *", ""])
    }

    /// Only `*` has a meaning in the text.
    pub(crate) fn starred(self, text: &str) -> Pattern {
        let mut parts = text.split('*');
        let first = self.text(parts.next().unwrap_or_default());
        parts.fold(first, |pattern, part| pattern.anything().text(part))
    }

    pub(crate) fn regex(&self) -> &str {
        &self.regex
    }

    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = String> {
        let all = FILLERS.into_iter().flat_map(|filler| self.samples.iter().map(move |it| it.replace(HOLE, filler)));
        all.filter(|sample| self.matches(sample))
    }

    /// False only if the two have no subject in common.
    pub(crate) fn may_overlap(&self, other: &Pattern) -> bool {
        (self.is_open || other.prefix.len() <= self.prefix.len())
            && (other.is_open || self.prefix.len() <= other.prefix.len())
            && (self.prefix.starts_with(&other.prefix) || other.prefix.starts_with(&self.prefix))
    }

    pub(crate) fn matches(&self, subject: &str) -> bool {
        if !self.is_open || !subject.starts_with(&self.prefix) {
            return subject == self.prefix && !self.is_open;
        }
        let matcher = self.matcher.get_or_init(|| {
            let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::Implicit);
            PikeVM::builder().syntax(syntax()).thompson(config).build(&format!("(?:{})$", self.regex)).ok()
        });
        matcher
            .as_ref()
            .is_some_and(|it| it.is_match(&mut it.create_cache(), Input::new(subject).anchored(Anchored::Yes)))
    }
}
