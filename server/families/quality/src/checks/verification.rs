use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::labelled::LineKind;
use kleene_syntax::words::words;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::outline::{Part, Statement, weighed};
use crate::model::plan::{Plan, as_a_check};
use crate::model::shapes::{is_an_order, joints, orders_in};
use crate::model::steps::Step;
use crate::model::substance::Wording;
use crate::model::topic::{Topic, Topics};
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, Defect, MAJOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A step does not say how to tell that it worked.
    ///
    /// A step that failed goes unnoticed, and the next ones build on it.
    ///
    /// Each step earns its part with a command that runs tests, or with a result to observe after a label such as
    /// Verification or in a sentence such as "Confirm that…". A check of its whole phase serves too, as does one
    /// elsewhere that gives its number. "Make sure that it works" names no result. A sentence that only may be a check
    /// is unsure, and so is the end of a step that has the form of the other steps' checks.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    ///
    /// **Verification**: `npm test` passes.
    /// ```
    code: "quality/verification",
    severity: Warning,
    reads: Plan,
    traits: Traits::about(Topic::Check, &[
        Criterion::new(Rubric::Plan, Category::Completeness, 10, "Verification of each step"),
    ]),
}

fn run(plan: &Plan<'_>) -> Assessment {
    if plan.steps.all.is_empty() {
        return Assessment::moot("There are no steps");
    }
    // A label or a column that holds the check of one step holds those of the others.
    let after_the_first = plan.steps.all.iter().flat_map(|step| {
        let first = step.statements.iter().find(|it| it.is_prose() && it.text.contains(char::is_alphabetic));
        step.statements.iter().filter(move |it| first.is_some_and(|first| first.label != it.label))
    });
    let checks = after_the_first.filter(|it| !it.label.is_empty() && as_a_check(it).verdict == Verdict::Met);
    let labels: FxHashSet<&str> = checks.map(|it| &*it.label).collect();
    let own: Vec<Option<Evidence>> = plan.steps.all.iter().map(|step| check_of(step, &labels)).collect();
    let is_a_habit = 3 * own.iter().flatten().count() >= own.len() || all_end_alike(plan);
    let forms = forms_of_checks(plan, &own);
    let by_number = checks_by_number(plan);
    let mut by_phase = FxHashMap::default();
    let outcomes = plan.steps.all.iter().enumerate().map(|(index, step)| {
        let phase = step
            .head
            .ancestors()
            .find(|above| above.is_section() && above.is_numbered() && !above.topics().has(Topic::Steps));
        let shared =
            phase.and_then(|phase| *by_phase.entry(phase.index).or_insert_with(|| check_of_phase(plan, phase)));
        let guess = last_word_of(step).filter(|_| is_a_habit).map(|last| last.weighed(1).at_most(Verdict::Unsure));
        let alike = Form::of(step).filter(|(form, _)| forms.contains(form)).map(|(_, found)| found);
        let found = [own[index], shared, by_number.get(&(index + 1)).copied(), guess, alike].into_iter().flatten();
        Outcome::of(Evidence::best(found), "verify its step", || {
            let fault = format!("{} has no verification", step.label());
            Defect::new(MAJOR, step.span(), fault, "Say what to run, and what it must show")
        })
    });
    Assessment::each("steps have a verification", outcomes)
}

/// How the end of a step is set apart from its work, where no label does that.
#[derive(PartialEq, Eq, Hash)]
enum Form<'a> {
    Fence,
    /// It follows this mark, as in "add the index → the query takes 5 ms".
    Joint(&'a str),
}

impl<'a> Form<'a> {
    /// With that end, as what may be a check.
    fn of(step: &Step<'a>) -> Option<(Form<'a>, Evidence)> {
        let last = step.statements.iter().rfind(|it| !it.is_under(Topic::Time) && !is_a_duration(it))?;
        let (form, verdict) = if last.is_shell {
            // A longer script is the work itself.
            let is_short = step.statements.iter().filter(|it| it.block == last.block).count() == 1;
            (Form::Fence, if is_short { Verdict::Unsure } else { Verdict::Unmet })
        } else {
            let is_a_mark = |it: &regex::Match<'_>| !it.as_str().starts_with([',', ':']);
            let joint = joints(&last.text).filter(is_a_mark).last().filter(|_| last.is_prose())?;
            let end = &last.text[joint.end()..];
            let says_something = last.wording.substance(1).min(Wording::of(end).substance(1));
            (Form::Joint(joint.as_str()), if is_an_order(end) { Verdict::Unmet } else { says_something })
        };
        Some((form, last.evidence(verdict.min(Verdict::Unsure))))
    }
}

