use kleene_lint::{Sink, check};
use kleene_project::hosts::Kind;
use kleene_project::hosts::keys::only_for_users;
use kleene_project::plugin::SKILL_FILE;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::listed;
use crate::model::place::ComponentKind;

check! {
    /// An agent lists a skill that only a user may start.
    ///
    /// Claude Code gives an agent the text of each of its `skills`, but leaves out one that has
    /// `disable-model-invocation: true`. Kleene looks for the skill in the agent's own project or plugin.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Releases.
    /// skills: [ship]
    /// ---
    /// //- .claude/skills/ship/SKILL.md
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Releases.
    /// skills: [ship]
    /// ---
    /// //- .claude/skills/ship/SKILL.md
    /// ---
    /// description: Publishes a release.
    /// ---
    /// ```
    code: "component/unloaded_skill",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Person },
    when: |component| component.kind() == ComponentKind::Agent && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    for (name, span) in listed(file.field("skills")) {
        let skill = file.place.base.join(Kind::Skill.plural()).join(name).join(SKILL_FILE);
        let Some(fields) = component.snapshot.front_matter(&skill) else { continue };
        if let Some(switch) = only_for_users(fields.yaml.root()) {
            let message = format!(
                "{} has `disable-model-invocation: true`, so Claude Code does not give it to this agent. Remove it here, or that key there.",
                code(name)
            );
            sink.report(span, message).data("name", name).related_in(&skill, switch.span(), "only a user may start it");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn only_the_skill_with_the_switch_is_lost() {
        let skill = |name: &str, switch: bool| {
            format!("//- .claude/skills/{name}/SKILL.md\n---\ndisable-model-invocation: {switch}\n---\n")
        };
        let agent =
            "//- .claude/agents/a.md\n---\nskills: tag, ship\n#            ^^^^ warning: does not give it\n---\n";
        check(&CHECK, &format!("{agent}{}{}", skill("tag", false), skill("ship", true)));
    }
}
