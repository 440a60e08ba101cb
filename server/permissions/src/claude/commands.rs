//! A line of shell is judged program by program, and each of those in several spellings.

use kleene_syntax::pattern;

use super::{paths, subject};
use crate::shell::stages;
use crate::{Action, Form, Program, RuleSet, Verdict, programs};

/// Programs that only start another, and that every rule sees through.
const WRAPPERS: [&str; 7] = ["timeout", "nice", "nohup", "time", "command", "xargs", "stdbuf"];
/// Those that an allow does not see through.
const STRONG_WRAPPERS: [&str; 2] = ["env", "sudo"];
/// A denial of reading holds for their arguments.
const READERS: [&str; 3] = ["cat", "head", "tail"];
/// The assignments that an allow was seen to see through.
const HARMLESS_VARIABLES: [&str; 2] = ["NODE_ENV=", "CI="];

pub(super) fn decide(set: &RuleSet, line: &str) -> Verdict {
    let parts = programs(line).unwrap_or_default();
    let mut verdicts: Vec<Verdict> = parts.iter().map(|part| of_program(set, part)).collect();
    verdicts.extend(parts.iter().flat_map(|part| of_files(set, part)));
    if parts.is_empty() || parts.iter().any(|part| part.is_nested) {
        // No rule for some commands allows what cannot be checked beforehand.
        verdicts.push(set.verdict("", set.matching(&subject("Bash", ""))));
    }
    let by_parts = Verdict::of_all(verdicts);
    if by_parts.action == Some(Action::Deny) || matches!(&parts[..], [only] if only.text == line) {
        return by_parts;
    }
    let whole = subject("Bash", line);
    let stages = stages(line);
    let is_piped = stages.len() > 1;
    let names_the_line = |&index: &usize| {
        let rule = &set.rules[index];
        matches!(&rule.form, Form::Exact(exact) if *exact == whole) && (!is_piped || rule.action != Action::Allow)
    };
    let mut matches: Vec<usize> = set.matching(&whole).into_iter().filter(names_the_line).collect();
    // A line with a pipe is looked at again, whole and stage by stage, only if its programs leave it open.
    if is_piped && by_parts.action.is_none() {
        // The host builds a stage anew from its words and operators, with a space between each two.
        matches.extend(stages.into_iter().flat_map(|stage| restricting(set, &stage.replace(';', " ; "))));
        matches.extend(restricting(set, line));
        matches.sort_unstable();
        matches.dedup();
    }
    let on_whole = set.verdict(&whole, matches);
    let others = by_parts.matches.iter().filter(|index| !on_whole.matches.contains(index));
    match on_whole.action {
        Some(action) => {
            Verdict { action: Some(action), matches: on_whole.matches.iter().chain(others).copied().collect() }
        }
        None => by_parts,
    }
}

/// The rules that deny or ask about some text as if it were one command.
fn restricting(set: &RuleSet, text: &str) -> Vec<usize> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let matching = spellings(&words).into_iter().flat_map(|it| set.matching(&subject("Bash", &it.text)));
    matching.filter(|&index| set.rules[index].action != Action::Allow).collect()
}

fn of_files(set: &RuleSet, program: &Program) -> Vec<Verdict> {
    let decide = |tool: &str, file: &String| paths::decide(set, tool, file.trim_matches(['"', '\'']));
    let is_reader = program.words.first().is_some_and(|name| READERS.contains(&name.as_str()));
    let arguments = program.words.iter().skip(1).filter(|word| is_reader && !word.starts_with('-'));
    let reads =
        arguments.chain(&program.inputs).map(|file| decide("Read", file)).filter(|it| it.action == Some(Action::Deny));
    reads.chain(program.outputs.iter().map(|file| decide("Write", file))).collect()
}

fn of_program(set: &RuleSet, program: &Program) -> Verdict {
    let words: Vec<&str> = program.assignments.iter().chain(&program.words).map(String::as_str).collect();
    // Each with the subject that it matches, if that is the whole command.
    let mut found: Vec<(usize, String)> = Vec::new();
    for Spelling { text, is_for_allow, may_have_more } in spellings(&words) {
        let subject = subject("Bash", &text);
        let sees_it = |&index: &usize| {
            let rule = &set.rules[index];
            rule.action != Action::Allow || (is_for_allow && (!may_have_more || rule.text.contains('*')))
        };
        let matching = set.matching(&subject).into_iter().filter(sees_it);
        found.extend(matching.map(|index| (index, if may_have_more { String::new() } else { subject.clone() })));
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
        if !(WRAPPERS.contains(first) || is_assignment || STRONG_WRAPPERS.contains(first)) {
            let text = words.join(" ").replace(['"', '\''], "").trim_start_matches("./").to_owned();
            found.push(Spelling { text, is_for_allow: false, may_have_more });
            break;
        }
        is_for_allow &= WRAPPERS.contains(first) || HARMLESS_VARIABLES.iter().any(|it| first.starts_with(it));
        may_have_more |= *first == "xargs";
        let is_option = |word: &&&str| !is_assignment && word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        words = &rest[rest.iter().take_while(is_option).count()..];
    }
    found
}
