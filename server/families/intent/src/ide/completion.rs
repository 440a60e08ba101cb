//! Completion in a mapping.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::root::name_of;
use kleene_syntax::pattern;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashSet;

use super::navigation::{Scope, rules};
use crate::expectations::SPECIAL_TARGETS;
use crate::model::FLAGS_KEY;

const CONDITIONS: &str = "rules|intent_rules.condition|conditions";
const SHAPE: &[(&str, &str)] = &[
    ("", "intent_flags: rules: fallback: actions:"),
    ("intent_flags.*", "keywords: negative_keywords: description:"),
    ("rules|intent_rules", "name: conditions: action: priority: params: description:"),
    ("fallback", "action: params:"),
    ("actions.*", "type: skill: invoke_skill: description:"),
    ("actions.*.type", "invoke_skill"),
];
const TRUTHS: [(&str, &str); 3] = [
    ("T", "One of its keywords is in the request"),
    ("F", "One of its negative keywords is"),
    ("U", "Whatever the request says"),
];

pub(crate) fn complete(completer: &mut Completer<'_>) {
    let Some(document) = completer.snapshot.yaml(completer.path) else { return };
    let root = document.root();
    completer.table(SHAPE);
    if completer.takes_key(CONDITIONS) {
        for flag in root.get(FLAGS_KEY).into_iter().flat_map(Node::entries) {
            let keywords: Vec<&str> =
                flag.value.get("keywords").into_iter().flat_map(Node::items).filter_map(Node::text).collect();
            completer.key(flag.name(), CompletionKind::Symbol(NameKind::Flag), &keywords.join(", "));
        }
    }
    if completer.takes_value(&format!("{CONDITIONS}.*")) {
        TRUTHS.iter().for_each(|(truth, meaning)| _ = completer.value(truth, CompletionKind::Value, meaning));
    }
    let is_test = pattern!(r"# *expect:.*(->|→) *$").is_match(completer.lead());
    let is_action = is_test
        || ["rules|intent_rules|fallback.action", "fallback|fallback_action"]
            .iter()
            .any(|it| completer.takes_value(it));
    if !is_action && !completer.takes_value("**.skill|invoke_skill") {
        return;
    }
    let scope = Scope::new(completer.snapshot, completer.path, root);
    // A test may expect any action, but a rule needs one that the workflow carries out.
    let is_wanted = |name: &str| is_test || !is_action || scope.targets.is_dispatched(name);
    for skill in scope.targets.skills().iter().filter(|skill| is_wanted(&skill.name)) {
        completer.value(
            &skill.name,
            CompletionKind::Symbol(NameKind::Skill),
            &name_of(completer.snapshot, &skill.path),
        );
    }
    let table = root.get("actions").into_iter().flat_map(Node::entries).map(|entry| (entry.name(), "In `actions`"));
    let nodes = scope.targets.workflow.names().map(|name| (name, "A node of the workflow"));
    let built_ins =
        scope.targets.built_ins.iter().filter(|name| !name.ends_with('*')).map(|name| (&**name, "Built in"));
    let branches = scope.targets.workflow.dispatch.actions().map(|name| (name, "A branch of the workflow"));
    let mut offered: FxHashSet<&str> = scope.targets.skills().iter().map(|skill| skill.name.as_str()).collect();
    let actions = table.chain(nodes).chain(built_ins).chain(branches);
    for (name, detail) in actions.filter(|(name, _)| is_action && is_wanted(name) && offered.insert(name)) {
        completer.value(name, CompletionKind::Symbol(NameKind::Action), detail);
    }
    if is_test {
        rules(root)
            .filter_map(|rule| rule.get("name")?.filled_text())
            .for_each(|it| _ = completer.value(it, CompletionKind::Symbol(NameKind::Rule), ""));
        SPECIAL_TARGETS.iter().for_each(|target| _ = completer.value(target, CompletionKind::Value, ""));
    }
}
