use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::model::outline::Line;
use crate::model::pack::Pack;
use crate::model::words::{FIGURE, say_at_least};
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion};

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
    traits: &[Criterion::new(Rubric::Philosophy, Category::DepthAndCoverage, 10, "Sufficient detail")],
}

fn run(pack: &Pack<'_>) -> Assessment {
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
        return Assessment::met("Figures, trade-offs and examples");
    }
    let defect = Defect::new(
        MINOR,
        pack.outline.anchor(),
        format!("The research gives no {}", or(&missing)),
        "Add what a decision could rest on",
    );
    Assessment::partly(1.0 - missing.len() as f64 / kinds.len() as f64, defect.fault.clone(), [defect])
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_sort_of_detail_earns_a_third() {
        check_points(
            &CHECK,
            3.3,
            "
# ResearchPack: A
#<^^^^^^^^^^^^^^^ info: no trade-offs or examples
<!-- kleene: type=philosophy -->
Caching cut latency by 40%.
",
        );
    }
}
