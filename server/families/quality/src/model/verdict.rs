//! The three answers to whether a document has something.

use kleene_syntax::Span;
use serde::Serialize;

/// In the order of Kleene's logic, so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Unmet,
    Unsure,
    Met,
}

impl Verdict {
    /// For something that was found, and may or may not be what was looked for.
    pub(crate) fn sure_if(is_sure: bool) -> Verdict {
        if is_sure { Verdict::Met } else { Verdict::Unsure }
    }

    pub(crate) fn is_possible(self) -> bool {
        self != Verdict::Unmet
    }
}

/// A place that has, or may have, what a criterion asks for.
#[derive(Clone, Copy)]
pub(crate) struct Evidence {
    pub(crate) verdict: Verdict,
    pub(crate) span: Span,
}

impl Evidence {
    pub(crate) fn at_most(self, verdict: Verdict) -> Evidence {
        Evidence { verdict: self.verdict.min(verdict), ..self }
    }

    /// The first of the strongest. `None` if all are unmet.
    pub(crate) fn best(all: impl IntoIterator<Item = Evidence>) -> Option<Evidence> {
        all.into_iter().filter(|it| it.verdict.is_possible()).min_by_key(|it| std::cmp::Reverse(it.verdict))
    }
}
