//! How sure it is that a name, at one place, means a technology.

use std::ops::Range;

use kleene_lint::Severity::{self, Error, Info, Warning};
use kleene_syntax::words::runs;

use super::domain::Domain;
use super::grammar::{Class, Word};
use super::roles::{Role, role};
use super::technologies::Technology;
use crate::model::chosen::Choice;

/// How a name is used at one place.
pub(super) struct Usage<'t> {
    written: &'t str,
    pub(super) role: Role,
    number: Option<&'t str>,
    /// Not that of the first word of a sentence, or of a word in a title.
    pub(super) has_telling_capital: bool,
    /// Another word with a capital stands next to it, as in "the Phoenix Gazette".
    is_in_longer_name: bool,
    /// As in "React components".
    describes_noun: bool,
    pub(super) is_quoted: bool,
    /// Whether the features use it as a common word, here or elsewhere.
    is_ordinary: bool,
}

impl<'t> Usage<'t> {
    pub(super) fn of(words: &[Word<'t>], name: Range<usize>, written: &'t str, domain: &Domain) -> Option<Usage<'t>> {
        let first = words[name.clone()].first()?;
        let previous = name.start.checked_sub(1).map(|previous| &words[previous]);
        let follows_small_word = previous.is_some_and(|previous| match previous.class {
            Class::Stop => previous.text.contains('('),
            Class::Content => !previous.is_capitalised() || previous.is_use(),
            _ => true,
        });
        // In "go 2.5 miles", the number counts something.
        let is_amount = first.is_lower_case() && words.get(name.end + 1).is_some_and(Word::is_content);
        let next = words.get(name.end).filter(|next| next.is_content());
        let is_name = |word: &Word<'_>| word.is_content() && word.is_capitalised() && !word.is_use();
        Some(Usage {
            is_in_longer_name: previous.into_iter().chain(next).any(is_name),
            describes_noun: next.is_some_and(Word::is_lower_case),
            written,
            number: words.get(name.end).filter(|next| next.class == Class::Number && !is_amount).map(|next| next.text),
            has_telling_capital: written.starts_with(char::is_uppercase) && follows_small_word,
            is_quoted: first.is_quoted,
            is_ordinary: name.len() == 1 && domain.is_ordinary(first),
            role: role(words, name),
        })
    }

    pub(super) fn has_dotted_number(&self) -> bool {
        self.number.is_some_and(|number| number.contains(['.', 'v']))
    }

    /// A listed name that something else may bear: "Python" may be a snake and "Kafka" an author.
    pub(super) fn of_namesake(&self, technology: &Technology, choice: Option<Choice<'_>>) -> Option<Severity> {
        let is_as_named = self.written.starts_with(char::is_uppercase) || technology.is_pattern;
        let is_plain = self.role == Role::Instrument || (self.role == Role::Medium && technology.is_language);
        let is_own = choice.is_some() && is_as_named;
        match self.role {
            _ if self.has_version(choice) || (is_plain && is_as_named) => Some(Error),
            role if is_own && (role > Role::Other || !self.is_in_longer_name) => Some(Error),
            Role::Setting | Role::Medium | Role::Instrument if !self.is_ordinary => Some(Warning),
            _ if is_own => Some(Warning),
            _ => (is_as_named && !self.is_in_longer_name).then_some(Info),
        }
    }

    /// Alone, "Mocha 3.50" may be a price.
    fn has_version(&self, choice: Option<Choice<'_>>) -> bool {
        self.has_dotted_number() && (choice.is_some() || self.role > Role::Other)
    }

    /// A name that is an ordinary word too, or for all that is known may be one. `None` if it reads as that word.
    pub(super) fn of_english_word(&self, technology: &Technology, choice: Option<Choice<'_>>) -> Option<Severity> {
        let is_own_version =
            choice.and_then(|it| it.version).zip(self.number).is_some_and(|(a, b)| major(a) == major(b));
        // "Room 4" and "Room 1.12" are rooms.
        let has_version =
            self.has_version(choice) && (!technology.is_unlisted || (is_own_version && !self.is_ordinary));
        let role =
            if self.number.is_some() && technology.is_unlisted && !is_own_version { Role::Other } else { self.role };
        // Users may well meet an outside service by name.
        let is_own = choice.is_some_and(|it| !(it.is_outside && technology.is_unlisted));
        let is_capitalised = self.written.starts_with(char::is_uppercase) && self.written.contains(char::is_lowercase);
        let is_as_named = self.written == technology.name;
        match role {
            _ if has_version => Some(Error),
            _ if self.is_quoted => None,
            _ if !is_capitalised && !is_as_named => {
                (role >= Role::Medium && is_own && !self.is_ordinary).then_some(Info)
            }
            Role::Instrument | Role::Medium if is_own && is_capitalised && is_as_named => Some(Error),
            Role::Instrument | Role::Medium if self.number.is_some() && technology.is_language => Some(Error),
            Role::Instrument | Role::Medium if is_own || (!technology.is_unlisted && !self.is_ordinary) => {
                Some(Warning)
            }
            Role::Setting if is_own && is_capitalised && is_as_named && !self.is_ordinary => Some(Warning),
            _ if role >= Role::Place && is_capitalised => Some(Info),
            _ if self.is_ordinary || self.is_in_longer_name => None,
            _ if role >= Role::Party && is_own => Some(Info),
            // Without a version, "Custom" in a stack need not be a name at all.
            _ if technology.is_unlisted && choice.is_some_and(|it| it.version.is_none()) => None,
            _ => ((self.has_telling_capital && (is_own || self.describes_noun)) || self.has_dotted_number())
                .then_some(Info),
        }
    }
}

fn major(version: &str) -> Option<&str> {
    runs(version, |c| c.is_ascii_digit()).next()
}
