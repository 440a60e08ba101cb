use kleene_db::Snapshot;
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Sink, check};
use kleene_project::plugin::SKILL_FILE;
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::quoted_if_needed;

use crate::Context;
use crate::model::targets::{DELEGATE, TargetKind, Targets};
use crate::model::{Mapping, Token};
use crate::report::{Dimension, Tally};

check! {
    /// An action that names nothing.
    ///
    /// The request is routed, and then fails. An action must be a key of `actions:`, a skill's name or
    /// folder, a node or a branch of the `workflow.yaml` beside the mapping, `delegate_` and a skill's
    /// full name, or a built-in. The setting `intent.builtin_actions` adds built-ins.
    ///
    /// ```yaml bad
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: relase }]
    /// //- skills/release/SKILL.md
    /// ```
    ///
    /// ```yaml good
    /// intent_flags: { has_ship: { keywords: [ship] } }
    /// rules: [{ name: ship, condition: { has_ship: T }, action: release }]
    /// //- skills/release/SKILL.md
    /// ```
    code: "intent/action_target",
    severity: Error,
    reads: Context,
    traits: Tally::under(Dimension::Coverage),
}

fn run(context: &Context<'_>, sink: &mut Sink<'_>) {
    let (mapping, targets) = (context.mapping(), &context.targets);
    if !targets.is_certain() {
        return;
    }
    let of_rules = mapping.rules.iter().map(|rule| (&rule.action, Some(rule)));
    for (action, rule) in of_rules.chain(mapping.fallback.iter().map(|fallback| (&fallback.action, None))) {
        if targets.of(&action.text).kind != TargetKind::Missing || sink.only_counts() {
            continue;
        }
        let owner = rule.map_or("The fallback".to_owned(), |rule| format!("Rule {}", rule.label()));
        let message = format!(
            "{owner} routes to {}, which is no skill, workflow node, built-in or entry of `actions:`, so its requests fail.",
            code(&action.text)
        );
        let remedy = Remedy::for_action(mapping, targets, &action.text);
        report(context, sink, action, message, remedy, rule.map(|rule| &*rule.name.text));
    }
    for (entry, skill) in mapping.table.iter().flat_map(|entry| entry.skills.iter().map(move |skill| (entry, skill))) {
        // A name with a variable in it is filled in at run time.
        if targets.skill_named(&skill.text).is_some() || skill.text.contains(['$', '{']) {
            continue;
        }
        let (prefix, name) = skill.text.split_at(skill.text.rfind(':').map_or(0, |colon| colon + 1));
        let message = format!(
            "Action {} invokes {}, which is no skill of this plugin, so its requests fail.",
            code(&entry.name.text),
            code(&skill.text)
        );
        let suggestion = targets.nearest_skill(name).map(|near| format!("{prefix}{near}"));
        report(
            context,
            sink,
            skill,
            message,
            Remedy { suggestion, undispatched: None, new_skill: Some(name.to_owned()) },
            None,
        );
    }
}

struct Remedy {
    suggestion: Option<String>,
    /// What was probably meant, if the workflow has no branch for it.
    undispatched: Option<String>,
    /// The skill that would make the name work. `None` if the workflow would still lack a branch for it.
    new_skill: Option<String>,
}

impl Remedy {
    fn for_action(mapping: &Mapping, targets: &Targets, action: &str) -> Remedy {
        let nearest = targets.nearest_action(mapping, action);
        let suggestion = nearest.and_then(|near| match targets.is_dispatched(near) {
            true => Some(near),
            false => targets.action_for(targets.skill_named(near)?),
        });
        let skill = action.strip_prefix(DELEGATE).unwrap_or(action);
        Remedy {
            suggestion: suggestion.map(str::to_owned),
            undispatched: nearest.filter(|_| suggestion.is_none()).map(str::to_owned),
            new_skill: targets.is_dispatched(action).then(|| skill.to_owned()),
        }
    }

    fn advice(&self) -> String {
        match (&self.suggestion, &self.undispatched, &self.new_skill) {
            (Some(name), ..) => did_you_mean(Some(name)),
            (None, Some(name), _) => format!(" Add a branch that leads to {}.", code(name)),
            (None, None, Some(_)) => " Correct the name, or create the skill.".to_owned(),
            (None, None, None) => " Give it a node and a branch in the workflow.".to_owned(),
        }
    }
}

