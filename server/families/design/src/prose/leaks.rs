//! Finding the parts of a text that are for the readers of another file.

use kleene_lint::Severity::{self, Info, Warning};
use kleene_syntax::english::{Sense, sense_of};
use kleene_syntax::words::{name_parts, runs, words};
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, pattern};
use rustc_hash::FxHashSet;

use super::Trail;
use super::behavior::{Telling, behavior_in};
use super::business::business_in;
use super::grammar::{Class, Word, parse};
use super::implementation::{Detail, has_parts, identifiers, implementation_in};
use super::mentions::Finder;
use super::technologies::BUILT_IN;
use crate::model::architecture::outside_choices;
use crate::model::members::Artifact::{self, *};
use crate::model::scenarios::{self, TEXT_KEYS};
use crate::model::set::Set;

/// A text with more names than this needs rewriting as a whole.
const MOST_NAMES: usize = 10;

pub(crate) struct Leak {
    pub(crate) span: Span,
    pub(crate) severity: Severity,
    /// "a source file".
    pub(crate) what: &'static str,
    /// `None` is outside the set.
    pub(crate) home: Option<Artifact>,
}

pub(crate) struct Leaks<'s, 'a> {
    set: &'s Set<'a>,
    finder: Finder<'s, 'a>,
    /// The words of the features and of the outside services, which users meet.
    public_names: FxHashSet<String>,
    /// The words of the tech file.
    internal_names: FxHashSet<String>,
    /// Those of its data model.
    stored_names: FxHashSet<String>,
    /// The parts of its paths.
    folders: FxHashSet<&'a str>,
    /// The keys at the top of the scenarios file under which scenarios stand.
    scenario_sections: FxHashSet<&'a str>,
}

pub(crate) fn is_a_data_model(section: &Entry<'_>) -> bool {
    section.name().starts_with("data_model")
}

/// A scenario tells what users do. Where its writers tell what they themselves did, or why, that may be a decision.
fn decision_in(text: &str) -> Option<(Span, Severity)> {
    let plain = pattern!(r"\b(we (decided|chose|opted)\b|was chosen (over|because)\b|(architecture|design) decision:)");
    let by_form = |sentence: &[Word<'_>]| {
        // "I" is the user of a story.
        let at = sentence.iter().position(|it| it.means(Sense::Speaker) && !it.is_quoted && !it.is_all_capitals())?;
        let [speaker, verb, rest @ ..] = &sentence[at..] else { return None };
        let explains = rest.iter().any(|word| word.class == Class::Subordinator);
        let is_subject = speaker.class == Class::Pronoun && (at == 0 || sentence[at - 1].class == Class::Coordinator);
        (is_subject && (verb.is_past() || explains))
            .then(|| (speaker.span.cover(sentence[sentence.len() - 1].span), Info))
    };
    let found = plain.find(text).map(|found| (found.range().into(), Warning));
    // Most scenarios have no speaker, and need no parsing.
    let has_speaker = || words(text).any(|word| sense_of(word) == Some(Sense::Speaker));
    found.or_else(|| has_speaker().then(|| parse(text))?.split(|word| word.class == Class::Stop).find_map(by_form))
}

/// The same for `LoanLedger`, `loanLedger` and `loan_ledger`.
fn plain(name: &str) -> String {
    name_parts(name).concat()
}

/// Only the names that have several parts.
fn names<'a>(nodes: impl Iterator<Item = Node<'a>>) -> FxHashSet<String> {
    let texts = nodes.flat_map(Node::leaves).filter_map(Node::text);
    let words = texts.filter(|text| has_parts(text)).flat_map(|text| runs(text, |c| c.is_alphanumeric() || c == '_'));
    words.filter(|word| has_parts(word)).map(plain).collect()
}

