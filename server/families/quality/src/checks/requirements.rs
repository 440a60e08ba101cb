use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::Span;
use kleene_syntax::pattern;
use kleene_syntax::wording::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::outline::{Outline, Statement};
use crate::model::pairing::Research;
use crate::model::plan::Plan;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MINOR, Outcome};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// Something that the pack asks for is in no step.
    ///
    /// The plan can be carried out in full and still leave that need unmet.
    ///
    /// What the user wanted cannot be settled from the files. The pack's goal and each item of its checklist earn their
    /// part if a third of their particular words are in the plan, and are unsure with fewer. A list that shares nothing
    /// with the rest of the pack is housekeeping, and asks nothing of the plan.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`.
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Checklist
    /// - Export hit counters to monitoring.
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ## Step 1: Add the cache
    /// Wrap `lookup` in `src/prices.ts`, and export its hit counters to monitoring.
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Checklist
    /// - Export hit counters to monitoring.
    /// ```
    code: "quality/requirements",
    severity: Info,
    reads: Plan,
    traits: Traits::new(&[
        Criterion::new(Rubric::Plan, Category::Alignment, 5, "Requirements addressed").evidence_only(),
    ]),
}

const MOST_NAMED: usize = 3;

fn run(plan: &Plan<'_>) -> Assessment {
    let (path, pack) = match plan.research {
        Research::Pack(path, pack) => (path, pack),
        Research::Waived => return Assessment::met("The plan says that it has no pack"),
        Research::Missing(_) => return Assessment::moot("No research pack is found"),
    };
    let Some(first) = plan.steps.all.iter().find(|step| step.substance(1).is_possible()) else {
        return Assessment::moot("No step says what to do");
    };
    let wanted = wanted_by(pack);
    if wanted.is_empty() {
        return Assessment::met("The pack states no goal or checklist");
    }
    let done: FxHashSet<&str> = plan.work().flat_map(|it| it.wording.stems()).collect();
    let judge = |Requirement { text, span, stems }: &Requirement<'_>| match stems.intersection(&done).count() {
        0 => {
            let fault = format!("No step seems to cover the pack's {}", quoted(text));
            let related = Some((path.clone(), *span, "what the pack asks for"));
            Outcome::Unmet(Defect { related, ..Defect::new(MINOR, first.span(), fault, "Add one that does") })
        }
        found if 3 * found < stems.len() => {
            Outcome::Unsure(Doubt::new(first.span(), format!("start work that covers the pack's {}", quoted(text))))
        }
        _ => Outcome::Met,
    };
    let mut assessment =
        Assessment::each("points of the pack's goal and checklist are among the steps", wanted.iter().map(judge));
    assessment.defects.truncate(MOST_NAMED);
    assessment.doubts = assessment
        .doubts
        .into_iter()
        .reduce(|one, other| Doubt { share: one.share + other.share, ..one })
        .into_iter()
        .collect();
    assessment
}

struct Requirement<'a> {
    text: &'a str,
    span: Span,
    stems: FxHashSet<&'a str>,
}

fn wanted_by(pack: &Outline) -> Vec<Requirement<'_>> {
    let mut uses: FxHashMap<&str, FxHashSet<usize>> = FxHashMap::default();
    for statement in &pack.statements {
        statement.wording.stems().for_each(|stem| _ = uses.entry(stem).or_default().insert(statement.block));
    }
    let is_on_the_subject = |it: &Requirement<'_>| it.stems.iter().any(|stem| uses[stem].len() > 1);
    let is_goal = |it: &&Statement| {
        pack.names_of(it).iter().any(|name| pattern!("^(research )?(goal|objective|purpose)$").is_match(name))
    };
    let goal = pack.statements.iter().filter(is_goal).find_map(|it| Requirement::of(std::slice::from_ref(it)));
    let lists = pack.sections(Topic::Checklist).into_iter().filter(|list| {
        !list.statements().first().is_some_and(|it| it.topics.has_any(&[Topic::Setup, Topic::Rollback, Topic::Check]))
    });
    let mut lists: Vec<Vec<Requirement<'_>>> = lists
        .map(|list| {
            list.items()
                .into_iter()
                .filter_map(|item| Requirement::of(pack.statements_in(pack.block_at(item.span().start()))))
                .collect()
        })
        .collect();
    let is_work =
        |list: &Vec<Requirement<'_>>| 2 * list.iter().filter(|it| is_on_the_subject(it)).count() >= list.len();
    if lists.iter().any(is_work) || pack.statements.iter().any(|it| it.is_prose() && !it.is_under(Topic::Checklist)) {
        lists.retain(is_work);
    }
    goal.into_iter().chain(lists.into_iter().flatten()).collect()
}

impl<'a> Requirement<'a> {
    fn of(statements: &'a [Statement]) -> Option<Requirement<'a>> {
        let first = statements.iter().find(|it| it.is_prose() && it.wording.substance(1).is_possible())?;
        Some(Requirement { text: &first.text, span: first.span, stems: first.wording.stems().collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn each_point_of_the_checklist_earns_its_part() {
        check_points(
            &CHECK,
            2.5,
            "
# Implementation Plan: A
Based on: ResearchPack.md
## Step 1: Add the cache
#<^^^^^^^^^^^^^^^^^^^^^^ info: Export hit counters
Wrap the price lookup.
//- ResearchPack.md
# ResearchPack: A
## Checklist
- Cache the price lookup.
- Export hit counters.
",
        );
    }

    #[test]
    fn housekeeping_is_no_requirement() {
        let pack = "# ResearchPack: A\nPrices are slow to look up.\n## Checklist\n- Cache the price lookup.\n\
                    ## Next steps\n1. Email Noor\n2. Archive the epic\n";
        let plan =
            "# Implementation Plan: A\nBased on: ResearchPack.md\n## Step 1: Add the cache\nWrap the price lookup.\n";
        check_points(&CHECK, 5.0, &format!("{plan}//- ResearchPack.md\n{pack}"));
    }
}
