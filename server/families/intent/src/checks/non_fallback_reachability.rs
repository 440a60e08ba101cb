use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;

use crate::Context;
use crate::repair::rule_for_skill;
use crate::report::{Dimension, Tally};

check! {
    /// A skill that only a catch-all rule leads to.
    ///
    /// Nobody can ask for it on purpose. A skill that is the fallback's own action is not reported.
    /// Under `default`, neither is one that `skill_coverage` already reports.
    ///
    /// ```yaml bad
    /// intent_flags: {}
    /// rules: [{ name: rest, condition: {}, action: triage }]
    /// //- skills/triage/SKILL.md
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_bug: { keywords: [bug] } }
    /// rules:
    ///   - { name: bug, condition: { has_bug: T }, action: triage }
    ///   - { name: rest, condition: {}, action: triage }
    /// //- skills/triage/SKILL.md
    /// ```
    code: "intent/non_fallback_reachability",
    severity: Info,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, targets) = (context.mapping(), &context.targets);
    let uncovered = targets.uncovered(mapping);
    for (skill, facts) in targets.skills().iter().enumerate().filter(|_| targets.is_certain()) {
        let rules = targets.rules_for(skill);
        let is_fallback =
            mapping.fallback.as_ref().is_some_and(|fallback| targets.of(&fallback.action.text).skills.contains(&skill));
        if is_fallback || rules.iter().any(|&rule| !context.rule(rule).is_catch_all()) {
            continue;
        }
        let name = code(&facts.name);
        let (span, message) = match rules.first().map(|&rule| context.rule(rule)) {
            Some(rule) => (
                rule.action.span,
                format!("Only the catch-all {} leads to the skill {name}, so nobody can ask for it.", rule.label()),
            ),
            None if context.is_strict && uncovered.contains(&skill) => (
                mapping.rules_key(),
                format!("No rule with conditions leads to the skill {name}, so nobody can ask for it."),
            ),
            None => continue,
        };
        let path = context.mapping().path.clone();
        sink.report(span, message + " Add a rule with conditions for it.")
            .related_in(&facts.path, facts.name_span.unwrap_or_default(), "the skill")
            .data("skill", facts.name.as_str())
            .search_fixes(move |snapshot| rule_for_skill(snapshot, &path, skill));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    const SKILLS: &str = "//- skills/ship/SKILL.md\n//- skills/undo/SKILL.md\n";

    #[test]
    fn default_leaves_a_skill_without_any_rule_to_skill_coverage() {
        check(
            &CHECK,
            &format!(
                "intent_flags: {{}}\nrules:\n- {{ name: rest, action: ship }}\n#                       ^^^^ info: Only the catch-all\n{SKILLS}"
            ),
        );
    }

    #[test]
    fn strict_reports_it_too_unless_it_is_the_fallback() {
        check(
            &CHECK,
            &format!(
                "# kleene: profile=strict\nintent_flags: {{}}\nrules: []\n#<^^^ info: `undo`\nfallback_action: ship\n{SKILLS}"
            ),
        );
    }
}
