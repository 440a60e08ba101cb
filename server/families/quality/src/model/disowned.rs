//! The code that a document shows without standing behind it.

use kleene_syntax::pattern;

use super::outline::{Line, Outline, any_holds, is_comment};

/// For each line, whether it is a comment, or shows what is to go or what not to do.
pub(crate) fn disowned(outline: &Outline) -> Vec<bool> {
    let set_aside = outline.whole().outermost(|part| {
        part.level() > 1
            && pattern!(r"^(alternatives?|rejected|out of scope|non-goals|current (state|behaviou?r))\b")
                .is_match(part.title())
    });
    // A comment such as `// Before` holds to the end of its fence, or to one such as `// After`.
    let mut old_fence = None;
    let judge = |line: &Line| {
        let fence = line.fence.as_ref().map(|fence| fence.start);
        let is_remark = line.is_code() && is_comment(&line.text);
        if is_remark
            && pattern!(r"^\W*(before|old|current(ly)?|wrong|bad|don't)( code| way| api)?\s*([:(-]|$)|❌")
                .is_match(&line.text)
        {
            old_fence = fence;
        } else if is_remark && pattern!(r"^\W*(after|new|now|right|correct|good|do)\b|✅").is_match(&line.text) {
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
        && pattern!(r"\b(not|never|no|avoid|instead|replaces?|replacing|remove[sd]?|deprecated)\b|n't|❌")
            .is_match(&line.text);
    is_removed
        || is_warned_of
        || pattern!(r"^(before|old|current|existing|wrong|bad)( code| implementation)?$")
            .is_match(outline.part_of(line).title())
}
