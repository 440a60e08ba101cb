use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::{and, or};

use crate::model::plan::Plan;
use crate::model::rollback::Rollback;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, MAJOR, Wanted, cite};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan has no rollback, or one that cannot be followed.
    ///
    /// If the change goes wrong, the way back has to be found while things are broken.
    ///
    /// The rollback is the passage that is called so, or else one with a command or a sentence that undoes the change.
    /// It must undo something: a command that only looks, such as `git status`, does not. All 15 points take exact
    /// commands, a result to verify afterwards, and a trigger. With less it earns 8, and the defect is major. A command
    /// that Kleene cannot judge is unsure, and so is a sentence after the commands that may tell their result, or a
    /// condition in the passage just before a rollback that has no name.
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
    /// ## Rollback
    /// If checkout errors rise, run `git revert HEAD`. Verify that `npm test` passes.
    /// ```
    code: "quality/rollback",
    severity: Error,
    reads: Plan,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Plan, Category::Safety, 15, "Rollback plan"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Rollback,
    severity: CRITICAL,
    fault: "There is no rollback plan",
    remedy: "Give the commands that undo the change, how to verify them, and when to run them",
    may: "undo the change",
    heading: "Rollback Plan",
    skeleton: "- **Triggers**: [when to roll back]\n- **Commands**: [exact commands]\n- **Verification**: [how to tell that it worked]",
};
const UNLABELLED: &str = "hold the rollback plan";
const INCOMPLETE: f64 = 8.0 / 15.0;

fn run(plan: &Plan<'_>) -> Assessment {
    let Some(rollback) = Rollback::read(plan) else { return Assessment::lacking(plan.outline, &WANTED) };
    let head = rollback.head.span();
    let parts = [
        ("exact commands", WANTED.may, rollback.command),
        ("verification", "verify the rollback", rollback.verification),
        ("triggers", "say when to roll back", rollback.trigger),
    ];
    let missing: Vec<&str> = parts.iter().filter(|(.., found)| found.is_none()).map(|(part, ..)| *part).collect();
    if missing.is_empty() {
        let doubt = parts.iter().find_map(|(_, may, found)| Doubt::about((*found)?, may));
        // To mark one sentence of a rollback that has no label would make that sentence all of it.
        let doubt = doubt.map(|it| if rollback.is_called_so { it } else { Doubt::new(head, UNLABELLED) });
        return Assessment::met(format!("{} has commands, verification and triggers", cite(plan.outline, head)))
            .doubting(doubt.map(|doubt| Doubt { share: 1.0 - INCOMPLETE, ..doubt }));
    }
    let fault = format!("The rollback plan has no {}", or(&missing));
    let defect = Defect::new(MAJOR, head, fault, format!("Add its {}", and(&missing)));
    let is_a_guess = !rollback.is_called_so && rollback.command.is_none();
    Assessment::partly(INCOMPLETE, defect.fault.clone(), [defect])
        .doubting(is_a_guess.then(|| Doubt::new(head, UNLABELLED)))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, lost};

    #[test]
    fn commands_alone_earn_eight() {
        check_points(
            &CHECK,
            8.0,
            "
# Implementation Plan: A
ResearchPack: none
## Rollback
#<^^^^^^^^^ warning: has no verification or triggers
Run `git revert HEAD`.
",
        );
    }

    #[test]
    fn a_run_of_the_tests_verifies_a_rollback() {
        let plan = "# Implementation Plan\nResearchPack: none\n## Rollback\nIf errors rise:\n```sh\ngit revert HEAD\n";
        assert!(lost(plan, &CHECK));
        assert!(!lost(&format!("{plan}go test ./...\n"), &CHECK));
    }

    #[test]
    fn it_must_undo_something_wherever_it_stands() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`.\n",
            &[
                (Met, "## Eject\nIf checkout errors rise, run `git revert HEAD`. Confirm that `npm test` passes."),
                (
                    Unsure,
                    "## Eject\nIf checkout errors rise:\n\n    ./deploy previous\n\nConfirm that `npm test` passes.",
                ),
                (
                    Unmet,
                    "## Rollback\nIf checkout errors rise, run `git status && echo restoring`. Confirm that `npm test` passes.",
                ),
                (Unsure, "## Rollback\nIf checkout errors rise, run `git revert HEAD`. The header shows no switch."),
                (
                    Unsure,
                    "## Rollback\nIf checkout errors rise, run `git revert HEAD`.\n\nAfter: Should answer with 200",
                ),
                (Unsure, "## Eject\nShould 5 jobs fail, run `make deploy`. Confirm that `npm test` passes."),
                (Unmet, "## Rollback\nIf checkout errors rise, run `git revert HEAD`.\n\nData: no table is altered."),
                (Unmet, "## Rollback\nIf checkout errors rise, run `git fetch --all`. Confirm that `npm test` passes."),
                (Unmet, "## Rollback\nIf anything goes wrong, run `git revert HEAD`. Verify that all is well."),
            ],
        );
    }

    #[test]
    fn its_parts_may_stand_under_labels_of_any_kind() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n1. Wrap `lookup` in `a.ts`.\n2. Drop `old` from `b.ts`.\n",
            &[
                (
                    Unsure,
                    "## Rollback\nwhen: checkouts time out\n\n    git revert HEAD\n\nafter: sign in, still signed in",
                ),
                (
                    Unsure,
                    "**Q: When would we take it out?**\nA: If checkouts time out.\n\n\
                    **Q: How?**\nA: `git revert HEAD`. Check that `make test` passes.",
                ),
            ],
        );
    }
}
