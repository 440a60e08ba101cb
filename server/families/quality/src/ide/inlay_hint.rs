//! The live score after the title.

use kleene_lint::ide::InlayHint;

use crate::report::points;
use crate::scoring::scorecard::Scorecard;

pub(crate) fn inlay_hint(card: &Scorecard) -> InlayHint {
    InlayHint { offset: card.title.end(), label: headline(card) }
}

pub(super) fn headline(card: &Scorecard) -> String {
    let stop = if card.reaches_threshold() && !card.passes_gate() { ", but blocked" } else { "" };
    let score = points(card.score(), 100.0, card.unsure());
    format!("{score} {}{stop} ({}, needs {})", card.grade(), card.rubric.name(), card.threshold())
}

#[cfg(test)]
mod tests {
    use crate::testing::{CACHE_PLAN, changed, scorecard};

    #[test]
    fn a_passing_grade_says_if_the_gate_is_shut() {
        let text = changed(CACHE_PLAN, "## 🔄…## 📊", "");
        let hint = super::inlay_hint(&scorecard(CACHE_PLAN, &text));
        assert_eq!((Some(hint.offset), &*hint.label), (text.find('\n'), "85/100 PASS, but blocked (plan, needs 85)"));
    }
}
