use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::relative;
use kleene_project::root::name_of;
use kleene_syntax::wording::{and, code, quoted};
use serde::Serialize;

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::targets::SkillId;
use crate::model::triggers::{Miss, home_rules, misses};
use crate::repair::{Aim, mend};
use crate::report::{Dimension, Tally};

check! {
    /// A phrase that a skill's description quotes as its trigger, but that the mapping sends elsewhere.
    ///
    /// The description promises users that these words reach the skill. Through the mapping they tie,
    /// fall back, reach a catch-all or go to another action. The finding is in the SKILL.md, on the first
    /// such phrase; the hover on each phrase gives its route. Placeholders such as "[topic]" are left alone,
    /// and so is what follows "not for".
    ///
    /// The fix edits the mapping, never the description. A phrase that two skills quote is left to you.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// //- skills/release/SKILL.md
    /// ---
    /// description: Use when asked to "ship it" or "cut a release".
    /// ---
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship, release] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// //- skills/release/SKILL.md
    /// ---
    /// description: Use when asked to "ship it" or "cut a release".
    /// ---
    /// ```
    code: "intent/trigger_misroute",
    severity: Warning,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

/// The detail of a finding: which skill, and its phrases that miss.
#[derive(Serialize)]
pub(crate) struct Missed {
    #[serde(skip)]
    pub(crate) skill: SkillId,
    phrases: Vec<String>,
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, targets) = (context.mapping(), &context.targets);
    // `skill_coverage` speaks for a skill without rules, and nobody for one whose routes are unknown.
    let Some(plugin) = targets.plugin.as_ref().filter(|_| targets.is_certain()) else { return };
    for (skill, facts) in targets.skills().iter().enumerate().filter(|(skill, _)| !targets.rules_for(*skill).is_empty())
    {
        let missed = misses(&context.routing, targets, skill);
        let [Miss { phrase: first, route, .. }, others @ ..] = &missed[..] else { continue };
        let also = match others.is_empty() {
            true => String::new(),
            false => format!(" Also missed: {}.", and(others.iter().map(|miss| quoted(&miss.phrase.text)))),
        };
        let message = format!(
            "The trigger {} misses {}: in {} it {}.{also} {}",
            quoted(&first.text),
            code(&facts.name),
            relative(&mapping.path, &plugin.root),
            context.routing.fate(route),
            advice(context, skill, &missed),
        );
        let taker = route.top.first().map_or(mapping.rules_key(), |&rule| context.rule(rule).name.span);
        let phrases = missed.iter().map(|miss| miss.phrase.text.clone()).collect();
        let (path, goals) = (mapping.path.clone(), own_goals(&missed, skill));
        sink.report_in(&facts.path, first.span, message)
            .related_in(&mapping.path, taker, "where it goes")
            .data("skill", facts.name.as_str())
            .detail(Witness::new(&first.text))
            .detail(Rules::new(mapping.names(&route.top)))
            .detail(Missed { skill, phrases })
            .search_fixes(move |snapshot| mend(snapshot, &path, &goals).map(Fix::preferred));
    }
}

fn advice(context: &Context<'_>, skill: SkillId, missed: &[Miss<'_>]) -> String {
    let claim = |miss: &Miss<'_>| {
        let rival = name_of(context.snapshot, &context.targets.skills()[miss.rival?].path);
        Some(format!("{} is claimed by {rival} too", quoted(&miss.phrase.text)))
    };
    let claims: Vec<String> = missed.iter().filter_map(claim).collect();
    if !claims.is_empty() {
        return format!("{}. A request can go to one skill only, so take it out of one description.", and(claims));
    }
    let home = home_rules(&context.routing, &context.targets, skill);
    let action = home.first().map(|&rule| &context.rule(rule).action.text);
    match action.filter(|action| context.targets.lacks_branch(context.mapping(), action)) {
        Some(action) => format!("Give {} a branch in the workflow, then add or narrow keywords.", code(action)),
        None => "Add or narrow keywords there, or reword the description.".to_owned(),
    }
}

/// Without the phrases that another skill claims too, where the choice is the author's.
pub(crate) fn own_goals(missed: &[Miss<'_>], skill: SkillId) -> Vec<(String, Aim)> {
    let own = missed.iter().filter(|miss| miss.rival.is_none());
    own.map(|miss| (miss.phrase.text.clone(), Aim::Skill(skill))).collect()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_all};

    #[test]
    fn one_finding_for_each_skill_on_its_first_lost_phrase() {
        check(
            &CHECK,
            r#"
intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
rules:
  - { name: ship, condition: { has_ship: T }, action: release }
  - { name: undo, condition: { has_undo: T }, action: rollback }
fallback_action: show_menu
//- skills/release/SKILL.md
---
description: >
  Use for "ship it", "publish [version]",
  "cut a release," or “undo the freeze”.
#  ^^^^^^^^^^^^^ warning: it falls back to `show_menu`. Also missed: "undo the freeze".
---
//- skills/rollback/SKILL.md
---
description: Use for "undo shipping".
#                     ^^^^^^^^^^^^^ warning: ties between `ship` and `undo`
---
//- skills/uncovered/SKILL.md
---
description: Use for "anything".
---
"#,
        );
    }

    #[test]
    fn a_directive_above_a_block_scalar_covers_all_of_it() {
        check_all(
            r#"
intent_flags: { has_ship: { keywords: [ship] } }
rules: [{ name: ship, condition: { has_ship: T }, action: release }]
fallback_action: show_menu
//- skills/release/SKILL.md
---
name: release
# kleene: ignore[intent/trigger_misroute]
description: >
  Use for
  "cut a release".
---
"#,
        );
    }
}
