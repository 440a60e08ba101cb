use std::path::Path;

use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::keys::only_for_users;
use kleene_project::paths::folder_of;
use kleene_syntax::wording::code;

use crate::model::skill::Skill;

check! {
    /// A skill has `disable-model-invocation`, but its host lists it to the model all the same.
    ///
    /// Codex and OpenCode do not read that key. Codex has a switch of its own, in the skill's `agents/openai.yaml`. It is a
    /// warning in the host's own folder, and info in one that it shares with a host that does read the key. It is not reported where OpenCode's configuration denies skills.
    ///
    /// ```markdown bad
    /// //- .codex/skills/ship/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ```markdown good
    /// //- .codex/skills/ship/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// //- .codex/skills/ship/agents/openai.yaml
    /// policy:
    ///   allow_implicit_invocation: false
    /// ```
    code: "skill/unread_switch",
    severity: Warning,
    reads: Skill,
}

const CODEX_FILE: &str = "agents/openai.yaml";
const CODEX_SWITCH: &str = "allow_implicit_invocation";

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let Some(switch) = skill.fields().and_then(only_for_users) else { return };
    let audience = skill.audience();
    let is_decided =
        || skill.snapshot.text(&folder_of(skill.path).join(CODEX_FILE)).is_some_and(|it| it.contains(CODEX_SWITCH));
    for finder in audience.finders.iter().filter(|it| it.miss.is_none() && audience.in_force.contains(&it.reader.host))
    {
        let advice = match finder.reader.host {
            Host::Codex if !is_decided() => {
                format!("Set `policy.{CODEX_SWITCH}` to false in the skill's `{CODEX_FILE}`.")
            }
            Host::OpenCode if !has_rule_for_skills(skill, &finder.base) => {
                "Make it a command, which only a user starts.".to_owned()
            }
            _ => continue,
        };
        let (host, key) = (finder.reader.host, code(switch.name()));
        let message = format!("{} does not read {key}, so its model may start this skill. {advice}", host.label());
        let is_only_its_own = audience.finders.iter().all(|other| other.reader.host == host);
        let severity = if is_only_its_own { Severity::Warning } else { skill.hosts.remark() };
        sink.report(switch.key.span(), message).severity(severity).data("hosts", vec![host.facts().id]);
        return;
    }
}

/// OpenCode does not list a skill that its `permission` denies.
fn has_rule_for_skills(skill: &Skill<'_>, project: &Path) -> bool {
    let mut texts = ["opencode.json", "opencode.jsonc"].iter().filter_map(|it| skill.snapshot.text(&project.join(it)));
    texts.any(|text| text.contains("\"skill\"") && text.contains("\"deny\""))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn it_counts_by_who_else_finds_the_skill() {
        for (home, mark) in [
            (".opencode", "#<^^^^^^^^^^^^^^^^^^^^^^ warning: Make it a command\n"),
            (".agents", "#<^^^^^^^^^^^^^^^^^^^^^^ info: Codex does not read\n"),
            (".claude", ""),
        ] {
            let skill = format!("//- {home}/skills/a/SKILL.md\n---\ndisable-model-invocation: true\n{mark}---\n");
            check(&CHECK, &format!("//- .codex/config.toml\n{skill}"));
        }
    }

    #[test]
    fn a_denial_may_see_to_it() {
        let skill = "//- .opencode/skills/a/SKILL.md\n---\ndisable-model-invocation: true\n---\n";
        check(&CHECK, &format!("{skill}//- opencode.json\n{{\"permission\": {{\"skill\": {{\"a\": \"deny\"}}}}}}\n"));
    }
}
