//! Finding the technologies that a text names, by their role in the sentence and by the set's own choices.

use kleene_lint::Severity::{self, Error, Info};
use kleene_syntax::Span;
use kleene_syntax::words::leading_run;
use kleene_syntax::yaml::Node;

use super::grammar::{Word, is_coined, parse};
use super::roles::Role;
use super::technologies::{BUILT_IN, Technology, Vocabulary};
use super::usage::Usage;
use super::{covered, is_among};
use crate::model::chosen::{Choice, Chosen};
use crate::model::set::Set;

/// Days and months have capitals, and follow "in" and "on" as tools do.
fn is_a_date(word: &Word<'_>) -> bool {
    const CALENDAR: &str = "monday tuesday wednesday thursday friday saturday sunday january february march april \
        may june july august september october november december";
    is_among(word.text.trim_end_matches('s'), CALENDAR)
}

pub(crate) struct Mention<'a> {
    pub(crate) span: Span,
    /// As the list or the set spells it.
    pub(crate) name: String,
    /// An error if it is certainly a technology, a warning if that is likely, and an info if it may be.
    pub(crate) severity: Severity,
    pub(crate) choice: Option<Choice<'a>>,
}

impl<'a> Mention<'a> {
    pub(crate) fn chosen_at(&self) -> Option<Node<'a>> {
        self.choice.map(|choice| choice.node)
    }
}

/// Whether a capital stands anywhere but at the start of a sentence.
fn has_inner_capital(text: &str) -> bool {
    text.split(". ").any(|sentence| sentence.chars().skip(1).any(char::is_uppercase))
}

pub(crate) struct Finder<'s, 'a> {
    set: &'s Set<'a>,
    chosen: Chosen<'a>,
    /// The names from the settings, and those of the set that the built-in list lacks.
    extra: Vocabulary,
    allowed: &'s [String],
}

impl<'s, 'a> Finder<'s, 'a> {
    pub(crate) fn new(set: &'s Set<'a>) -> Finder<'s, 'a> {
        let (options, chosen) = (&set.settings.options, Chosen::of(set));
        let named = |name: &str| Technology { name: name.to_owned(), ..Technology::default() };
        let added = options.technologies.iter().flatten().map(|name| named(name));
        let own =
            chosen.unlisted().map(|name| Technology { is_english: !is_coined(name), is_unlisted: true, ..named(name) });
        let extra = Vocabulary::new(added.chain(own).collect());
        Finder { set, chosen, extra, allowed: options.allowed_names.as_deref().unwrap_or_default() }
    }

    /// In the order of the text.
    pub(crate) fn mentions(&self, text: &str) -> Vec<Mention<'a>> {
        let listed = BUILT_IN.whole_words(text).map(|(span, technology)| (span, technology, true));
        let mut known: Vec<_> =
            listed.chain(self.extra.whole_words(text).map(|(span, it)| (span, it, false))).collect();
        // "React Native" is one mention, and the settings have the last word on a listed name.
        known.sort_by_key(|&(span, _, is_listed)| (span.start(), usize::MAX - span.end(), is_listed));
        known.dedup_by(|next, first| next.0.start() < first.0.end());
        // Most texts name nothing, and need no parsing.
        if known.is_empty() && !has_inner_capital(text) {
            return Vec::new();
        }

        let words = parse(text);
        let judged = known.iter().filter(|(_, technology, _)| !technology.is_generic && !technology.is_familiar);
        let judged = judged.filter_map(|&(span, technology, is_listed)| {
            let choice = self.chosen.get(&technology.name);
            let usage = Usage::of(&words, covered(&words, span), &text[span], self.set.domain())?;
            let severity = match (technology.is_english, is_listed) {
                (true, _) => usage.of_english_word(technology, choice)?,
                (false, true) if !technology.is_unique => usage.of_namesake(technology, choice)?,
                (false, false) if choice.is_some_and(|it| it.is_outside) && technology.is_unlisted => Info,
                (false, _) => Error,
            };
            Some(Mention { span, name: technology.name.clone(), severity, choice })
        });
        let is_known = |span: Span| {
            known
                .get(known.partition_point(|it| it.0.end() <= span.start()))
                .is_some_and(|it| it.0.start() < span.end())
        };
        let unknown = self.unknown_names(text, &words).filter(|mention| !is_known(mention.span));
        let mut mentions: Vec<Mention<'a>> = judged.chain(unknown).collect();
        mentions.retain(|mention| !self.allowed.iter().any(|allowed| allowed.eq_ignore_ascii_case(&mention.name)));
        mentions.sort_by_key(|mention| mention.span);
        mentions
    }

    /// Names that nothing knows, where a technology would stand.
    fn unknown_names(&self, text: &str, words: &[Word<'_>]) -> impl Iterator<Item = Mention<'a>> {
        let is_part = |word: &Word<'_>| word.is_content() && !word.is_lower_case();
        // Not an acronym, as in "AI-powered".
        let is_name = |word: &Word<'_>| {
            word.is_content()
                && word.is_capitalised()
                && leading_run(word.text, char::is_alphabetic).contains(char::is_lowercase)
        };
        let runs = words.chunk_by(move |one, next| is_part(one) && is_part(next) && !one.is_use());
        runs.filter(move |run| is_name(&run[0])).filter_map(move |run| {
            let span = run[0].span.cover(run[run.len() - 1].span);
            let usage = Usage::of(words, covered(words, span), &text[span], self.set.domain())?;
            let is_marked = (usage.has_telling_capital || (is_coined(run[0].text) && usage.role == Role::Setting))
                && !usage.is_quoted;
            // People and places stand after "from" and "in" too.
            let least = if is_coined(run[0].text) { Role::Modifier } else { Role::Setting };
            let is_common = run.iter().all(|word| self.set.domain().is_ordinary(word) || is_a_date(word));
            (is_marked && !is_common && (usage.role >= least || usage.has_dotted_number())).then(|| Mention {
                span,
                name: text[span].to_owned(),
                severity: Info,
                choice: None,
            })
        })
    }
}
