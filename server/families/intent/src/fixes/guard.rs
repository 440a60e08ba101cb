//! Every unsafe fix is made on a copy of the mapping before it is offered, to see what it breaks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::Unit;
use kleene_lint::fix::{Change, Demand, Fix, Safety};
use kleene_syntax::wording::{and, quoted};
use kleene_syntax::{Text, edit};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::model::RuleId;
use crate::model::targets::{SkillId, Targets};
use crate::model::triggers::{arrives, phrases};
use crate::proof::Budget;
use crate::proof::reach::{Reach, reach};
use crate::routing::Routing;

/// Each trial reads the whole mapping again. In bulk, the findings of one code get unsafe fixes up to this much reading.
const BYTES_IN_BULK: usize = 2 << 20;
/// For proving that the rules still win after one fix.
const STEPS: usize = 5_000_000;

/// Puts the fixes of a mapping's findings behind the guard.
pub(crate) fn guard_all(unit: &mut Unit, context: &Context<'_>) {
    let most_in_bulk = BYTES_IN_BULK.div_ceil(context.mapping().document.text().len().max(1));
    let path: Arc<PathBuf> = Arc::new(context.mapping().path.clone());
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for finding in &mut unit.findings {
        let Some(make) = finding.fixes.take() else { continue };
        let count = counts.entry(finding.check.code).or_default();
        *count += 1;
        let (path, is_past_bound) = (path.clone(), *count > most_in_bulk);
        finding.fixes = Some(Arc::new(move |snapshot, demand| {
            if demand == Demand::Safe || (demand == Demand::InBulk && is_past_bound) {
                return make(snapshot, Demand::Safe).into_iter().filter(|fix| fix.safety == Safety::Safe).collect();
            }
            guarded(snapshot, &path, make(snapshot, demand))
        }));
    }
}

/// The same fixes, of which those that break something say so.
pub(crate) fn guarded(snapshot: &Snapshot, mapping: &Path, fixes: Vec<Fix>) -> Vec<Fix> {
    match Context::new(snapshot, mapping).filter(|context| context.mapping().is_usable) {
        Some(context) => fixes.into_iter().filter_map(|fix| judge(&context, fix)).collect(),
        None => fixes,
    }
}

/// `None` for a fix after which the mapping cannot route at all.
fn judge(before: &Context<'_>, fix: Fix) -> Option<Fix> {
    let mapping = before.mapping();
    let edits = fix.changes.iter().find_map(|change| match change {
        Change::Edit { path, edits } if *path == mapping.path => Some(edits),
        _ => None,
    });
    let Some(edits) = edits.filter(|_| fix.safety == Safety::Unsafe) else { return Some(fix) };
    let text = Text::new(edit::apply(mapping.document.text(), edits));
    let after = Routing::with_text(before.snapshot, &mapping.path, text).filter(|it| it.mapping.is_usable)?;

    let broken = broken_requests(before, &after);
    let (dead, unsettled) = dead_rules(before, &after);
    let is_dead = |rules: &[RuleId]| format!("{} dead", after.labels(rules));
    let harm = match (broken.is_empty(), dead.is_empty()) {
        (false, false) => format!("Breaks {} and makes {}.", and(broken), is_dead(&dead)),
        (false, true) => format!("Breaks {}.", and(broken)),
        (true, false) => format!("Makes {}.", is_dead(&dead)),
        (true, true) if unsettled.is_empty() => return Some(fix.standing_alone()),
        (true, true) => format!("May make {}.", is_dead(&unsettled)),
    };
    Some(fix.standing_alone().harming(&harm))
}

