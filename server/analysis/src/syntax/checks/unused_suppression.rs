use std::path::Path;

use kleene_syntax::{Span, Text, TextEdit};
use rustc_hash::FxHashSet;

use crate::check::{MOST_FINDINGS, end_with_total};
use crate::directives::{Directives, Suppression, remove_comment};
use crate::finding::Finding;
use crate::fix::Fix;
use crate::settings::Settings;
use crate::wording::code;
use crate::{Check, family};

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
    "syntax/unused_suppression", Error
}

/// Judged last, from the suppressions that the file's other findings `used`.
pub(crate) fn findings(
    path: &Path,
    text: &Text,
    directives: &Directives,
    settings: &Settings,
    used: &FxHashSet<usize>,
) -> Vec<Finding> {
    let unused = directives.suppressions.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let is_on = |check: &Check| settings.severity(check, check.severity).is_some();
    let judged = unused.map(|(_, suppression)| suppression).filter(|suppression| {
        let needed = |check: &&Check| {
            check.matches(&suppression.selector) && (!check.strict_only || check.code == suppression.selector)
        };
        family::checks().filter(needed).all(|check| is_on(check) && check.code != CHECK.code)
    });
    let finding = |suppression: &Suppression| {
        let message = format!(
            "No {} finding is suppressed here, so this could only hide a later one. Remove it.",
            code(&suppression.selector)
        );
        let fix = removal(text, suppression)
            .map(|edit| Fix::new("Remove the unused suppression").preferred().edit(path, [edit]));
        let mut finding = Finding::new(&CHECK, path, suppression.span, &message);
        finding.offer(fix);
        finding
    };
    let judged: Vec<&Suppression> = judged.collect();
    let mut findings: Vec<Finding> = judged.iter().copied().take(MOST_FINDINGS + 1).map(finding).collect();
    end_with_total(&mut findings, judged.len());
    findings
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
