//! Things that can be told by their form, wherever they stand: paths, commands, figures and orders.

use kleene_syntax::english::{Class, Ending, Sense, class_of, closed_class, ending_of, sense_of};
use kleene_syntax::words::{leading_run, run_spans, runs, words};
use kleene_syntax::{Span, pattern};
use regex::Regex;

/// The small numbers, for a pattern.
pub(crate) const NUMERAL: &str = "one|two|three|four|five|six|seven|eight|nine|ten";

/// The symbol of a unit, for a pattern.
pub(crate) const UNIT: &str = r"(?:[%×]|(?:x|m?s|[kmg]b)\b)";

/// A year, for a pattern.
pub(crate) const YEAR: &str = r"\b(19|20)\d\d\b";

/// The words with which a sentence takes its place in an order.
pub(crate) fn ordinal() -> &'static Regex {
    pattern!(
        r"^\W*(\pL+th,|(the |I |we )?(first|then|next|second|third|(?<last>last|final)|start|begin|after|once)(ly)?\b)"
    )
}

/// A span of time in which work is measured.
pub(crate) fn duration() -> &'static Regex {
    pattern!(
        r"\b(\d[\d.]*[ +-]*|(an?|\w+teen|\w+ty|half|",
        NUMERAL,
        r")[ -])(working )?(m|min(ute)?s?|h(ou)?rs?|h|days?|weeks?|morning|afternoon)\b"
    )
}

/// A number with a unit, which is a symbol or a noun in the plural.
pub(crate) fn figure() -> &'static Regex {
    pattern!(r"\d(\pL\b| ?", UNIT, r"| ?\pL{3,}s\b)|\p{Sc}\d")
}

/// A bound on a quantity.
pub(crate) fn limit() -> &'static Regex {
    pattern!(r"\b(above|below|over|under|within|exceeds?|than) \W?\d|[<>≤≥] ?\d")
}

/// The words that open a condition, for a pattern.
pub(crate) const CONDITION: &str = r"\b(when(ever)?|if|unless|in case)\b|^(should|once)\b";

pub(crate) fn opens_with_a_condition(text: &str) -> bool {
    pattern!(CONDITION).find(text).is_some_and(|word| word.start() == 0)
}

/// Whether a text says when something is done: "it worked if", "success means".
pub(crate) fn tells_when_done(text: &str) -> bool {
    pattern!(r"\b(done|finished|complete|work(ed)?|know|succe\w+)\W+(when|once|if|means)\b|\bsuccess \w+s\b")
        .is_match(text)
}

/// The words with a capital that do not start their sentence.
pub(crate) fn proper_names(text: &str) -> impl Iterator<Item = &str> {
    let is_a_name = |word: &&str| word.len() > 1 && word.starts_with(char::is_uppercase);
    let goes_on = |before: &str| before.ends_with(|c: char| c.is_alphabetic() || c == ',');
    let pairs = text.split(' ').zip(text.split(' ').skip(1));
    pairs.filter(move |(before, _)| goes_on(before)).filter_map(|(_, piece)| words(piece).next()).filter(is_a_name)
}

/// The closed class of each word of a text, if it has one.
pub(crate) fn classes_in(text: &str) -> impl Iterator<Item = Option<Class>> {
    runs(text, |c| c.is_alphanumeric() || matches!(c, '\'' | '’')).map(|word| {
        let word = word.to_lowercase();
        closed_class(&word).or_else(|| closed_class(words(&word).next()?))
    })
}

/// Whether some word of a text has a sense.
pub(crate) fn has_sense(text: &str, sense: Sense) -> bool {
    words(text).any(|word| sense_of(word) == Some(sense))
}

/// Whether a text denies something.
pub(crate) fn denies(text: &str) -> bool {
    classes_in(text).any(|class| class == Some(Class::Negative))
}

/// Whether a person is in a text, as in "we retry".
pub(crate) fn has_a_person(text: &str) -> bool {
    classes_in(text).any(|class| class == Some(Class::Person))
}

pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

pub(crate) fn without_code(text: &str) -> String {
    text.split('`').step_by(2).collect::<Vec<_>>().join(" ")
}

/// The names of files and folders. `client.get(key)`, `and/or` and `/users` are none.
pub(crate) fn paths_in(text: &str) -> impl Iterator<Item = Span> {
    let is_path = pattern!(
        r"^[\w~@./*\[\]-]*[\w*\]]\.(?-i:[a-z][a-z0-9]{0,5})$|^[\w~@.-]+/([\w.*-]+/)*$|^[\w~@.-]+(/[\w.*-]+){2,}$|",
        r"^(\S*/)?(\.\pL[\w.-]+|(?-i:[A-Z][a-z]+file|LICENSE))$"
    );
    run_spans(text, |c| c.is_ascii_alphanumeric() || "_~@./*[]-".contains(c)).filter_map(move |run| {
        let written = text[run.range()].trim_start_matches('[');
        let (path, start) = (written.trim_end_matches(['.', ']']), run.end() - written.len());
        // Outside code, "e.g" is an abbreviation.
        let is_other = text[..start].ends_with(':')
            || text[run.end()..].starts_with('(')
            || path.split('.').all(|letter| letter.len() == 1) && !text[..start].ends_with('`');
        (!is_other && is_path.is_match(path)).then(|| Span::at(start, path.len()))
    })
}

