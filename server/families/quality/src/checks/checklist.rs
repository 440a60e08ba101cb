use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::english::{Class, Sense, class_of, sense_of};
use kleene_syntax::labelled::LineKind;
use kleene_syntax::words::words;

use crate::model::outline::{Statement, weighed};
use crate::model::pack::Pack;
use crate::model::shapes::{has_sense, installs, is_inflected, may_be_an_order, orders_in};
use crate::model::topic::Topic;
use crate::model::verdict::{Evidence, Verdict};
use crate::scoring::assessment::{Assessment, MAJOR, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack does not say what to do with its findings.
    ///
    /// Whoever plans from it has to work out the next steps again.
    ///
    /// It takes two particular things to do, with check boxes or in a passage on what comes next. Orders in any other
    /// list, or a sentence that tells the work to be done, are unsure.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Next steps
    /// - Put the cache before the price lookup.
    /// - Log the hit rate.
    /// ```
    code: "quality/checklist",
    severity: Warning,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Actionability, 5, "Implementation checklist"),
        Criterion::new(Rubric::Philosophy, Category::ActionableInsights, 15, "Implementation checklist"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Checklist,
    severity: MAJOR,
    fault: "There is no implementation checklist",
    remedy: "List the concrete next steps",
    may: "start a list of what to do",
    heading: "Implementation Checklist",
    skeleton: "- [ ] [first thing to do]\n- [ ] [next thing to do]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    let outline = pack.outline;
    let is_listed = |it: &Statement| {
        outline.holder_of(it).has_a_box() || (it.is_under(Topic::Checklist) && !it.is_under(Topic::Setup))
    };
    let listed: Vec<&Statement> = outline.statements.iter().filter(|it| !it.is_code() && is_listed(it)).collect();
    // A list is weighed as a whole, and so is a paragraph.
    let passage_of = |it: &Statement| match outline.holder_of(it) {
        item if item.is_item() => item.ancestors().find(|above| !above.is_item()).map_or(0, |list| list.index),
        paragraph => paragraph.index,
    };
    let unclaimed: Vec<&Statement> =
        outline.statements.iter().filter(|it| it.is_prose() && pack.is_unclaimed(it)).collect();
    let is_a_task = |it: &&Statement| {
        let is_numbered = it.kind == LineKind::Item && outline.holder_of(it).is_numbered();
        (is_numbered || orders_in(&it.text) > 0 || tells_of_work(&it.text)) && !it.commands().any(installs)
    };
    let guesses = unclaimed.chunk_by(|a, b| passage_of(a) == passage_of(b));
    let guesses = guesses.map(|passage| {
        let tasks: Vec<&Statement> = passage.iter().copied().filter(is_a_task).collect();
        // Not every order can be told by its form, but a list is mostly of one kind.
        let may_be_orders = passage.iter().all(|it| it.label.is_empty() && may_be_an_order(&it.text));
        if passage[0].kind == LineKind::Item && (tasks.len() > 1 || may_be_orders) { passage.to_vec() } else { tasks }
    });
    // Orders early in a pack set the library up. What to do next comes last.
    let guess = guesses.rev().map(|tasks| as_tasks(&tasks).at_most(Verdict::Unsure));
    Assessment::by_best(outline, &WANTED, [as_tasks(&listed)].into_iter().chain(guess))
}

/// Whether someone is to do something: "we should cache it", "I'll ask", "we also need to cache it".
fn tells_of_work(sentence: &str) -> bool {
    /// In words after the person.
    const REACH: usize = 4;
    let sentence = sentence.to_lowercase();
    let all: Vec<&str> = words(&sentence).collect();
    let is_modal = |word: &&str| class_of(word) == Class::Modal && sense_of(word) != Some(Sense::Ability);
    // Neither verb of "need to cache" has an ending, unlike those of "moved to caching".
    let has_infinitive = |three: &[&str]| {
        class_of(three[1]) == Class::Preposition
            && class_of(three[2]) == Class::Content
            && !is_inflected(three[0])
            && !is_inflected(three[2])
    };
    let is_contracted =
        |piece: &str| piece.split_once(['\'', '’']).is_some_and(|(who, _)| has_sense(who, Sense::Speaker));
    let acts = |at: usize| {
        let next = &all[at + 1..all.len().min(at + 1 + REACH)];
        next.iter().take(2).any(is_modal) || next.windows(3).any(has_infinitive)
    };
    sentence.split(' ').any(is_contracted) || (0..all.len()).any(|at| class_of(all[at]) == Class::Person && acts(at))
}

fn as_tasks(statements: &[&Statement]) -> Evidence {
    let tasks = statements
        .iter()
        .filter(|it| it.wording.substance(1).is_possible() && !(it.is_heading() && it.text.split(' ').count() < 4));
    let found: usize = tasks.map(|it| orders_in(&it.text).max(1)).sum();
    weighed(3, statements.iter().copied()).at_most(if found < 2 { Verdict::Unmet } else { Verdict::Met })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts};

    #[test]
    fn one_item_is_no_checklist() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
## Next steps
#<^^^^^^^^^^^ warning: no implementation checklist
- Log the hit rate.
",
        );
    }

    #[test]
    fn it_is_worth_more_in_philosophy_research() {
        check_points(
            &CHECK,
            15.0,
            "
# ResearchPack: A
<!-- kleene: type=philosophy -->
## Next steps
- Log the hit rate.
- Cap the entries.
",
        );
    }

    #[test]
    fn things_to_do_are_particular() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n",
            &[
                (Met, "- [ ] Log the hit rate\n- [ ] Cap the entries"),
                (Unsure, "The work is to add the cache, wrap the lookup, and log the hit rate."),
                (Unsure, "## To build\n- Normalise numbers before sending\n- Limit sends per hour"),
                (Unmet, "## Checklist\n- Do the work\n- Check the work"),
            ],
        );
    }
}
