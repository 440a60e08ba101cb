//! Finding sentences that say why a product is worth building, in a file that says how to build it.

use std::sync::LazyLock;

use kleene_lint::Severity::{self, Info, Warning};
use kleene_syntax::english::stem;
use kleene_syntax::words::words;
use kleene_syntax::{Span, pattern};

use super::domain::Domain;
use super::grammar::{Class, Lexicon, Word, is_coined, parse};
use super::lexicon::{KINDS, WORK};
use super::technologies::BUILT_IN;

/// They only make a finding likely. A goal in other words is still found, as unsure.
static TRADE: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::of("revenue market profit competitor competitive"));

/// A shorter sentence has too few words to show what it is about.
const FEWEST_WORDS: usize = 5;

/// The part of a text that is most like a business goal.
pub(crate) fn business_in(text: &str, domain: &Domain) -> Option<(Span, Severity)> {
    let all = parse(text);
    let by_form = || {
        let sentences = all.split(|word| word.class == Class::Stop).filter(|it| !it.is_empty());
        let mut spans = sentences.map(|it| (it, extent(it, text)));
        spans.find(|&(sentence, span)| is_like_a_goal(sentence, &text[span], domain)).map(|(_, span)| (span, Info))
    };
    // Beside code or a tool, or in a question, a compound such as "market data" names what the software handles.
    let is_handled = |term: &Span| {
        let is_on_software = text.contains('?') || all.iter().any(|word| is_technical(word, domain));
        text[*term].contains(' ') && is_on_software && !sets_a_target(text)
    };
    term_of_trade(&all, domain).filter(|term| !is_handled(term)).map(|term| (term, Warning)).or_else(by_form)
}

/// With a percent sign, which is no part of the last word.
fn extent(sentence: &[Word<'_>], text: &str) -> Span {
    let end = sentence[sentence.len() - 1].span.end();
    Span::new(sentence[0].span.start(), end + usize::from(text[end..].starts_with('%')))
}

/// Whether a word or a key has a part such as "market". At a regatta, competitors are the product's own.
pub(crate) fn names_trade(name: &str, domain: &Domain) -> bool {
    words(name).map(stem).any(|part| TRADE.has_stem(&part) && !domain.uses_stem(&part))
}

/// A percentage, a sum or a year.
fn sets_a_target(text: &str) -> bool {
    pattern!(r"\d ?%|\p{Sc}\d|\b20\d\d\b").is_match(text)
}

/// Whether a word is a coined name, or one for software that the features do not use.
pub(super) fn is_technical(word: &Word<'_>, domain: &Domain) -> bool {
    word.is_content() && (is_coined(word.text) || ((KINDS.has(word) || WORK.has(word)) && !domain.uses(word)))
}

/// With the noun that it describes, as in "market share".
fn term_of_trade(all: &[Word<'_>], domain: &Domain) -> Option<Span> {
    // `revenue_total` is a name from the code, and "marketing mail" is a kind of mail.
    let at = all
        .iter()
        .position(|word| !word.text.contains(['_', '/', '.']) && !word.is_gerund() && names_trade(word.text, domain))?;
    let noun = all.get(at + 1).filter(|next| next.is_content());
    Some(noun.map_or(all[at].span, |noun| all[at].span.cover(noun.span)))
}

/// A goal names nothing technical, and has two of three signs: the company speaks or is spoken of, it sets a target, and most of its
/// words are foreign to the features.
fn is_like_a_goal(sentence: &[Word<'_>], text: &str, domain: &Domain) -> bool {
    let content: Vec<&Word<'_>> = sentence.iter().filter(|word| word.is_content()).collect();
    let is_technical =
        sentence.iter().any(|word| is_technical(word, domain)) || BUILT_IN.whole_words(text).next().is_some();
    if content.len() < FEWEST_WORDS || is_technical {
        return false;
    }
    let has_the_company = sentence.iter().any(|word| word.is("we us our company business"));
    let is_foreign = 3 * content.iter().filter(|word| domain.uses(word)).count() <= content.len();
    [has_the_company, sets_a_target(text), is_foreign].into_iter().filter(|&sign| sign).count() > 1
}
