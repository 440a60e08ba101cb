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
const ANYTHING: &str = r"(?-u:[^\x00])*";
const ANY_ARGUMENTS: &str = r"(?: (?-u:[^\x00])*)?";

#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    regex: String,
    /// What every subject of it starts with, which spares most comparisons.
    prefix: String,
    /// The regex of what follows the prefix.
    tail: String,
    /// The texts in the tail, which every subject of it has.
    texts: Vec<String>,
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
        if !self.is_open() {
            self.prefix += text;
        } else if !text.is_empty() {
            regex_syntax::escape_into(text, &mut self.tail);
            self.texts.push(text.to_owned());
        }
        self.samples.iter_mut().for_each(|sample| *sample += text);
        self
    }

    /// `*` stands for any text in `samples`.
    pub(crate) fn part(mut self, regex: &str, samples: [&str; 2]) -> Pattern {
        self.regex += regex;
        self.tail += regex;
        self.samples.iter_mut().zip(samples).for_each(|(sample, more)| *sample += &more.replace('*', HOLE));
        self
    }

    pub(crate) fn anything(self) -> Pattern {
        self.part(ANYTHING, ["*", "*"])
    }

    /// Nothing, or a space and anything.
    pub(crate) fn any_arguments(self) -> Pattern {
        self.part(ANY_ARGUMENTS, [" *", ""])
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

    /// Whether it has more subjects than its prefix.
    pub(crate) fn is_open(&self) -> bool {
        !self.tail.is_empty()
    }

    /// False only if the two have no subject in common.
    pub(crate) fn may_overlap(&self, other: &Pattern) -> bool {
        (self.is_open() || other.prefix.len() <= self.prefix.len())
            && (other.is_open() || self.prefix.len() <= other.prefix.len())
            && self.may_start_with(other.prefix.as_bytes())
    }

    pub(crate) fn may_start_with(&self, start: &[u8]) -> bool {
        let shared = start.len().min(self.prefix.len());
        start[..shared] == self.prefix.as_bytes()[..shared]
    }

    pub(crate) fn matches(&self, subject: &str) -> bool {
        let Some(rest) = subject.strip_prefix(&self.prefix) else { return false };
        // To compile a regex takes longer than all else that most rules need.
        match self.tail.as_str() {
            "" => rest.is_empty(),
            ANYTHING => !rest.contains(GAP),
            ANY_ARGUMENTS => rest.is_empty() || (rest.starts_with(' ') && !rest.contains(GAP)),
            _ => self.texts.iter().all(|text| rest.contains(text)) && self.tail_matches(rest),
        }
    }

    fn tail_matches(&self, rest: &str) -> bool {
        let matcher = self.matcher.get_or_init(|| {
            let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::Implicit);
            PikeVM::builder().syntax(syntax()).thompson(config).build(&format!("(?:{})$", self.tail)).ok()
        });
        matcher.as_ref().is_some_and(|it| it.is_match(&mut it.create_cache(), Input::new(rest).anchored(Anchored::Yes)))
    }
}
