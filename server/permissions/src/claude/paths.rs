//! Rules for files, which are written much as in a `.gitignore`, in any letter case.

use std::path::Path;

use kleene_project::paths::{normalize, relative};
use kleene_syntax::pattern;

use super::subject;
use crate::pattern::Pattern;
use crate::{Action, Form, RuleSet, Verdict};

const FOLDERS: &str = r"(?:(?-u:[^/\x00])+/)*";
const INSIDE: &str = r"(?:/(?-u:[^\x00])+)";

/// `start` has the tools. A path then starts with `./` in the project, `~/` at home, and `/` anywhere.
pub(super) fn pattern(start: Pattern, action: Action, written: &str) -> Pattern {
    let written = written.to_lowercase();
    let bases = [("//", "/"), ("~/", "~/"), ("/", "./")];
    let anchor = bases.into_iter().find_map(|(mark, base)| Some((base, written.strip_prefix(mark)?)));
    let (base, rest) = anchor.unwrap_or(("./", written.strip_prefix("./").unwrap_or(&written)));
    let (is_tree, is_folder) = (rest.ends_with("/**"), rest.ends_with('/'));
    let rest = rest.strip_suffix("/**").unwrap_or(rest).trim_end_matches('/');
    let is_anchored = anchor.is_some() || rest.contains('/') || (is_tree && action == Action::Allow);
    let mut pattern = start.text(base);
    if !is_anchored {
        pattern = pattern.part(FOLDERS, ["", "*/"]);
    }
    // `**` stands for any folders only at the start or after a slash, and the first one uses up the slash of a second.
    let doubled = rest.strip_prefix("**/**/").filter(|_| anchor.is_none()).map(|rest| format!("**/*/{rest}"));
    let mut steps = doubled.as_deref().unwrap_or(rest).split('/').peekable();
    while let Some(step) = steps.next() {
        pattern = match (step, steps.peek()) {
            ("**", Some(_)) => pattern.part(FOLDERS, ["", "*/"]),
            ("", None) => name(pattern, "*"),
            (_, Some(_)) => name(pattern, step).text("/"),
            (_, None) => name(pattern, step),
        };
    }
    match is_folder {
        true => pattern.part(INSIDE, ["/*", "/*"]),
        false => pattern.part(&format!("{INSIDE}?"), if is_tree { ["/*", ""] } else { ["", "/*"] }),
    }
}

fn name(start: Pattern, step: &str) -> Pattern {
    let pieces = pattern!(r"(?s)\*+|\?|\[[!^]?[^\]\[\\&~]+\]|\\.|.").find_iter(step).map(|piece| piece.as_str());
    pieces.fold(start, |pattern, piece| match piece.as_bytes() {
        [b'*', ..] => pattern.part(r"(?-u:[^/\x00])*", ["*", "*"]),
        b"?" => pattern.part(r"[^/\x00]", ["x", "x"]),
        [b'[', b'!' | b'^', _, _, ..] => pattern.part(&format!(r"[^/\x00{}", &piece[2..]), ["x", "0"]),
        [b'[', _, ..] => pattern.part(piece, [&piece[1..piece.ceil_char_boundary(2)]; 2]),
        [b'\\', _, ..] => pattern.text(&piece[1..]),
        _ => pattern.text(piece),
    })
}

pub(super) fn decide(set: &RuleSet, tool: &str, written: &str) -> Verdict {
    let subjects = forms(set, written).into_iter().map(|path| subject(tool, &path.to_lowercase()));
    let mut matches: Vec<usize> = subjects.flat_map(|subject| without_negated(set, &subject)).collect();
    matches.sort_unstable();
    matches.dedup();
    set.verdict("", matches)
}

/// Each way in which a rule may name the file.
fn forms(set: &RuleSet, written: &str) -> Vec<String> {
    let path = match (written.strip_prefix("~/"), &set.home) {
        (Some(_), None) => return vec![written.to_owned()],
        (Some(rest), Some(home)) => normalize(&home.join(rest)),
        (None, _) => normalize(&set.root.join(written)),
    };
    let from =
        |mark: &str, folder: &Path| path.starts_with(folder).then(|| format!("{mark}/{}", relative(&path, folder)));
    let absolute = path.to_string_lossy().replace('\\', "/");
    [from(".", &set.root), set.home.as_deref().and_then(|home| from("~", home)), Some(absolute)]
        .into_iter()
        .flatten()
        .collect()
}

/// A negation undoes the rules before it in its list, unless one of them has the file's folder.
fn without_negated(set: &RuleSet, subject: &str) -> Vec<usize> {
    let all = set.matching(subject);
    let folder = subject.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_undone = |index: usize| {
        let (rule, later) = (&set.rules[index], all.iter().filter(|&&other| other > index));
        let mut negations =
            later.map(|&other| &set.rules[other]).filter(|it| it.form == Form::Negation && it.action == rule.action);
        negations.any(|negation| !rule.pattern.matches(folder) || negation.pattern.matches(folder))
    };
    all.iter().copied().filter(|&index| set.rules[index].form != Form::Negation && !is_undone(index)).collect()
}
