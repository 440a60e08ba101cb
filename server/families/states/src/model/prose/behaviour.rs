//! Whose terms a behaviour is told in.
//!
//! The words of programming are those of the grammars, and the words of the domain are those that the map uses where
//! it does not speak of code. A word of both, such as `return` in a map of rentals, is evidence of neither.

use std::sync::LazyLock;

use kleene_syntax::english::{Class, Sense, stem};
use kleene_syntax::{Span, pattern};
use rustc_hash::FxHashSet;

use super::english::{CODE_ITSELF, Word, clauses, sentences, words};
use crate::model::branches::vocabulary;
use crate::model::document::{Part, Status};
use crate::model::map::{Map, State};

/// What code does and hands on, for which the grammars have no word.
const RUNNING: &str = "run set check invoke execute evaluate flag value error";
/// With fewer words in the map, it means nothing that a behaviour shares none of them.
const FEWEST_DOMAIN_WORDS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Terms {
    User,
    /// Nobody is in it, and many of its words are those of programming.
    Doubtful,
    Code,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sphere {
    Code,
    Domain,
    Both,
    Unknown,
}

pub(crate) struct BehaviourReader {
    /// Stems.
    domain: FxHashSet<String>,
    /// In the order of the map's states.
    behaviours: Vec<Behaviour>,
}

struct Behaviour {
    /// Without code.
    text: String,
    /// How many pieces of code it has beside its condition.
    names: usize,
}

impl BehaviourReader {
    pub(crate) fn new(map: &Map) -> BehaviourReader {
        let code = pattern!(r"(?-i)``.*?``|`[^`]*`|\S*(?:\S\(|[_=]|[a-z][A-Z]|\w\.\w|[A-Z]{2})\S*");
        let read = |state: &State| {
            let told = state.document.told(Part::Behaviour);
            let names = code.find_iter(&told).count().saturating_sub(1);
            Behaviour { text: code.replace_all(&told, " ").into_owned(), names }
        };
        let behaviours: Vec<Behaviour> = map.states.iter().map(read).collect();
        // Whoever finds no intent, or predicts one, speaks of the code too.
        let (settled, open): (Vec<&State>, _) = map.user_states().partition(|it| it.status() == Status::Defined);
        let mut domain = stems(open.into_iter().filter_map(intent));
        domain.retain(|stem| !is_of_code(stem));
        domain
            .extend(stems(settled.into_iter().filter_map(intent).chain(map.user_states().flat_map(names_and_events))));
        domain.extend(cast(&behaviours));
        BehaviourReader { domain, behaviours }
    }

    /// For the state at an index of the map.
    pub(crate) fn terms(&self, index: usize) -> Terms {
        let Behaviour { text, names } = &self.behaviours[index];
        let all: Vec<Vec<Word>> =
            sentences(text, Span::new(0, text.len())).into_iter().map(|it| words(text, it)).collect();
        if all.iter().flat_map(|sentence| clauses(sentence)).any(|clause| self.is_about_someone(clause)) {
            return Terms::User;
        }
        let content: Vec<&Word> = all.iter().flatten().filter(|word| word.is_content()).collect();
        let count = |sphere: Sphere| content.iter().filter(|word| self.sphere(word) == sphere).count();
        let [code, domain, both] = [Sphere::Code, Sphere::Domain, Sphere::Both].map(count);
        let subject_is_code = content.first().is_some_and(|first| first.names_code());
        let is_mostly_code =
            code > domain && all.iter().any(|it| self.is_dense(it) || clauses(it).any(|it| self.is_dense(it)));
        // As in "the hook sets a timer", where the map has neither hooks nor timers.
        let mut verbs = content.iter().take(2).filter(|word| word.text.ends_with('s'));
        let is_foreign = domain == 0 && self.domain.len() >= FEWEST_DOMAIN_WORDS;
        let acts_like_code = is_foreign && (code + names > 1 || verbs.any(|verb| is_of_code(&verb.stem())));
        let has_only_code = code + both == content.len();
        // "The list is empty" may well be what a user sees.
        let has_auxiliary = all.iter().flatten().any(|word| word.class == Class::Auxiliary);
        let may_be_seen = has_auxiliary && !subject_is_code && *names == 0 && !content.is_empty();
        if (has_only_code && !may_be_seen) || (subject_is_code && is_mostly_code && domain == 0) {
            Terms::Code
        } else if has_only_code || is_mostly_code || acts_like_code || (subject_is_code && code + both > 1) {
            Terms::Doubtful
        } else {
            Terms::User
        }
    }

    /// Whether at least two words, and half of all, are those of programming.
    fn is_dense(&self, words: &[Word]) -> bool {
        let content = words.iter().filter(|word| word.is_content());
        let code = content.clone().filter(|word| self.sphere(word) == Sphere::Code).count();
        code > 1 && 2 * code >= content.count()
    }

    /// Whether a clause has a person in it, says what can be done, or has a thing of the domain as its subject.
    fn is_about_someone(&self, clause: &[Word]) -> bool {
        let is_code = |word: &Word| word.is_content() && self.sphere(word) == Sphere::Code;
        let is_person = |(at, word): (usize, &Word)| {
            // Not "the user object".
            let is_user = word.is_a_form_of("user") && !clause.get(at + 1).is_some_and(is_code);
            let is_able = word.means(Sense::Ability) && !clause[..at].iter().any(Word::names_code);
            // "We" are those who wrote the code.
            (word.class == Class::Person && !word.means(Sense::Speaker)) || is_able || is_user
        };
        let subject = clause.iter().position(Word::is_content).filter(|&at| match self.sphere(&clause[at]) {
            Sphere::Domain => true,
            Sphere::Both => at > 0 && clause[at - 1].class == Class::Determiner,
            // What follows from the code, as in "so the shopper waits".
            Sphere::Unknown => clause[0].means(Sense::Consequence) && !clause.iter().any(is_code),
            Sphere::Code => false,
        });
        let content = clause.iter().filter(|word| word.is_content()).count();
        clause.iter().enumerate().any(is_person)
            || (subject.is_some() && 2 * clause.iter().filter(|word| is_code(word)).count() <= content)
    }

    fn sphere(&self, word: &Word) -> Sphere {
        let stem = word.stem();
        match (is_of_code(&stem), self.domain.contains(&stem) && !word.names_code()) {
            (true, true) => Sphere::Both,
            (true, false) => Sphere::Code,
            (false, true) => Sphere::Domain,
            (false, false) => Sphere::Unknown,
        }
    }
}

fn is_of_code(word_stem: &str) -> bool {
    static STEMS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        // The shortest keywords, such as `get` and `use`, are the commonest verbs of English too.
        vocabulary::terms()
            .into_iter()
            .filter(|term| term.len() > 3)
            .chain(CODE_ITSELF.split(' '))
            .chain(RUNNING.split(' '))
            .map(stem)
            .collect()
    });
    STEMS.contains(word_stem)
}

/// Who or what opens several behaviours.
fn cast(behaviours: &[Behaviour]) -> Vec<String> {
    let subject = |Behaviour { text, .. }: &Behaviour| {
        words(text, Span::new(0, text.len())).iter().find(|it| it.is_content()).map(Word::stem)
    };
    let mut seen = FxHashSet::default();
    behaviours.iter().filter_map(subject).filter(|stem| !is_of_code(stem) && !seen.insert(stem.clone())).collect()
}

fn intent(state: &State) -> Option<&str> {
    Some(&state.document.sheet.prose[state.document.part(Part::Intent)?.body])
}

/// Its title, and what its transitions say that happens.
fn names_and_events(state: &State) -> impl Iterator<Item = &str> {
    let document = &state.document;
    document.steps.iter().map(|step| &document.sheet.prose[step.reason]).chain([&*document.name])
}

fn stems<'a>(texts: impl IntoIterator<Item = &'a str>) -> FxHashSet<String> {
    let all = texts.into_iter().flat_map(|text| words(text, Span::new(0, text.len())));
    let distinct: FxHashSet<String> = all.filter(Word::is_content).map(|word| word.text).collect();
    distinct.iter().map(|word| stem(word)).collect()
}
