use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::{and, or};

use crate::model::outline::{Line, Part, is_command};
use crate::model::plan::{Plan, rollback_name, verification_name};
use crate::model::words::say_at_least;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, WantedSection, cite};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A plan has no rollback, or one that cannot be followed.
    ///
    /// If the change goes wrong, the way back has to be found while things are broken.
    ///
    /// All 15 points take exact commands, a way to verify the result (a run of the tests will do), and the triggers.
    /// With less, a section that says something earns 8, and the defect is major.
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
    traits: &[Criterion::new(Rubric::Plan, Category::Safety, 15, "Rollback plan")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "There is no rollback plan",
    remedy: "Give the commands that undo the change, how to verify them, and when to run them",
    heading: "Rollback Plan",
    skeleton: "- **Triggers**: [when to roll back]\n- **Commands**: [exact commands]\n- **Verification**: [how to tell that it worked]",
};
const INCOMPLETE: f64 = 8.0 / 15.0;

fn run(plan: &Plan<'_>) -> Assessment {
    let mut sections = plan.outline.sections(rollback_name());
    sections.retain(|section| !section.ancestors().any(Part::is_entry));
    let Some(&first) = sections.iter().find(|section| section.says(3)) else {
        return Assessment::lacking(plan.outline, &sections, &WANTED);
    };
    let has = |sign: &regex::Regex| {
        let in_a_sentence = |line: &Line| sign.is_match(line.value()) && say_at_least(2, [line.value()]);
        sections.iter().any(|&section| {
            section.lines().iter().any(in_a_sentence)
                || section.descendants().chain([section]).any(|part| sign.is_match(part.title()) && part.says(1))
        })
    };
    // A command that only checks the result undoes nothing.
    let undoes = |line: &Line| {
        is_command(line)
            && !verification_name().is_match(plan.outline.part_of(line).title())
            && !pattern!(r"^\W*(verify|confirm)").is_match(&line.text)
    };
    let runs_tests = |line: &Line| {
        is_command(line)
            && pattern!(r"\b((npm|pnpm|yarn|cargo|go|make|mvn|gradlew?|dotnet) (run )?test|pytest)\b")
                .is_match(&line.text)
    };
    let parts = [
        ("exact commands", sections.iter().flat_map(|section| section.lines()).any(undoes)),
        (
            "verification",
            has(pattern!(r"\b(verif|confirm|validat)|\b(check|ensure)\b"))
                || sections.iter().flat_map(|section| section.lines()).any(runs_tests),
        ),
        ("triggers", has(pattern!(r"\b(triggers?|when|if|scenario|conditions?|criteria)\b"))),
    ];
    let missing: Vec<&str> = parts.iter().filter(|(_, is_there)| !is_there).map(|(part, _)| *part).collect();
    if missing.is_empty() {
        return Assessment::met(format!("{} has commands, verification and triggers", cite(plan.outline, first)));
    }
    let defect = Defect::new(
        MAJOR,
        first.span(),
        format!("The rollback plan has no {}", or(&missing)),
        format!("Add its {}", and(&missing)),
    );
    Assessment::partly(INCOMPLETE, defect.fault.clone(), [defect])
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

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
}
