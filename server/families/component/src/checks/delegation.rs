use kleene_lint::{Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::code;
use rustc_hash::FxHashSet;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;
use crate::model::references::{Usage, references};

check! {
    /// An agent's parent does not list it, or agents delegate in a circle.
    ///
    /// The parent may be refused when it calls the agent, and a circle can pass work round without end.
    ///
    /// A parent lists its children under `permission.task`. There is no fix, since listing one widens access.
    ///
    /// ```text bad
    /// //- src/agents/idumb-a.md
    /// ---
    /// parent: idumb-b
    /// ---
    /// //- src/agents/idumb-b.md
    /// ---
    /// permission: { task: deny }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- src/agents/idumb-a.md
    /// ---
    /// parent: idumb-b
    /// ---
    /// //- src/agents/idumb-b.md
    /// ---
    /// permission: { task: { idumb-a: allow } }
    /// ---
    /// ```
    code: "component/delegation",
    severity: Error,
    reads: Component,
    group: Preset,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Critical, mender: Mender::Person },
    when: |component| component.kind() == ComponentKind::Agent,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(name) = file.name() else { return };
    let registry = component.registry();
    let agent = |name: &str| registry.find(ComponentKind::Agent, name, &file.place);
    for reference in references(file).into_iter().filter(|reference| reference.kind == ComponentKind::Agent) {
        let Some(other) = agent(reference.name) else { continue };
        if reference.usage == Usage::Parent && !other.lists(&name) {
            let message = format!(
                "The parent {} does not list {} under `permission.task`. List it there, or correct the parent.",
                code(&other.name),
                code(&name)
            );
            sink.report(reference.span, message)
                .related_in(&other.path, Span::empty(0), "the parent")
                .data("parent", other.name.as_str());
        } else if reference.usage == Usage::Calls {
            let (mut pending, mut seen) = (vec![other], FxHashSet::default());
            while let Some(next) = pending.pop().filter(|_| !seen.contains(&name)) {
                pending.extend(
                    seen.insert(&next.name)
                        .then_some(&next.children)
                        .into_iter()
                        .flatten()
                        .filter_map(|child| agent(child)),
                );
            }
            if seen.contains(&name) {
                sink.report(
                    reference.span,
                    format!(
                        "Delegating to {} leads back to {}, so the chain may never end. Break the circle.",
                        code(&other.name),
                        code(&name)
                    ),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{AGENT, check_changes};

    #[test]
    fn an_unlisted_child_and_a_circle_are_found() {
        check_changes(
            &CHECK,
            &[
                (AGENT, "mode: all", "mode: all\nparent: idumb-helper", "does not list"),
                (AGENT, "task: deny", "task: {idumb-worker: allow}", "circle"),
            ],
        );
    }
}
