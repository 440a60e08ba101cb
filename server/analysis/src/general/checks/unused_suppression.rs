use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::sifting::Sieve;
use kleene_lint::{Check, Group, Input, Sink, check};
use kleene_project::directives::Suppression;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, TextEdit};

use crate::families::checks;
use crate::suppression::remove_comment;

check! {
    /// An `ignore` directive that suppresses nothing.
    ///
    /// Left in place, it would hide the next real fault there. It is judged only when its check ran to
    /// the end: not when that check is off, not selected or only for `strict`, nor in a file that does
    /// not parse.
    ///
    /// ```yaml bad
    /// # kleene: ignore-file[intent/shadowed_rule]
    /// intent_flags: {}
    /// rules: []
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: {}
    /// rules: []
    /// ```
    code: "syntax/unused_suppression",
    severity: Error,
    reads: Suppressions,
}

pub(crate) struct Suppressions<'a> {
    pub(crate) path: &'a Path,
    pub(crate) text: Text,
    pub(crate) sieve: &'a Sieve<'a>,
}

impl Input for Suppressions<'static> {
    type Borrowed<'a> = Suppressions<'a>;
    type Run = fn(&Suppressions<'_>, &mut Sink<'_>);
    type Traits = ();
}

fn run(Suppressions { path, text, sieve }: &Suppressions<'_>, sink: &mut Sink<'_>) {
    let can_be_judged = |selector: &str| {
        let is_needed =
            |check: &&Check| check.matches(selector) && (check.group != Group::Strict || check.code == selector);
        let mut needed = checks().filter(is_needed).peekable();
        needed.peek().is_some() && needed.all(|check| check.is_on(&sieve.settings) && check.code != CHECK.code)
    };
    for (index, suppression) in sieve.directives.suppressions.iter().enumerate() {
        if sieve.used.contains(&index) || !can_be_judged(&suppression.selector) || sink.only_counts() {
            continue;
        }
        let message = format!(
            "No {} finding is suppressed here, so this could only hide a later one. Remove it.",
            code(&suppression.selector)
        );
        let fix = |edit| Fix::new("Remove the unused suppression").preferred().edit(path, [edit]);
        sink.report(suppression.span, message).offer(removal(text, suppression).map(fix));
    }
}

fn removal(text: &Text, suppression: &Suppression) -> Option<TextEdit> {
    let (span, comment) = (suppression.span, suppression.comment);
    if suppression.is_alone {
        return Some(remove_comment(text, comment));
    }
    let before = text.trim(Span::new(comment.start(), span.start()));
    let after = text.trim(Span::new(span.end(), comment.end()));
    match (text[before].ends_with(','), text[after].starts_with(',')) {
        (true, _) => Some(TextEdit::delete(Span::new(before.end() - 1, span.end()))),
        (_, true) => Some(TextEdit::delete(Span::new(
            span.start(),
            text.trim(Span::new(after.start() + 1, after.end())).start(),
        ))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_all, check_fix};

    #[test]
    fn a_suppression_covers_its_own_line_or_the_next() {
        check_all(
            r#"
# kleene: ignore-file[intent/actions_unchecked, intent/subset_collision]
intent_flags:
  a: { keywords: [aa] } # kleene: ignore[intent/unused_flag] -- for later
  b: { keywords: [bb] }
# ^ warning unused_flag: No rule
  # kleene: ignore[intent]

  # Another comment may stand in between.
  c: { keywords: [cc] }
  # kleene: ignore[intent/empty_flag]
#                  ^^^^^^^^^^^^^^^^^ error unused_suppression: Remove it
  d: { keywords: [dd] }
rules: [{ name: d, condition: { d: T }, action: ship }]
fallback_action: show_menu
"#,
        );
    }

    #[test]
    fn the_fix_removes_one_code_or_the_whole_comment() {
        let mapping = |comment: &str| format!("intent_flags:\n  a: {{ keywords: [a] }}{comment}\nrules: []\n");
        let both = " # kleene: ignore[intent/empty_flag, intent/unused_flag]";
        check_fix(&CHECK, "Remove", &mapping(both), &mapping(" # kleene: ignore[intent/unused_flag]"));
        check_fix(&CHECK, "Remove", &mapping("  # kleene: ignore[intent/empty_flag] -- why"), &mapping(""));
    }
}
