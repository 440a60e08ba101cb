//! The code that a document shows without standing behind it.

use kleene_syntax::pattern;

use super::outline::{Line, Outline, any_holds, is_comment};
use super::shapes::denies;

/// For each line, whether it is a comment, or shows what is to go or what not to do.
pub(crate) fn disowned(outline: &Outline) -> Vec<bool> {
    let set_aside = outline.whole().outermost(|part| part.level() > 1 && is_called_old(part.title()));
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
        is_remark || (fence.is_some() && fence == old_fence) || any_holds(&set_aside, line.span) || is_disowned(line)
    };
    outline.lines.iter().map(judge).collect()
}

fn is_disowned(line: &Line) -> bool {
    let is_removed = line.language() == Some("diff") && line.text.starts_with('-');
    let is_warned_of = !line.is_code()
        && (denies(&line.text) || pattern!(r"\b(avoid|instead|replac|remov|deprecat)|❌").is_match(&line.text));
    let remark = [" // ", " # "].iter().find_map(|marker| line.text.split_once(marker)).filter(|_| line.is_code());
    is_removed || is_warned_of || remark.is_some_and(|(_, remark)| is_called_old(remark))
}

/// Whether a comment or a title is a label for what is to go or was passed over: "Old code:", "Alternatives".
fn is_called_old(text: &str) -> bool {
    pattern!(
        r"^\W*(alternatives?|rejected|out of scope|non-goals|",
        r"(before|old|current\w*|existing|wrong|bad|don't)( \w+)?\s*([:(-]|$))|❌"
    )
    .is_match(text)
}