fn report(
    context: &Context<'_>,
    sink: &mut Sink<'_>,
    token: &Token,
    message: String,
    remedy: Remedy,
    rule: Option<&str>,
) {
    let finding = sink
        .report(token.span, message + &remedy.advice())
        .data("action", token.text.as_str())
        .data("rule", rule)
        .data("suggestion", remedy.suggestion.clone());
    let (routing, targets, token) = (context.routing.clone(), context.targets.clone(), token.clone());
    finding.fixes(move |snapshot| {
        let rename = remedy.suggestion.as_ref().and_then(|name| rename(&routing.mapping, &token, name));
        rename.into_iter().chain(remedy.new_skill.as_ref().and_then(|name| create_skill(snapshot, &targets, name)))
    });
}

fn rename(mapping: &Mapping, token: &Token, name: &str) -> Option<Fix> {
    let node = mapping.document.scalar_at(token.span)?;
    Some(mapping.fix(format!("Change to {}", code(name)), [replace_text(node, name)]).preferred())
}

fn create_skill(snapshot: &Snapshot, targets: &Targets, name: &str) -> Option<Fix> {
    let is_folder_name =
        (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    let path = targets.plugin.as_ref().filter(|_| is_folder_name)?.root.join("skills").join(name).join(SKILL_FILE);
    // The description is the author's to write.
    let text = format!("---\nname: {}\ndescription: \"\"\n---\n", quoted_if_needed(name));
    snapshot
        .kind(&path)
        .is_none()
        .then(|| Fix::new(format!("Create the skill {}", code(name))).change(Change::Create { path, text }))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, fix_titles};

    #[test]
    fn rules_the_fallback_and_the_table_are_covered() {
        check(
            &CHECK,
            r#"
intent_flags: {}
rules:
  - { name: a, action: kit-shp }
#                      ^^^^^^^ error: Did you mean `kit-ship`?
  - { name: b, action: delegate_ship }
#                      ^^^^^^^^^^^^^ error: Did you mean `kit-ship`?
  - { name: c, action: show_skill_help_ship }
  - { name: d, action: ask_user }
fallback: { action: ../elsewhere }
#                   ^^^^^^^^^^^^ error: The fallback routes to
actions:
  go: { type: invoke_skill, skill: "kit:kit-sip" }
#                                  ^^^^^^^^^^^^^ error: Did you mean `kit:kit-ship`?
  any: { invoke_skill: "${chosen}" }
//- .kleene.yaml
intent: { builtin_actions: [ask_*] }
//- skills/kit-ship/SKILL.md
"#,
        );
    }

    #[test]
    fn a_branch_is_a_target_and_no_fix_leads_past_the_branches() {
        let files = r#"
intent_flags: {}
rules:
  - { name: a, action: publish }
  - { name: b, action: kit-shp }
#                      ^^^^^^^ error: Did you mean `publish`?
  - { name: c, action: delegate_undo }
#                      ^^^^^^^^^^^^^ error: Add a branch that leads to `kit-undo`
//- workflow.yaml
nodes:
  route: { if: matched_action == 'publish', then: go, else: stop }
  go: { skill: kit-ship }
//- skills/kit-ship/SKILL.md
//- skills/kit-undo/SKILL.md
"#;
        check(&CHECK, files);
        assert_eq!(fix_titles(&CHECK, files), ["Change to `publish`"]);
    }

    #[test]
    fn fixes_rename_the_action_or_create_the_skill() {
        let files = |action: &str| {
            format!("intent_flags: {{}}\nrules: []\nfallback_action: {action} # why\n//- skills/ship/SKILL.md\n")
        };
        check_fix(&CHECK, "Change to `ship`", &files("'shpi'"), &files("'ship'"));
        check_fix(
            &CHECK,
            "Create",
            &files("delegate_undo"),
            "//- skills/undo/SKILL.md\n---\nname: undo\ndescription: \"\"\n---\n",
        );
        assert_eq!(fix_titles(&CHECK, &files("../../outside")), [""; 0]);
    }
}