impl<'s, 'a> Leaks<'s, 'a> {
    pub(crate) fn new(set: &'s Set<'a>) -> Leaks<'s, 'a> {
        let outside = set.root(Architecture).into_iter().flat_map(outside_choices).map(|choice| choice.entry);
        let public_names = names(set.root(Features).into_iter().chain(outside));
        let models = set.root(Tech).into_iter().flat_map(Node::entries).filter(is_a_data_model);
        let (internal_names, stored_names) = (names(set.root(Tech).into_iter()), names(models.map(|it| it.value)));
        let tech = set.files.document(Tech).into_iter().flat_map(|document| document.text().split_whitespace());
        let paths = tech.filter(|word| word.contains('/'));
        let folders = paths.flat_map(|path| runs(path, |c| c.is_alphanumeric() || "_-.".contains(c))).collect();
        let sections = set.root(Scenarios).into_iter().flat_map(Node::entries);
        let lists = set.root(Scenarios).map(scenarios::lists).unwrap_or_default();
        let has_scenarios = |section: &Entry<'_>| {
            lists.iter().any(|list| section.span().contains(list.span()))
                || section.value.items().any(|item| item.entry_of(TEXT_KEYS).is_some() && item.entry("id").is_some())
        };
        let scenario_sections = sections.filter(has_scenarios).map(|section| section.name()).collect();
        Leaks { set, finder: Finder::new(set), public_names, internal_names, stored_names, folders, scenario_sections }
    }

    pub(crate) fn leaks_in(&self, artifact: Artifact, trail: &Trail<'_>, text: &str) -> Vec<Leak> {
        let section = trail.keys().next().unwrap_or_default();
        match artifact {
            Scenarios if self.scenario_sections.contains(section) => self.in_scenario(trail, text),
            Architecture => {
                // A reason, a risk or a requirement may well speak of users.
                let is_reason = trail.keys().any(|key| ["rationale", "technical_risks", "nfrs"].contains(&key));
                let leak = |(span, telling)| {
                    let severity = if telling == Telling::Behavior && !is_reason { Warning } else { Info };
                    Leak { span, severity, what: "feature behaviour", home: Some(Features) }
                };
                let found = behavior_in(text, self.set.domain());
                found.filter(|&(_, telling)| !is_reason || telling > Telling::Mention).map(leak).into_iter().collect()
            }
            Tech => {
                let leak = |(span, severity)| Leak { span, severity, what: "business or market context", home: None };
                let goal = business_in(text, self.set.domain()).map(leak);
                let story = behavior_in(text, self.set.domain()).filter(|&(_, telling)| telling > Telling::Mention);
                let scenario = |(span, _)| Leak { span, severity: Info, what: "a scenario", home: Some(Scenarios) };
                goal.into_iter().chain(story.map(scenario)).collect()
            }
            Features | Scenarios | Plan => Vec::new(),
        }
    }

    fn in_scenario(&self, trail: &Trail<'_>, text: &str) -> Vec<Leak> {
        let detail = |span, severity, what| Leak { span, severity, what, home: Some(Tech) };
        // A path in none of the project's folders may be a user's own, as in an editor or a backup tool.
        let is_foreign = |path: &str| {
            let folders = path.rsplit_once('/').filter(|_| !self.folders.is_empty() && !path.contains(' '));
            folders.is_some_and(|(folders, _)| !folders.split('/').any(|folder| self.folders.contains(folder)))
        };
        let code = implementation_in(text).map(|(span, severity, found)| match found {
            _ if !is_foreign(&text[span]) => detail(span, severity, found.name()),
            Detail::OtherPath => detail(span, Info, found.name()),
            _ => detail(span, Warning, found.name()),
        });
        let mut leaks: Vec<Leak> = code.into_iter().collect();
        leaks.extend(decision_in(text).map(|(span, severity)| Leak {
            span,
            severity,
            what: "an architecture decision",
            home: Some(Architecture),
        }));
        // A single word is an id, or says how the scenario is run.
        if !text.trim().contains(' ') || trail.keys().next_back() == Some("automation") {
            return leaks;
        }
        let mentions = self.finder.mentions(text);
        let technologies = mentions.iter().filter_map(|mention| match mention.choice {
            // A scenario has to say what an outside service does.
            Some(choice) if choice.is_outside => None,
            Some(_) => Some(detail(mention.span, mention.severity.max(Warning), "part of the stack")),
            None => (mention.severity < Info).then(|| detail(mention.span, Info, "a technology")),
        });
        let classes = identifiers(text).filter_map(|found| {
            let name = &text[found.span];
            let is_internal = self.internal_names.contains(&plain(name)) && name.starts_with(char::is_uppercase);
            let is_public = self.public_names.contains(&plain(name)) || BUILT_IN.knows(name);
            let severity = if found.is_like_a_class || is_internal { Warning } else { Info };
            // A product's own files and settings have names with underscores too.
            let is_code = !name.contains('_') || self.stored_names.contains(&plain(name));
            (is_code && !is_public).then(|| detail(found.span, severity, "a name from the code"))
        });
        let mut taken: Vec<Span> = leaks.iter().map(|leak| leak.span).collect();
        for leak in technologies.chain(classes).take(MOST_NAMES) {
            if !taken.iter().any(|span| span.meets(leak.span)) {
                taken.push(leak.span);
                leaks.push(leak);
            }
        }
        leaks
    }
}