/// The requests that are known to work, and would not.
fn broken_requests(before: &Context<'_>, after: &Routing) -> Vec<String> {
    let (old, targets) = (&*before.routing, Targets::new(before.snapshot, &after.mapping));
    let is_lost = |skill: SkillId, text: &str| {
        arrives(old, &before.targets, &old.router.route(text), skill)
            && !arrives(after, &targets, &after.router.route(text), skill)
    };
    let mut broken: Vec<String> = Vec::new();
    for (skill, facts) in targets.skills().iter().enumerate() {
        broken.extend(phrases(facts).filter(|phrase| is_lost(skill, &phrase.text)).map(|phrase| quoted(&phrase.text)));
    }
    for test in old.mapping.expectations().flatten() {
        let holds = |routing: &Routing| test.holds(routing, &routing.router.route(&test.request));
        if holds(old) && !holds(after) && !broken.contains(&quoted(&test.request)) {
            broken.push(quoted(&test.request));
        }
    }
    broken
}

/// Of the rules that won some request, and those that are new: which are proved to win none, and which are left open.
fn dead_rules(before: &Context<'_>, after: &Routing) -> (Vec<RuleId>, Vec<RuleId>) {
    let old = before.mapping();
    let mut namesakes: FxHashMap<&str, Vec<RuleId>> = FxHashMap::default();
    old.rules.iter().enumerate().rev().for_each(|(id, rule)| namesakes.entry(&rule.name.text).or_default().push(id));
    let budget = Budget::new(before.snapshot, STEPS);
    let (mut dead, mut unsettled) = (Vec::new(), Vec::new());
    for (id, rule) in after.mapping.rules.iter().enumerate() {
        let needs_proof = match namesakes.get_mut(rule.name.text.as_str()).and_then(Vec::pop) {
            Some(same) => before.survey.witness(same).is_some_and(|text| !after.router.route(text).top.contains(&id)),
            None => {
                after.mapping.rules.len() > old.rules.len() && !old.names_in_malformed_rules.contains(&rule.name.text)
            }
        };
        match needs_proof.then(|| reach(after, id, &budget)) {
            Some(Reach::Never) => dead.push(id),
            Some(Reach::Open) => unsettled.push(id),
            _ => {}
        }
    }
    (dead, unsettled)
}

#[cfg(test)]
mod tests {
    use kleene_lint::fix::{Demand, Fix};

    use crate::checks::{priority_conflict, undeclared_flag};
    use crate::testing::{Fixture, fix_titles};

    fn at_cursor(code: &str, files: &str) -> Vec<Fix> {
        let fixture = Fixture::new(files);
        let found = fixture.all_diagnostics().into_iter().find(|found| found.code() == code).unwrap();
        found.fixes_for(&fixture.snapshot(), Demand::AtCursor)
    }

    #[test]
    fn a_fix_that_breaks_a_phrase_or_a_test_says_so_and_comes_last() {
        let files = r#"
# expect: "ship undo" -> rollback
intent_flags: { has_ship: { keywords: [ship] }, has_undo: { keywords: [undo] } }
rules:
  - { name: ship, condition: { has_shpi: T, has_undo: T }, action: release }
  - { name: undo, condition: { has_undo: T }, action: rollback, priority: 1 }
//- skills/release/SKILL.md
//- skills/rollback/SKILL.md
---
description: Use for "undo the shipment".
---
"#;
        let fixes = at_cursor(undeclared_flag::CHECK.code, files);
        let last = fixes.last().unwrap();
        assert_eq!(last.title, r#"Breaks "undo the shipment" and "ship undo". Change to `has_ship`"#);
        assert!(fixes.iter().all(|fix| !fix.is_preferred) && !fixes[0].is_harmful);
    }

    #[test]
    fn fixes_that_all_make_a_rule_dead_are_offered_only_at_the_cursor() {
        let rules =
            "- { name: x, condition: { a: T }, action: go }\n- { name: y, condition: { a: T }, action: stop }\n";
        let files = format!("intent_flags: {{ a: {{ keywords: [a] }} }}\nrules:\n{rules}");
        assert_eq!(fix_titles(&priority_conflict::CHECK, &files), [""; 0]);
        let fixes = at_cursor(priority_conflict::CHECK.code, &files);
        assert_eq!(fixes[0].title, "Makes `y` dead. Give `x` priority 1: \"a\" goes to `go`");
    }
}
