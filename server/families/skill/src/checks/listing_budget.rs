use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_project::paths::relative;
use kleene_project::root::root_of;
use kleene_syntax::wording::code;

use crate::model::listing::{Overflow, ROOM, overflows};
use crate::model::skill::Skill;

check! {
    /// More skills in one project or plugin than Claude Code has room to describe to its model.
    ///
    /// Its list of skills has about 23,600 characters left beside its own. Past those it sends only the names, so the
    /// model has nothing to pick those skills by. The user's other skills and plugins take from the same room. The one
    /// finding is on the first skill that does not fit. A skill with `disable-model-invocation: true` takes no room,
    /// and a project that sets the budget in `.claude/settings.json` is not judged.
    ///
    /// Bad: 60 skills in `.claude/skills`, each with a description of 800 characters.
    ///
    /// Good: the same skills with descriptions of 300 characters.
    code: "skill/listing_budget",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    for (finder, overflow) in overflows(skill).filter(|(_, overflow)| overflow.left_out[0] == skill.path) {
        let (Overflow { skills, length, .. }, undescribed) = (&*overflow, overflow.left_out.len());
        let message = format!(
            "The {skills} skills in {} take {length} characters to list, and Claude Code has room for about {ROOM}. Its model gets no description for {undescribed} of them, such as this one. Shorten the descriptions, or set `disable-model-invocation: true` in skills that only a user starts.",
            code(relative(&finder.folder, &root_of(skill.snapshot, skill.path))),
        );
        sink.report(skill.any_token(), message)
            .data("hosts", vec![Host::ClaudeCode.facts().id])
            .data("length", *length);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    fn skills(mark: &str) -> String {
        let skill = |index: usize| {
            let mark = if index == 28 { mark } else { "" };
            format!(
                "//- .claude/skills/k{index:03}/SKILL.md\n---\nname: a\n{mark}description: {}\n---\n",
                "x".repeat(810)
            )
        };
        (0..60).map(skill).collect()
    }

    #[test]
    fn one_finding_counts_those_that_do_not_fit() {
        check(&CHECK, &skills("#     ^ error: no description for 32 of them\n"));
    }

    #[test]
    fn a_project_may_set_its_own_budget() {
        check(&CHECK, &(skills("") + "//- .claude/settings.json\n{\"skillListingBudgetFraction\": 0.1}\n"));
    }
}
