//! Things that can be told by their form, wherever they stand: paths, commands, figures and orders.

use std::borrow::Cow;

use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::words::leading_run;
use kleene_syntax::{Span, pattern};
use regex::Regex;

/// The small numbers, for a pattern.
pub(crate) const NUMERAL: &str = "one|two|three|four|five|six|seven|eight|nine|ten";

/// A number with a unit, which is a symbol or a noun in the plural.
pub(crate) fn figure() -> &'static Regex {
    pattern!(r"\d(\pL\b| ?[%×]| ?(m?s|[kmg]b|\pL{3,}s)\b)|\p{Sc}\d")
}

/// A bound on a quantity.
pub(crate) fn limit() -> &'static Regex {
    pattern!(r"\b(above|below|over|under|within|exceeds?|than) \W?\d|[<>≤≥] ?\d")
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
    let runs = pattern!(r"[\w~@./*\[\]-]*[./][\w~@./*\[\]-]*\(?|\b(?-i:[A-Z][a-z]+file|LICENSE)\b").find_iter(text);
    runs.filter_map(move |run| {
        let path = run.as_str().trim_end_matches(['.', ']']).trim_start_matches('[');
        let start = run.end() - run.as_str().trim_start_matches('[').len();
        let is_other = text[..start].ends_with(':') || ["e.g", "i.e"].contains(&path);
        (is_path.is_match(path) && !is_other).then(|| Span::at(start, path.len()))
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
        && !command.starts_with("git ")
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

/// How many things a sentence says to do.
pub(crate) fn orders_in(sentence: &str) -> usize {
    pattern!(r"[,;:] (and )?(then |to )?|\b(is|are) to ").split(sentence).filter(|clause| is_an_order(clause)).count()
}

/// Whether a sentence gives an order. In English its verb comes first, and is followed by what it is done to.
pub(crate) fn is_an_order(text: &str) -> bool {
    let opening = opening_of(text).to_lowercase();
    let Some(object) = pattern!(r"^\pL+ (?:(?:up|out|off|in|on|to) )?(`|\w+)").captures(&opening) else { return false };
    let is_an_object = closed_class(&object[1]) == Some(Class::Determiner)
        || pattern!(r"^[`\d]|^(it|them|that|", NUMERAL, ")$").is_match(&object[1]);
    is_an_object && may_be_an_order(text)
}

/// Whether its first word has the form of a verb.
pub(crate) fn may_be_an_order(text: &str) -> bool {
    let opening = opening_of(text).to_lowercase();
    let first = leading_run(&opening, char::is_alphabetic);
    closed_class(first).is_none() && !pattern!(r"[^s]s$|...(ing|ed)$").is_match(first)
}

/// Whether a text tells what may happen, and not what does.
pub(crate) fn foresees(text: &str) -> bool {
    pattern!(r"\b(may|might|could|would)\b").is_match(text)
}

/// Without numbering, and a word such as "Second," or "Then".
fn opening_of(text: &str) -> Cow<'_, str> {
    pattern!(r"^\W*(\pL+,|first|then|next) +|^[^\pL`]+").replace(text, "")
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
