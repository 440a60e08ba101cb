use std::path::Path;

use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::keys::only_for_users;
use kleene_project::paths::folder_of;
use kleene_syntax::Span;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Entry;

use crate::model::skill::Skill;

check! {
    /// A skill is set to be started only by a user, but its host lists it to the model all the same.
    ///
    /// Codex and OpenCode do not read `disable-model-invocation`. Codex has a switch of its own, in the skill's `agents/openai.yaml`. It is a
    /// warning in the host's own folder, and info in one that it shares with a host that does read the key. It is not reported where OpenCode's configuration denies skills.
    ///
    /// Codex's switch counts only under `policy` in that file, and not in the front matter. Codex passes over the file if a
    /// byte order mark stands right before the first of several keys.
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
    let audience = skill.audience();
    for finder in audience.finders.iter().filter(|it| it.miss.is_none() && audience.in_force.contains(&it.reader.host))
    {
        let host = finder.reader.host;
        let unread = match host {
            Host::Codex => unread_by_codex(skill),
            Host::OpenCode => skill
                .fields()
                .and_then(only_for_users)
                .filter(|_| !has_rule_for_skills(skill, &finder.base))
                .map(|switch| Unread::key(switch, "Make it a command, which only a user starts.".to_owned())),
            _ => None,
        };
        let Some(Unread { span, what, advice }) = unread else { continue };
        let message = format!("{} does not read {what}, so its model may start this skill. {advice}", host.label());
        let is_only_its_own = audience.finders.iter().all(|other| other.reader.host == host);
        let severity = if is_only_its_own { Severity::Warning } else { skill.hosts.remark() };
        sink.report(span, message).severity(severity).data("hosts", vec![host.facts().id]);
        return;
    }
}

struct Unread {
    span: Span,
    what: String,
    advice: String,
}

impl Unread {
    fn key(switch: Entry<'_>, advice: String) -> Unread {
        Unread { span: switch.key.span(), what: code(switch.name()), advice }
    }
}

fn unread_by_codex(skill: &Skill<'_>) -> Option<Unread> {
    let path = folder_of(skill.path).join(CODEX_FILE);
    let document = skill.snapshot.sound_yaml(&path);
    let own = document.as_ref().map(|it| it.root());
    let is_off = |switch: &Entry<'_>| switch.value.text() == Some("false");
    let in_file = |what: String, advice: &str| Unread { span: skill.any_token(), what, advice: advice.to_owned() };
    if let Some(switch) = own.and_then(|it| it.get("policy")?.entry(CODEX_SWITCH)) {
        let has_mark = skill.snapshot.source(&path)?.encoding == Encoding::Utf8WithBom;
        // It counts the mark as indentation, which the next key at the top then lacks.
        let is_misaligned = own?.entries().nth(1).is_some() && own?.entries().next()?.key.span().start() == 0;
        let what = format!("an `{CODEX_FILE}` that starts with a byte order mark");
        return (is_off(&switch) && has_mark && is_misaligned).then(|| in_file(what, "Save it as plain UTF-8."));
    }
    if own.and_then(|it| it.entry(CODEX_SWITCH)).filter(is_off).is_some() {
        return Some(in_file(format!("`{CODEX_SWITCH}` at the top of `{CODEX_FILE}`"), "Move it under `policy`."));
    }
    let switch = only_for_users(skill.fields()?).or_else(|| skill.field(CODEX_SWITCH).filter(is_off))?;
    Some(Unread::key(switch, format!("Set `policy.{CODEX_SWITCH}` to false in the skill's `{CODEX_FILE}`.")))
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
