use kleene_lint::check;
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::model::outline::Line;
use crate::model::pack::Pack;
use crate::model::words::{FIGURE, say_at_least};
use crate::scoring::verdict::{Defect, MINOR, Verdict};

check! {
    /// The research is too general to decide anything by.
    ///
    /// General claims fit every option, so they do not help to pick one.
    ///
    /// A third each is for a figure with a unit, a trade-off, and an example.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Delivery
    /// <!-- kleene: type=philosophy -->
    /// Caching cut latency by 40%, at the cost of stale prices. For example, a sale showed a minute late.
    /// ```
    code: "quality/detail",
    severity: Info,
    reads: Pack,
}

fn run(pack: &Pack<'_>) -> Verdict {
    let whole = pack.outline.whole();
    let has = |sign: &regex::Regex| {
        let in_a_sentence = |line: &Line| sign.is_match(line.value()) && say_at_least(3, [line.value()]);
        whole.lines().iter().any(in_a_sentence) || whole.labelled(sign).iter().any(|part| part.says(3))
    };
    let kinds = [
        ("figures", has(pattern!(FIGURE))),
        (
            "trade-offs",
            has(pattern!(
                r"trade.?offs?|\b(cons|drawbacks?|downsides?|weakness(es)?|limitations?|versus|vs|at the (cost|expense|price))\b"
            )),
        ),
        ("examples", has(pattern!(r"\b(examples?|for instance|e\.g|case study)\b")) || whole.code().next().is_some()),
    ];
    let missing: Vec<&str> = kinds.iter().filter(|(_, is_there)| !is_there).map(|(kind, _)| *kind).collect();
    if missing.is_empty() {
        return Verdict::met("Figures, trade-offs and examples");
    }
    let defect = Defect::new(
        MINOR,
        pack.outline.anchor(),
        format!("The research gives no {}", or(&missing)),
        "Add what a decision could rest on",
    );
    Verdict::partly(1.0 - missing.len() as f64 / kinds.len() as f64, defect.fault.clone(), [defect])
}
