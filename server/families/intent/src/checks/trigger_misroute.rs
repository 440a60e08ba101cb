use kleene_lint::{Sink, check};
use kleene_project::paths::relative;
use kleene_project::plugin::Phrase;
use kleene_syntax::wording::{and, code, quoted};

use crate::Context;
use crate::details::{Rules, Witness};
use crate::model::targets::SkillId;
use crate::report::{Dimension, Tally};
use crate::routing::{Decision, Route};

check! {
    /// A phrase that a skill's description quotes as its trigger, but that the mapping sends elsewhere.
    ///
    /// The description promises users that these words reach the skill. Through the mapping they tie,
    /// fall back, reach a catch-all or go to another action. The finding is in the SKILL.md, on the first
    /// such phrase; the hover on each phrase gives its route. Placeholders such as "[topic]" are left alone.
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

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (routing, mapping, targets) = (&context.routing, context.mapping(), &context.targets);
    let Some(plugin) = &targets.plugin else { return };
    let mapping_name = relative(&mapping.path, &plugin.root);
    for (skill, facts) in targets.skills().iter().enumerate() {
        // `skill_coverage` speaks for a skill without rules, and nobody for one whose routes are unknown.
        if !targets.is_certain() || targets.rules_for(skill).is_empty() {
            continue;
        }
        let routes = facts.phrases.iter().map(|phrase| (phrase, routing.router.route(&phrase.text)));
        let mut missed: Vec<(&Phrase, Route)> = Vec::new();
        for (phrase, route) in routes.filter(|(_, route)| !arrives(context, route, skill)) {
            if missed.iter().all(|(known, _)| known.text != phrase.text) {
                missed.push((phrase, route));
            }
        }
        let [(first, route), others @ ..] = &missed[..] else { continue };
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" Also missed: {}.", and(others.iter().map(|(phrase, _)| quoted(&phrase.text))))
        };
        let message = format!(
            "The trigger {} misses {}: in {} it {}.{also} Add or narrow keywords there, or reword the description.",
            quoted(&first.text),
            code(&facts.name),
            mapping_name,
            routing.fate(route),
        );
        sink.report_in(&facts.path, first.span, message)
            .related_in(
                &mapping.path,
                route.top.first().map_or(mapping.rules_key(), |&rule| context.rule(rule).name.span),
                "where it goes",
            )
            .data("skill", facts.name.as_str())
            .detail(Witness::new(&first.text))
            .detail(Rules::new(mapping.names(&route.top)))
            .data("phrases", missed.iter().map(|(phrase, _)| phrase.text.as_str()).collect::<Vec<_>>());
    }
}

fn arrives(context: &Context<'_>, route: &Route, skill: SkillId) -> bool {
    let Decision::Routed(outcome) = route.decision else { return false };
    let covers = context.targets.of(&context.mapping().outcomes[outcome].action).skills.contains(&skill);
    covers && !context.rule(route.top[0]).is_catch_all()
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