/// The items of a series have one form, so where some steps end in a check, the others that end alike may too.
fn forms_of_checks<'a>(plan: &Plan<'a>, checks: &[Option<Evidence>]) -> FxHashSet<Form<'a>> {
    let ends = plan.steps.all.iter().zip(checks).filter_map(|(step, check)| Form::of(step).zip(*check));
    ends.filter(|((_, end), check)| end.span == check.span && check.verdict == Verdict::Met)
        .map(|((form, _), _)| form)
        .collect()
}

fn check_of(step: &Step<'_>, labels: &FxHashSet<&str>) -> Option<Evidence> {
    let labelled = step.statements.iter().filter(|it| is_called_a_check(it) || labels.contains(&*it.label));
    let found = step.statements.iter().map(as_a_check);
    Evidence::best(found.chain([weighed(1, labelled)]))
}

fn is_called_a_check(statement: &Statement) -> bool {
    statement.topics.has_any(&[Topic::Check, Topic::Success])
}

/// Whether every step sets its last word apart: under a label or in a column of its own, in a line of its own,
/// or by opening it with the same words.
fn all_end_alike(plan: &Plan<'_>) -> bool {
    let steps = &plan.steps.all;
    let ends_apart = |step: &Step<'_>| {
        last_word_of(step).is_some_and(|last| {
            let is_labelled = !last.label.is_empty() && last.label != step.statements[0].label;
            let has_a_line = steps.len() > 2 && !step.head.is_heading() && last.block > step.span().end();
            !last.is_under(Topic::Files) && (is_labelled || has_a_line)
        })
    };
    let opening = |step: &Step<'_>| Some(last_word_of(step)?.text.split(' ').take(2).collect::<String>());
    let open_alike = || steps.iter().all(|step| opening(step).is_some() && opening(step) == opening(&steps[0]));
    steps.len() > 1 && (steps.iter().all(ends_apart) || open_alike())
}

/// Where the other steps have checks, a step that ends by saying how things stand may have one in other words.
fn last_word_of<'s>(step: &'s Step<'_>) -> Option<&'s Statement> {
    let said: Vec<&Statement> =
        step.work().filter(|it| it.is_prose() && it.wording.is_plain() && !is_a_duration(it)).collect();
    let [first, .., last] = said[..] else { return None };
    let stands_apart = last.kind == LineKind::Item && first.kind == LineKind::Item && last.block != first.block;
    ((stands_apart || orders_in(&last.text) == 0) && last.text.split(' ').count() > 3).then_some(last)
}

fn is_a_duration(statement: &Statement) -> bool {
    statement.text.starts_with(char::is_numeric) && statement.text.split(' ').count() < 4
}

fn check_of_phase(plan: &Plan<'_>, phase: Part<'_>) -> Option<Evidence> {
    let between: Vec<&Statement> = phase.statements().iter().filter(|it| !plan.steps.hold(it.span)).collect();
    let labelled = between.iter().copied().filter(|it| is_called_a_check(it));
    Evidence::best(between.iter().map(|it| as_a_check(it)).chain([weighed(1, labelled)]))
}

