//! A line of shell is judged program by program, and each of those in several spellings.

use kleene_syntax::pattern;

use super::{paths, subject};
use crate::{Action, Form, Program, RuleSet, Verdict, programs};

/// Programs that only start another, and that every rule sees through.
const WRAPPERS: [&str; 6] = ["timeout", "nice", "nohup", "time", "command", "xargs"];
/// An allow sees through no other assignment.
const HARMLESS_VARIABLE: &str = "NODE_ENV=";

pub(super) fn decide(set: &RuleSet, line: &str) -> Verdict {
    let whole = subject("Bash", line);
    let parts = programs(line).unwrap_or_default();
    let is_exact = |&index: &usize| matches!(&set.rules[index].form, Form::Exact(exact) if *exact == whole);
    let is_simple = matches!(&parts[..], [only] if only.text == line);
    let on_whole = set.matching(&whole);
    let exact = set.verdict(&whole, on_whole.iter().copied().filter(is_exact).collect());
    let mut verdicts: Vec<Verdict> = parts.iter().map(|part| of_program(set, part)).collect();
    for output in parts.iter().flat_map(|part| &part.outputs) {
        verdicts.push(paths::decide(set, "Write", output.trim_matches(['"', '\''])));
    }
    if parts.is_empty() || parts.iter().any(|part| part.is_nested) {
        // No rule for some commands allows what cannot be checked beforehand.
        verdicts.push(set.verdict("", set.matching(&subject("Bash", ""))));
    }
    if !is_simple {
        // Only a denial of a pipeline is held against the whole line.
        let denials = on_whole
            .into_iter()
            .filter(|&index| set.rules[index].action == Action::Deny && set.rules[index].text.contains('|'));
        verdicts.extend(Some(set.verdict(&whole, denials.collect())).filter(|it| it.action.is_some()));
    }
    let all = Verdict::of_all(verdicts);
    match (exact.action, all.action) {
        (_, Some(Action::Deny)) | (None, _) => all,
        _ if is_simple || line.contains('|') && exact.action == Some(Action::Allow) => all,
        _ => Verdict { matches: [exact.matches, all.matches].concat(), ..exact },
    }
}

fn of_program(set: &RuleSet, program: &Program) -> Verdict {
    let words: Vec<&str> = program.assignments.iter().chain(&program.words).map(String::as_str).collect();
    let mut found: Vec<(usize, String)> = Vec::new();
    for Spelling { text, is_for_allow, may_have_more } in spellings(&words) {
        let subject = subject("Bash", &text);
        let sees_it = |&index: &usize| {
            let rule = &set.rules[index];
            (is_for_allow || rule.action != Action::Allow) && (!may_have_more || rule.text.contains('*'))
        };
        let matching = set.matching(&subject).into_iter().filter(sees_it);
        found.extend(matching.map(|index| (index, subject.clone())));
    }
    let names_it = |(index, subject): &&(usize, String)| {
        set.rules[*index].action != Action::Allow
            && matches!(&set.rules[*index].form, Form::Exact(exact) if exact == subject)
    };
    let named = found.iter().filter(names_it).max_by_key(|(index, _)| set.rules[*index].action);
    let mut matches: Vec<usize> = found.iter().map(|&(index, _)| index).collect();
    matches.sort_unstable();
    matches.dedup();
    set.verdict(named.map_or("", |(_, subject)| subject), matches)
}

struct Spelling {
    text: String,
    /// Whether an allow sees the command so too.
    is_for_allow: bool,
    /// After `xargs`, it gets more arguments than are written.
    may_have_more: bool,
}

/// The command with more and more of its lead taken off.
fn spellings(mut words: &[&str]) -> Vec<Spelling> {
    let (mut found, mut is_for_allow, mut may_have_more) = (Vec::new(), true, false);
    while let [first, rest @ ..] = words {
        found.push(Spelling { text: words.join(" "), is_for_allow, may_have_more });
        let is_assignment = pattern!("^[a-z_][a-z0-9_]*=").is_match(first);
        if !(WRAPPERS.contains(first) || is_assignment || *first == "env") {
            let text = words.join(" ").replace(['"', '\''], "").trim_start_matches("./").to_owned();
            found.push(Spelling { text, is_for_allow: false, may_have_more });
            break;
        }
        is_for_allow &= WRAPPERS.contains(first) || first.starts_with(HARMLESS_VARIABLE);
        may_have_more |= *first == "xargs";
        let is_option = |word: &&&str| !is_assignment && word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        words = &rest[rest.iter().take_while(is_option).count()..];
    }
    found
}
