//! Finding the parts of a text that are for the readers of another file.

use kleene_lint::Severity::{self, Info, Warning};
use kleene_syntax::words::{name_parts, runs};
use kleene_syntax::yaml::{Entry, Node};
use kleene_syntax::{Span, pattern};
use rustc_hash::FxHashSet;

use super::Trail;
use super::behavior::behavior_in;
use super::business::business_in;
use super::implementation::{OTHER_PATH, has_parts, identifiers, implementation_in};
use super::mentions::Finder;
use super::technologies::BUILT_IN;
use crate::model::architecture::outside_choices;
use crate::model::members::Artifact::{self, *};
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
}

pub(crate) fn is_a_data_model(section: &Entry<'_>) -> bool {
    section.name().starts_with("data_model")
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
        Leaks { set, finder: Finder::new(set), public_names, internal_names, stored_names, folders }
    }

    pub(crate) fn leaks_in(&self, artifact: Artifact, trail: &Trail<'_>, text: &str) -> Vec<Leak> {
        let section = trail.keys().next().unwrap_or_default();
        match artifact {
            Scenarios if section == "groups" || section.ends_with("scenarios") => self.in_scenario(trail, text),
            Architecture => {
                // A reason, a risk or a requirement may well speak of users.
                let is_reason = trail.keys().any(|key| ["rationale", "technical_risks", "nfrs"].contains(&key));
                let found = behavior_in(text, self.set.domain()).filter(|&(_, severity)| !is_reason || severity < Info);
                let leak = |(span, severity)| {
                    let severity = if is_reason { Info } else { severity };
                    Leak { span, severity, what: "feature behaviour", home: Some(Features) }
                };
                found.map(leak).into_iter().collect()
            }
            Tech => {
                let leak = |(span, severity)| Leak { span, severity, what: "business or market context", home: None };
                business_in(text, self.set.domain()).map(leak).into_iter().collect()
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
        let code = implementation_in(text).map(|(span, severity, what)| match severity {
            _ if !is_foreign(&text[span]) => detail(span, severity, what),
            _ if what == OTHER_PATH => detail(span, Info, what),
            _ => detail(span, Warning, what),
        });
        let mut leaks: Vec<Leak> = code.into_iter().collect();
        let decision =
            pattern!(r"\b(we (decided|chose|opted)\b|was chosen (over|because)\b|(architecture|design) decision:)")
                .find(text);
        leaks.extend(decision.map(|found| Leak {
            span: found.range().into(),
            severity: Warning,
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