/// The checks outside the steps that name a step by its number.
fn checks_by_number(plan: &Plan<'_>) -> FxHashMap<usize, Evidence> {
    let mut checks = FxHashMap::default();
    for statement in plan.of_the_whole().filter(|it| !it.is_under(Topic::Risks) && !it.is_under(Topic::Time)) {
        let in_a_column =
            Topics::named(&statement.label).has(Topic::Steps) && statement.text.starts_with(char::is_numeric);
        let all: Vec<&str> = words(&statement.text).collect();
        let is_of_a_step = |at: usize| in_a_column || (at > 0 && Topic::Steps.is_in(all[at - 1]));
        let named = (0..all.len()).filter(|&at| is_of_a_step(at));
        let holder = plan.outline.holder_of(statement);
        for number in named.filter_map(|at| all[at].parse().ok()) {
            let said = holder.statements();
            let is_labelled = said.iter().any(|it| it.topics.has_any(&[Topic::Check, Topic::Tests]));
            let labelled = weighed(2, said).at_most(if is_labelled { Verdict::Met } else { Verdict::Unmet });
            checks.extend(Evidence::best([labelled, as_a_check(statement)]).map(|check| (number, check)));
        }
    }
    checks
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, lost};

    #[test]
    fn each_verified_step_earns_its_part() {
        check_points(
            &CHECK,
            5.0,
            "
# Implementation Plan: A
ResearchPack: none
## Step 1: Add the cache
Wrap `lookup`. Done when: a second call makes no request.
## Step 2: Expire prices
#<^^^^^^^^^^^^^^^^^^^^^^ warning: has no verification
Pass a lifetime.
",
        );
    }

    #[test]
    fn what_every_step_ends_with_under_one_label_may_be_its_check() {
        let table = "| # | Do | How I'll know |\n|-|-|-|\n| 1 | Serve `/teams` | An old bookmark opens the page |\n\
                     | 2 | Reword the `invite.rb` mail | The preview has the new subject |";
        let labels = "## Step 1: A\nAverage `mv`.\n*Pass:* within 30 mV of the supply.\n\
                      ## Step 2: B\nSet `low`.\n*Pass:* the scanner has the bit.";
        check_verdicts(&CHECK, "# Implementation Plan\nResearchPack: none\n", &[(Unsure, table), (Unsure, labels)]);
    }

    #[test]
    fn a_step_that_ends_as_its_siblings_do_may_have_a_check() {
        let steps = |ends: [&str; 3]| {
            let work = ["1. Add `zone` to `db.sql`", "2. Load it in `store.go`", "3. Use it in `send.go`"];
            work.iter().zip(ends).map(|(work, end)| format!("{work}{end}\n")).collect::<String>()
        };
        let after = |lead: &str| {
            let checks = ["psql lists the zone", "`go test ./store` passes", "Tokyo gets mail at dawn"];
            steps(checks.map(|check| format!("{lead}{check}")).each_ref().map(String::as_str))
        };
        let alike = steps([
            ". It's right when psql lists it.",
            ". It's right when a member has one.",
            ". It's right when Tokyo gets mail.",
        ]);
        let fences = steps(
            ["go test ./db", "curl :80/me", "hey -n 6 :80"]
                .map(|it| format!("\n   ```sh\n   {it}\n   ```"))
                .each_ref()
                .map(String::as_str),
        );
        check_verdicts(
            &CHECK,
            "# Implementation Plan\nResearchPack: none\n",
            &[
                (Met, &after("\n   good if: ")),
                (Met, &after("; good when: ")),
                (Unsure, &after(" → ")),
                (Unsure, &alike),
                (Unsure, &fences),
                (Unmet, &steps(["", " → `go test ./store` passes", ""])),
            ],
        );
    }

    #[test]
    fn a_comment_in_code_may_verify() {
        let step = "# Implementation Plan\nResearchPack: none\n## Step 1: Bump\n```sh\ngit diff # Verify only one line differs\n```\n";
        assert!(!lost(step, &CHECK));
    }

    #[test]
    fn a_check_has_a_result_to_observe_and_needs_no_label() {
        check_verdicts(
            &CHECK,
            "# Implementation Plan: Prices\nResearchPack: none\n## Step 1: Add the cache\nWrap `lookup` in `src/prices.ts`.\n",
            &[
                (Met, "Run the unit tests for the helper."),
                (Met, "**Test (Unit):**\n- A second lookup makes no request"),
                (Met, "`make prices` exits 0."),
                (Met, "## Checks\n- Step 1: a second lookup makes no request"),
                (Unsure, "You should see one query in the log."),
                (Unmet, "Verification: make sure that it works properly."),
            ],
        );
    }

    #[test]
    fn a_named_test_with_its_result_is_a_check() {
        let plan = "# Implementation Plan: Notes\nBased on: ResearchPack.md\n## Step 1: Store\nCall `insert` in `store.swift`. ";
        assert!(!crate::testing::lost(&format!("{plan}`testReopen` gets back the note that it saved.\n"), &CHECK));
    }

    #[test]
    fn the_list_whose_items_are_timed_is_the_steps() {
        let steps = "## Do, then check\n- [ ] Add `lru` to `pom.xml` (10 min)\n  - [ ] `mvn test` passes\n- [ ] Wrap `find` in `Prices.java` (30 min)\n  - [ ] `mvn test` passes\n";
        let exit = "## Emergency exit\n- [ ] Run `git revert cache`\n- [ ] Run `kubectl rollout undo catalog`\n";
        let plan = format!("# Implementation Plan: Cache\nBased on: ResearchPack.md\n{steps}{exit}");
        assert!(!crate::testing::lost(&plan, &CHECK));
    }

    #[test]
    fn a_sentence_that_says_when_a_step_works_may_verify_it() {
        let step =
            "## Step 1: Count\nAdd a tally to `shift.md`.\n\nSeen to work when the Friday note has both tallies.";
        check_verdicts(&CHECK, "# Implementation Plan: Prices\nResearchPack: none", &[(Unsure, step)]);
    }
}
