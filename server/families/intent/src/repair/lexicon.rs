//! The words that tell a plugin's skills apart.

use std::cmp::Reverse;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_project::plugin::SkillFacts;
use kleene_syntax::words::{run_spans, runs, words};

use super::language::{
    SHORTEST_STEM, bare, is_common_verb, is_function_word, is_hiragana, is_particle, is_very_short, length, stem,
};
use super::sketch::Word;
use crate::model::targets::{SkillId, Targets};
use crate::model::triggers::{own_name, phrases};

const LONGEST_PART: usize = 4;

/// What a skill says of itself, in lower case. It is not folded, since keywords are taken from it as they are spelt.
struct Profile {
    /// The words of its own name that name something.
    name: Vec<String>,
    /// All the words of its own name, with spaces between them.
    spoken_name: String,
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
                spoken_name: runs(&name, |c| !matches!(c, '-' | '_' | ':' | ' ')).collect::<Vec<_>>().join(" "),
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
        let tokens: Vec<_> = run_spans(&request, |c| !c.is_whitespace() && !is_hiragana(c)).take(40).collect();
        let token = |index: usize| bare(&request[tokens[index].range()]);
        let names_something =
            |index: usize| token(index).contains(char::is_alphanumeric) && !is_function_word(token(index));
        // "slash command" is a better part of "generate slash command" than "generate slash" is.
        let is_cut = |last: usize| last + 1 < tokens.len() && names_something(last + 1);
        let can_end = |last: usize| {
            names_something(last) || (is_particle(&request[tokens[last].range()]) && names_something(last - 1))
        };
        // "previous version" says more than "version", unless the word is long enough to be rare.
        let is_torn =
            |index: usize| (is_cut(index) || (index > 0 && names_something(index - 1))) && tokens[index].len() < 9;
        // "r script" lies in "your script", and "an r script" does not.
        let needs_neighbour = |index: usize| usize::from(names_something(index) && is_very_short(token(index)));
        let mut parts = Vec::new();
        for first in (0..tokens.len()).filter(|&index| names_something(index)) {
            for last in (first..tokens.len().min(first + LONGEST_PART)).filter(|&index| can_end(index)) {
                let start = tokens[first.saturating_sub(needs_neighbour(first))];
                let end = tokens[(last + needs_neighbour(last)).min(tokens.len() - 1)];
                let text = bare(&request[start.cover(end).range()]);
                let cost = match last - first {
                    _ if tokens.len() == 1 && !is_very_short(text) => 0,
                    0 if !self.can_stand_alone(token(first), own) => continue,
                    0 if length(text) >= SHORTEST_STEM && self.is_own_name(text, own) => 0,
                    0 => self.cost_alone(text, own) + usize::from(is_torn(first)) * 4,
                    more => 2 + 3 * more + usize::from(is_cut(last)) * 5 + self.cost_of_spread(text, own),
                };
                parts.push((Word::new(text), cost));
            }
        }
        // "?" may be a keyword, and "r?" is no better than "r".
        let is_too_short = !bare(&request).is_empty() && is_very_short(bare(request.trim()));
        if !tokens.is_empty() && !is_too_short && parts.iter().all(|(word, _)| word.written != request) {
            parts.push((Word::new(request.trim()), 6 + 3 * tokens.len() + self.cost_of_spread(&request, own)));
        }
        parts.sort_by_key(|(word, cost)| (*cost, Reverse(word.written.len())));
        parts
    }

    fn is_own_name(&self, word: &str, own: &[SkillId]) -> bool {
        let has_in_name = |profile: &Profile| profile.name.iter().any(|part| part == word);
        own.iter().any(|&skill| has_in_name(&self.0[skill])) && !self.others(own).any(has_in_name)
    }

    /// A short word lies inside others, and one that two skills' names share does not tell them apart.
    fn can_stand_alone(&self, word: &str, own: &[SkillId]) -> bool {
        let is_short = length(word) < SHORTEST_STEM && word.chars().all(char::is_alphanumeric);
        let is_in_name = own.iter().flat_map(|&skill| &self.0[skill].name).any(|part| stem(part) == stem(word));
        let is_shared = is_in_name && self.owner_of(stem(word)).is_none_or(|owner| !own.contains(&owner));
        !is_very_short(word) && !is_shared && (is_in_name || !is_short)
    }

    /// For one word out of a longer request.
    fn cost_alone(&self, word: &str, own: &[SkillId]) -> usize {
        // A long word is a rare one. A short one means little by itself, and lies inside others.
        let stem = stem(word);
        let vagueness = match length(stem) {
            // A name such as "c#" is rare, however short.
            _ if !word.starts_with(char::is_alphanumeric) || !word.ends_with(char::is_alphanumeric) => 2,
            _ if word.ends_with("ing") || is_common_verb(word) => 16,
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

    /// A skill's name as a person would say it. One that is too short to be a keyword comes with a neighbour from
    /// the description.
    pub(crate) fn spoken_name(&self, skill: SkillId) -> String {
        let Profile { spoken_name: name, text, .. } = &self.0[skill];
        if !is_very_short(name) {
            return name.clone();
        }
        let mut described = text.lines().skip(1).flat_map(|line| line.split(['.', ',', ';', ':', '"']));
        let in_clause = |clause: &str| {
            let tokens: Vec<&str> = clause.split_whitespace().collect();
            let at = tokens.iter().position(|token| token == name).filter(|_| tokens.len() > 1)?;
            let first = at.min(tokens.len() - 2);
            Some(bare(&tokens[first..first + 2].join(" ")).to_owned())
        };
        described.find_map(in_clause).unwrap_or_else(|| format!("{name} skill"))
    }

    /// How well some words describe a skill. Those of its name count most.
    pub(super) fn likeness(&self, skill: SkillId, name: &[String], keywords: &[&str]) -> usize {
        let profile = &self.0[skill];
        let in_name = profile.name.iter().filter(|word| name.iter().any(|part| stem(part) == stem(word))).count();
        10 * in_name + keywords.iter().map(|keyword| self.weight_of(keyword, skill)).sum::<usize>().min(9)
    }

    /// A word that only this skill has says more than one that it shares.
    fn weight_of(&self, word: &str, skill: SkillId) -> usize {
        let is_in_phrases = self.0[skill].phrases.iter().any(|phrase| phrase.contains(word));
        match (self.0[skill].text.contains(word), self.spread(word, &[skill])) {
            (false, _) => 0,
            (true, 0) if is_in_phrases => 5,
            (true, _) => 1,
        }
    }

    /// The stems that stand for a skill: those of its name, and some that only its description has.
    pub(crate) fn keywords_for(&self, skill: SkillId) -> Vec<String> {
        const MOST: usize = 6;
        let profile = &self.0[skill];
        let of_name = profile.name.iter().map(|word| stem(word)).filter(|stem| !is_very_short(stem));
        let mut keywords: Vec<String> =
            of_name.filter(|stem| self.owner_of(stem) == Some(skill)).map(str::to_owned).collect();
        if keywords.is_empty() && (profile.name.len() > 1 || is_very_short(&profile.spoken_name)) {
            keywords.push(self.spoken_name(skill));
        }
        for (stem, is_telling) in self.own_stems(skill) {
            let is_new = keywords.iter().all(|it| !it.contains(stem) && !stem.contains(it.as_str()));
            if is_new && keywords.len() < MOST && (is_telling || keywords.is_empty()) {
                keywords.push(stem.to_owned());
            }
        }
        keywords
    }

    /// The skill that a stem of some names stands for. One that several share stands for none, unless a name has no
    /// stem of its own, as `pdf` beside `pdf-forms`.
    fn owner_of(&self, wanted: &str) -> Option<SkillId> {
        let sharing = |wanted: &str| -> Vec<SkillId> {
            let has_it = |profile: &Profile| profile.name.iter().any(|word| word.starts_with(wanted));
            (0..self.0.len()).filter(|&skill| has_it(&self.0[skill])).collect()
        };
        let skills = sharing(wanted);
        let has_no_other = |&&skill: &&SkillId| self.0[skill].name.iter().all(|word| sharing(stem(word)).len() > 1);
        match skills[..] {
            [only] => Some(only),
            _ => skills.iter().filter(has_no_other).min_by_key(|&&skill| self.0[skill].name.len()).copied(),
        }
    }

    /// The stems of a description that no other skill has, the most used first. Each comes with whether it tells of
    /// the skill: the shorter a word, the more often it must be used for that.
    fn own_stems(&self, skill: SkillId) -> Vec<(&str, bool)> {
        let (profile, own) = (&self.0[skill], [skill]);
        let all = runs(&profile.text, |c| c.is_alphanumeric() && !is_hiragana(c));
        let naming =
            all.filter(|word| length(word) >= SHORTEST_STEM && !is_function_word(word) && !is_common_verb(word));
        let mut stems: Vec<&str> = Vec::new();
        for stem in naming.map(stem) {
            // Where a description quotes what users say, its other words are not theirs.
            let is_said = profile.phrases.is_empty() || profile.phrases.iter().any(|phrase| phrase.contains(stem));
            if is_said && !stems.contains(&stem) && self.spread(stem, &own) == 0 && !self.names_another(stem, &own) {
                stems.push(stem);
            }
        }
        let uses = |stem: &str| profile.text.matches(stem).count();
        stems.sort_by_key(|stem| Reverse(uses(stem)));
        let least_uses = |stem: &str| match length(stem) {
            6.. if !profile.phrases.is_empty() => 1,
            5.. => 2,
            _ => 3,
        };
        stems.into_iter().map(|stem| (stem, uses(stem) >= least_uses(stem))).collect()
    }
}