/// Whether a text names a file, or has anything in the form of code.
pub(crate) fn names_code(text: &str) -> bool {
    let name = pattern!(r"`[^`]*\w[^`]*`|\w\(\)|\pL_\pL|(?-i:[a-z][A-Z][a-z])");
    name.is_match(text) || paths_in(text).next().is_some()
}

pub(crate) fn commands_in(text: &str) -> impl Iterator<Item = &str> {
    code_spans(text).filter(|code| is_command(code))
}

/// Whether code has the form of a program with its arguments.
pub(crate) fn is_command(code: &str) -> bool {
    pattern!(r"^(\$ )?(\w+=\S+ )*((?-i:[a-z][a-z0-9_./-]*) [^=:(]|\./\S)|^(?-i:[a-z]*test|make|tox)$").is_match(code)
}

/// Whether a command fetches a package.
pub(crate) fn installs(command: &str) -> bool {
    pattern!(r"^(\$ )?([\w.-]+ ){1,3}(install|add|require) +\S|\b(go get|npm i) +\S").is_match(command)
        && !is_git(command)
}

pub(crate) fn is_git(command: &str) -> bool {
    command.starts_with("git ")
}

/// Whether a command changes nothing and tests nothing, as `git status` and `java -version` do.
pub(crate) fn only_looks(command: &str) -> bool {
    let looks = pattern!(
        r"^\s*(\$ )?((ls|cat|echo|cd|pwd|true)\b|([\w-]+ ){1,2}(status|logs?|diff|show|list|get|ps|-{0,2}version)\b)"
    );
    command.split(['&', ';']).filter(|part| !part.trim().is_empty()).all(|part| looks.is_match(part))
        && !installs(command)
}

/// Whether a command is one that people run for its verdict.
pub(crate) fn runs_a_check(command: &str) -> bool {
    pattern!(r"(test|lint|check|spec|verify|validate)s?\b|\b(vet|tsc|tox|curl|clippy)\b").is_match(command)
        && !installs(command)
}

/// The marks at which a sentence may turn from one thing to what follows from it.
pub(crate) fn joints(sentence: &str) -> impl Iterator<Item = regex::Match<'_>> {
    pattern!(r"→|[-=]>|[;:,] | [—–=\p{So}-] | so ").find_iter(sentence)
}

/// How many things a sentence says to do.
pub(crate) fn orders_in(sentence: &str) -> usize {
    pattern!(r"[,;:] (and )?(then |to )?|\b(is|are) to ").split(sentence).filter(|clause| is_an_order(clause)).count()
}

/// Whether a sentence gives an order. In English its verb comes first, and is followed by what it is done to.
pub(crate) fn is_an_order(text: &str) -> bool {
    let opening = opening_of(text).to_lowercase();
    let Some(object) = pattern!(r"^\pL+ (?:(?:up|out|off|in|on|to) )?(`|\w+)").captures(&opening) else { return false };
    let object = &object[1];
    let is_an_object = closed_class(object) == Some(Class::Determiner)
        || sense_of(object) == Some(Sense::Thing)
        || !object.starts_with(char::is_alphabetic)
        || NUMERAL.split('|').any(|number| number == object);
    is_an_object && may_be_an_order(text)
}

/// Whether its first word has the form of a verb.
pub(crate) fn may_be_an_order(text: &str) -> bool {
    let opening = opening_of(text).to_lowercase();
    let first = leading_run(&opening, char::is_alphabetic);
    closed_class(first).is_none() && !is_inflected(first)
}

/// Whether a word has the ending of a plural or of a participle.
pub(crate) fn is_inflected(word: &str) -> bool {
    ending_of(word).is_some_and(|ending| ending != Ending::Adverb)
}

/// Whether a text tells what may happen, and not what does.
pub(crate) fn foresees(text: &str) -> bool {
    has_sense(text, Sense::Possibility)
}

/// Without numbering, and a word such as "Second," or "Then".
fn opening_of(text: &str) -> &str {
    let text = &text[pattern!(r"^\W*\pL+, +|^[^\pL`]*").find(text).map_or(0, |lead| lead.end())..];
    // In "Start the worker", the first word is the verb.
    let is_a_lead = |first: &str, rest: &str| {
        let next = leading_run(rest, char::is_alphabetic);
        first.chars().all(char::is_alphabetic)
            && ordinal().is_match(first)
            && class_of(&next.to_lowercase()) == Class::Content
    };
    text.split_once(' ').filter(|(first, rest)| is_a_lead(first, rest)).map_or(text, |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_calls_and_prose() {
        let text = "Edit `src/a.ts`, go.mod, `web/`, .env and the Dockerfile. Call lru.get(k) and/or GET /users, e.g. at https://a.dev/x.";
        let paths: Vec<&str> = paths_in(text).map(|path| &text[path.range()]).collect();
        assert_eq!(paths, ["src/a.ts", "go.mod", "web/", ".env", "Dockerfile"]);
    }

    #[test]
    fn an_order_starts_with_its_verb() {
        for order in ["Wrap the POST", "Second, add three cases", "Set up a queue", "Pin `httpx`", "Then drop the job"]
        {
            assert!(is_an_order(order), "{order}");
        }
        for other in ["The cache is cold", "In the end it failed", "Keeps the order", "Latency rose"] {
            assert!(!is_an_order(other), "{other}");
        }
    }
}
