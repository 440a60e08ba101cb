//! The words that tell a plugin's skills apart.

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use kleene_db::Snapshot;
use kleene_project::plugin::SkillFacts;
use kleene_syntax::words::{run_spans, words};
use rust_stemmers::{Algorithm, Stemmer};

use super::sketch::Word;
use crate::model::targets::{SkillId, Targets};
use crate::model::triggers::{own_name, phrases};

/// The words of English that hold a sentence together and name nothing. No keyword starts or ends with one.
const FUNCTION_WORDS: &str = "a about above after again against all also always an and any are as at be because been \
    before being between both but by can could did do does during each either every for from had has have he her here \
    his how i if in including into is it its just let may me might more most must my need needs never no nor not of off on \
    once only onto or other our out over per please she should so some such than that the their them then there these \
    they this those through to too under until up upon us use used uses using very via was we were what what's when \
    whenever where whether which while who why will with within without would you your";

/// A keyword matches inside words, so a short one matches by accident.
const SHORTEST_STEM: usize = 4;
const LONGEST_PART: usize = 4;

fn is_function_word(word: &str) -> bool {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split_ascii_whitespace().collect());
    ALL.contains(word)
}

/// The start of a word that its other forms share: "writ" for "writing".
fn stem(word: &str) -> &str {
    // The stemmer makes "subag" of "subagent", which nobody would keep. So it gets only the forms of verbs.
    let start = if ["ing", "ed", "ion", "ions", "ize", "ise", "ify", "ies"].iter().any(|ending| word.ends_with(ending))
    {
        let stemmed = Stemmer::create(Algorithm::English).stem(word);
        &word[..word.chars().zip(stemmed.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()]
    } else {
        let singular = word.strip_suffix('s').filter(|start| !start.ends_with(['s', 'i', 'u']));
        singular.or(word.strip_suffix('e').filter(|start| start.len() > SHORTEST_STEM)).unwrap_or(word)
    };
    if start.chars().count() >= SHORTEST_STEM { start } else { word }
}

/// What a skill says of itself, in lower case. It is not folded, since keywords are taken from it as they are spelt.
struct Profile {
    /// The words of its own name that name something.
    name: Vec<String>,
    /// Its name and its description.
    text: String,
    phrases: Vec<String>,
}

pub(crate) struct Lexicon(Vec<Profile>);

impl Lexicon {
    pub(crate) fn new(snapshot: &Snapshot, targets: &Targets) -> Lexicon {
        let profile = |(skill, facts): (SkillId, &Arc<SkillFacts>)| {
            let front_matter = snapshot.front_matter(&facts.path);
            let description = front_matter.as_ref().and_then(|it| it.yaml.root().get("description")?.text());
            let name = own_name(targets, skill).to_lowercase();
            Profile {
                name: words(&name).filter(|word| !is_function_word(word)).map(str::to_owned).collect(),
                text: format!("{name}\n{}", description.unwrap_or_default().to_lowercase()),
                phrases: phrases(facts).map(|phrase| phrase.text.to_lowercase()).collect(),
            }
        };
        Lexicon(targets.skills().iter().enumerate().map(profile).collect())
    }

    fn others<'a>(&'a self, own: &'a [SkillId]) -> impl Iterator<Item = &'a Profile> {
        self.0.iter().enumerate().filter(|(skill, _)| !own.contains(skill)).map(|(_, profile)| profile)
    }

    /// How many other skills have a word in their name or description.
    pub(crate) fn spread(&self, word: &str, own: &[SkillId]) -> usize {
        self.others(own).filter(|other| other.text.contains(word)).count()
    }

    /// The parts of a request that could be its keyword, each with a cost, the one that an author would write first.
    pub(super) fn parts_of(&self, request: &str, own: &[SkillId]) -> Vec<(Word, usize)> {
        let request = request.to_lowercase();
        let tokens: Vec<_> = run_spans(&request, |c| !c.is_whitespace()).take(40).collect();
        let bare = |text: &'_ str| text.trim_matches(|c: char| c.is_ascii_punctuation()).to_owned();
        let names_something = |index: usize| {
            let token = bare(&request[tokens[index].range()]);
            !token.is_empty() && !is_function_word(&token)
        };
        // "slash command" is a better part of "generate slash command" than "generate slash" is.
        let is_cut = |last: usize| last + 1 < tokens.len() && names_something(last + 1);
        let mut parts = Vec::new();
        for first in (0..tokens.len()).filter(|&index| names_something(index)) {
            for last in (first..tokens.len().min(first + LONGEST_PART)).filter(|&index| names_something(index)) {
                let text = bare(&request[tokens[first].cover(tokens[last]).range()]);
                let cost = match last - first {
                    _ if tokens.len() == 1 => 0,
                    0 => self.cost_alone(&text, own),
                    more => 2 + 3 * more + usize::from(is_cut(last)) * 5 + self.cost_of_spread(&text, own),
                };
                parts.push((Word::new(&text), cost));
            }
        }
        if !tokens.is_empty() && parts.iter().all(|(word, _)| word.written != request) {
            parts.push((Word::new(request.trim()), 6 + 3 * tokens.len() + self.cost_of_spread(&request, own)));
        }
        parts.sort_by_key(|(word, cost)| (*cost, Reverse(word.written.len())));
        parts
    }

    /// For one word out of a longer request.
    fn cost_alone(&self, word: &str, own: &[SkillId]) -> usize {
        let has_in_name = |profile: &Profile| profile.name.iter().any(|part| part == word);
        if own.iter().any(|&skill| has_in_name(&self.0[skill])) && !self.others(own).any(has_in_name) {
            return 0;
        }
        // A long word is a rare one. A short one means little by itself, and lies inside others.
        let stem = stem(word);
        let vagueness = match stem.chars().count() {
            _ if word.ends_with("ing") => 16,
            6.. => 2,
            5 => 9,
            _ => 16,
        };
        vagueness + self.cost_of_spread(stem, own) + if self.names_another(word, own) { 12 } else { 0 }
    }

    /// Whether a word is a form of one in another skill's name.
    fn names_another(&self, word: &str, own: &[SkillId]) -> bool {
        let mut names = self.others(own).flat_map(|other| &other.name);
        names.any(|name| {
            name.len() >= SHORTEST_STEM && name.chars().next() == word.chars().next() && word.starts_with(stem(name))
        })
    }

    fn cost_of_spread(&self, part: &str, own: &[SkillId]) -> usize {
        let is_quoted = self.others(own).any(|other| other.phrases.iter().any(|phrase| phrase.contains(part)));
        6 * self.spread(part, own).min(3) + if is_quoted { 12 } else { 0 }
    }

    /// A skill's name as a person would say it.
    pub(crate) fn spoken_name(&self, skill: SkillId) -> String {
        self.0[skill].name.join(" ")
    }

    /// How well some words describe a skill. Those of its name count most.
    pub(super) fn likeness(&self, skill: SkillId, name: &[String], keywords: &[&str]) -> usize {
        let profile = &self.0[skill];
        let in_name = profile.name.iter().filter(|word| name.iter().any(|part| stem(part) == stem(word))).count();
        10 * in_name + keywords.iter().filter(|keyword| profile.text.contains(*keyword)).count().min(5)
    }

    /// The stems that stand for a skill: those of its name, and some that only its description has, more than once.
    pub(crate) fn keywords_for(&self, skill: SkillId) -> Vec<String> {
        const MOST: usize = 6;
        let profile = &self.0[skill];
        let of_name = profile.name.iter().map(|word| stem(word)).filter(|stem| stem.chars().count() > 2);
        let mut keywords: Vec<String> =
            of_name.filter(|stem| self.owner_of(stem) == Some(skill)).map(str::to_owned).collect();
        if keywords.is_empty() && profile.name.len() > 1 {
            keywords.push(self.spoken_name(skill));
        }
        for (stem, weight) in self.own_stems(skill) {
            let is_new = keywords.iter().all(|it| !it.contains(stem) && !stem.contains(it.as_str()));
            if is_new && keywords.len() < MOST && (weight > 1 || keywords.is_empty()) {
                keywords.push(stem.to_owned());
            }
        }
        keywords
    }

    /// The skill that a stem of some names stands for. One that several share goes to the skill that has no other.
    fn owner_of(&self, wanted: &str) -> Option<SkillId> {
        let sharing = |wanted: &str| -> Vec<SkillId> {
            let has_it = |profile: &Profile| profile.name.iter().any(|word| word.starts_with(wanted));
            (0..self.0.len()).filter(|&skill| has_it(&self.0[skill])).collect()
        };
        let mut skills = sharing(wanted);
        if skills.len() > 1 {
            skills.retain(|&skill| self.0[skill].name.iter().all(|word| sharing(stem(word)).len() > 1));
        }
        skills.into_iter().min_by_key(|&skill| self.0[skill].name.len())
    }

    /// The stems of a description that no other skill has, each with its weight, the heaviest and earliest first.
    fn own_stems(&self, skill: SkillId) -> Vec<(&str, usize)> {
        let profile = &self.0[skill];
        let mut stems: Vec<(&str, usize)> = Vec::new();
        for word in words(&profile.text).filter(|word| word.chars().count() >= SHORTEST_STEM && !is_function_word(word))
        {
            let stem = stem(word);
            if stems.iter().any(|(known, _)| *known == stem)
                || self.spread(stem, &[skill]) > 0
                || self.names_another(stem, &[skill])
            {
                continue;
            }
            let weight =
                profile.text.matches(stem).count() + profile.phrases.iter().filter(|it| it.contains(stem)).count();
            // Where a description quotes what users say, its other words are not theirs.
            if profile.phrases.is_empty() || profile.phrases.iter().any(|phrase| phrase.contains(stem)) {
                stems.push((stem, weight));
            }
        }
        stems.sort_by_key(|&(_, weight)| Reverse(weight));
        stems
    }
}
