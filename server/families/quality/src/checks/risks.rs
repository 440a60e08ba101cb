use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;

use crate::model::plan::Plan;
use crate::model::risks::{Answer, answers};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan has fewer than three risks with a mitigation.
    ///
    /// A risk that nobody planned for is met halfway through the work, with no answer ready.
    ///
    /// A risk with its answer may be a row, an item, a section or a sentence. Each answer earns a third if it says
    /// something particular that neither its risk nor an earlier answer says. It is unsure where nothing calls the
    /// passage one on risks, and where an entry only goes on as the others of its list do. Beside two answers that
    /// say something particular, a third in general words is unsure too.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Risks
    /// | Risk | Mitigation |
    /// |---|---|
    /// | Stale prices | Expire them after a minute |
    /// | Memory grows | Cap the entries |
    /// | Cold start | Warm the top sellers |
    /// ```
    code: "quality/risks",
    severity: Warning,
    reads: Plan,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Safety, 10, "Risk assessment"),
    ]),
}

const LEAST: usize = 3;
const WANTED: Wanted = Wanted {
    topic: Topic::Risks,
    severity: MAJOR,
    fault: "No risk is assessed with a mitigation",
    remedy: "Name three, and what guards against each",
    may: "answer a risk",
    heading: "Risks",
    skeleton: "### Risk 1: [what could go wrong]\n\n**Mitigation**: [what guards against it]",
};

fn run(plan: &Plan<'_>) -> Assessment {
    let mut answers: Vec<Answer> = answers(plan);
    answers.sort_by_key(|answer| std::cmp::Reverse(answer.evidence.verdict));
    let mut seen = FxHashSet::default();
    answers.retain(|answer| answer.evidence.verdict.is_possible() && seen.insert(answer.adds.clone()));
    let Some(first) = answers.first() else { return Assessment::lacking(plan.outline, &WANTED) };

    let evidence = format!("{} with a mitigation", count(answers.len(), "risk"));
    let place = plan
        .outline
        .sections(Topic::Risks)
        .iter()
        .min_by_key(|it| it.level())
        .map_or(first.evidence.span, |section| section.span());
    let too_few = Defect::new(MAJOR, place, format!("The plan has only {evidence}"), "Assess at least three");
    let unsure: Vec<&Answer> = answers.iter().take(LEAST).filter(|it| it.evidence.verdict == Verdict::Unsure).collect();
    let share = unsure.len() as f64 / LEAST as f64;
    let doubt = unsure.first().map(|first| Doubt { share, ..Doubt::new(first.evidence.span, WANTED.may) });
    Assessment::at_least(LEAST, answers.len(), evidence, too_few).doubting(doubt)
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, lost};

    #[test]
    fn each_of_three_mitigations_earns_its_part() {
        check_points(
            &CHECK,
            6.6,
            "
# Implementation Plan: A
ResearchPack: none
## Risks
#<^^^^^^ warning: only 2 risks
| Risk | Mitigation |
|---|---|
| Stale `a \\| b` | Expire them |
| Memory grows | Cap the entries |
| Cold `c \\| d` | |
",
        );
    }

    #[test]
    fn a_label_after_the_risk_is_like_one_on_its_own_line() {
        for gap in [" ", "\n  - "] {
            let risks = ["retry", "cache", "alert"].map(|it| format!("- The feed may be down.{gap}Mitigation: {it}\n"));
            check_points(
                &CHECK,
                10.0,
                &format!("# Implementation Plan\nResearchPack: none\n## Risks\n{}", risks.concat()),
            );
        }
    }

    #[test]
    fn a_repeated_mitigation_counts_once() {
        let risks = "- Outage. Mitigation: watch it closely\n".repeat(3);
        assert!(lost(&format!("# Implementation Plan\nResearchPack: none\n## Risks\n{risks}"), &CHECK));
    }

    #[test]
    fn an_answer_must_do_more_than_repeat_its_risk() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`.\n",
            &[
                (
                    Met,
                    "## Risks\nPrices may be stale, so they expire in a minute. Memory may grow; we cap the entries.\nA cold start may be slow, so we warm the top sellers.",
                ),
                (
                    Unsure,
                    "## Bats\n- Prices may be stale → expire them\n- Memory may grow → cap the entries\n- A start may be cold → warm top sellers",
                ),
                (
                    Unsure,
                    "## Risks\nA missing font goes unseen; the build asserts it. Old mails link to lost pages, and those go to search. Templates fetch addresses, which we block.",
                ),
                (
                    Unsure,
                    "## Bats\n| It fails because | So we |\n|-|-|\n| Watches run out | poll |\n| A reload races | swap a pointer |\n| A symlink moves | watch its folder |",
                ),
                (
                    Unmet,
                    "## Risks\n- Stale prices → avoid stale prices\n- Memory grows → cap the entries\n- Cold start → warm top sellers",
                ),
                (
                    Unmet,
                    "## Risks\n- Stale prices. Mitigation: be careful.\n- Memory grows. Mitigation: cap entries.\n- Cold start. Mitigation: warm top sellers.",
                ),
            ],
        );
    }

    #[test]
    fn risks_have_the_form_of_a_series_in_any_words() {
        let work =
            "# Implementation Plan\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`.\n";
        let table = "## Perils\n| Peril | Likelihood | Reply | Who |\n|-|-|-|-|\n\
            | Disks run out of room | low | check sizes before copying anything | Ana |\n\
            | Clerks expect stale prices to vanish | low | expire them after a minute | Raj |\n\
            | A restart empties the cache | high | warm the top sellers | Ana |";
        let labels = "## Risks\n- crash before ack -> double mail. cure: pass a key\n\
            - pool starved. cure: five workers at most\n- first boot resends. cure: deploy at dawn";
        let leads = "## Snags\n* **Clerks expect fresh prices**: the page polls every second.\n\
            * **The queue backs up**: a second worker starts.\n* **The disk fills**: old tiles are purged.";
        let tests = "## Snags\n* Empty basket: `npm test cart` gives 0\n* Two coupons: the larger wins\n* No stock: it is refused";
        check_verdicts(&CHECK, work, &[(Unsure, table), (Met, labels), (Unsure, leads), (Unmet, tests)]);
    }

    #[test]
    fn a_list_is_of_one_kind() {
        let two = "## Risks\n- Rates may be stale. We expire them.\n- Memory may grow. We cap the entries.";
        check_verdicts(
            &CHECK,
            &format!("# Implementation Plan\nResearchPack: none\n{two}"),
            &[
                (Unsure, "- Arguments may be swapped. The decay test would catch that."),
                (Met, "- A cached page may be shown. Serve it with `Cache-Control: no-cache`."),
                (Unmet, "- Arguments may be swapped."),
                (Unmet, "- Arguments may be swapped. That could be an issue."),
            ],
        );
    }
}
