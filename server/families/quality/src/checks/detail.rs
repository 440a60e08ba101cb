use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::model::outline::Statement;
use crate::model::pack::Pack;
use crate::model::shapes::{figure, has_a_person};
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion, Traits};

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
    traits: Traits::new(&[
        Criterion::new(Rubric::Philosophy, Category::DepthAndCoverage, 10, "Sufficient detail"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    let statements = &pack.outline.statements;
    let has = |is_sign: &dyn Fn(&str) -> bool| {
        let is_signed = |it: &Statement| {
            [&*it.text, &it.label, pack.outline.holder_of(it).heading().title()].iter().any(|it| is_sign(it))
        };
        statements.iter().any(|it| it.is_prose() && is_signed(it) && it.wording.substance(2).is_possible())
    };
    let trade_off = pattern!(r"\btrade|\b(cons|costs?|price|drawbacks?|downsides?|limitations?|vs|but)\b");
    let kinds = [
        ("figures", has(&|it| figure().is_match(it))),
        ("trade-offs", has(&|it| trade_off.is_match(it))),
        (
            "examples",
            has(&|it| Topic::Example.is_in(it) || it.contains('`') || has_a_person(it))
                || statements.iter().any(Statement::is_code),
        ),
    ];
    let missing: Vec<&str> = kinds.iter().filter(|(_, is_there)| !is_there).map(|(kind, _)| *kind).collect();
    if missing.is_empty() {
        return Assessment::met("Figures, trade-offs and examples");
    }
    let fault = format!("The research gives no {}", or(&missing));
    let defect = Defect::new(MINOR, pack.outline.anchor(), fault, "Add what a decision could rest on");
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
