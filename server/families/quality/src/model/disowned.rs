//! The code that a document shows without standing behind it.

use kleene_syntax::pattern;

use super::outline::{Line, Outline, any_holds, is_comment};
use super::shapes::denies;

/// For each line, whether it is a comment, or shows what is to go or what not to do.
pub(crate) fn disowned(outline: &Outline) -> Vec<bool> {
    let set_aside = outline.whole().outermost(|part| {
        part.level() > 1
            && pattern!(r"^(alternatives?|rejected|out of scope|non-goals|current \w+$)").is_match(part.title())
    });
    // A comment such as `// Before` holds to the end of its fence, or to one such as `// After`.
    let mut old_fence = None;
    let judge = |line: &Line| {
        let fence = line.fence.as_ref().map(|fence| fence.start);
        let is_remark = line.is_code() && is_comment(&line.text);
        if is_remark && is_called_old(&line.text) {
            old_fence = fence;
        } else if is_remark && pattern!(r"^\W*(after|new|good)\b|✅").is_match(&line.text) {
            old_fence = None;
        }
        is_remark
            || (fence.is_some() && fence == old_fence)
            || any_holds(&set_aside, line.span)
            || is_disowned(outline, line)
    };
    outline.lines.iter().map(judge).collect()
}

fn is_disowned(outline: &Outline, line: &Line) -> bool {
    let is_removed = line.language() == Some("diff") && line.text.starts_with('-');
    let is_warned_of = !line.is_code()
        && (denies(&line.text) || pattern!(r"\b(avoid|instead|replac|remov|deprecat)|❌").is_match(&line.text));
    is_removed || is_warned_of || is_called_old(outline.part_of(line).title())
}

/// Whether a comment or a title is a label for what is to go: "Before", "Old code:".
fn is_called_old(text: &str) -> bool {
    pattern!(r"^\W*(before|old|current\w*|existing|wrong|bad|don't)( \w+)?\s*([:(-]|$)|❌").is_match(text)
}
