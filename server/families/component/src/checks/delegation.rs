use kleene_lint::{Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::code;
use rustc_hash::FxHashSet;

use crate::Component;
use crate::model::place::Kind;
use crate::model::references::{Way, references};

check! {
    /// Preset: an agent's parent does not list it, or agents delegate in a circle.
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
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let Some(name) = file.name().filter(|_| component.kind() == Kind::Agent) else { return };
    let registry = component.registry();
    let agent = |name: &str| registry.find(Kind::Agent, name, &file.place);
    for reference in references(file).into_iter().filter(|reference| reference.kind == Kind::Agent) {
        let Some(other) = agent(reference.name) else { continue };
        if reference.way == Way::Parent && !other.lists(&name) {
            let message = format!(
                "The parent {} does not list {} under `permission.task`. List it there, or correct the parent.",
                code(&other.name),
                code(&name)
            );
            sink.report(reference.span, message)
                .related_in(&other.path, Span::empty(0), "the parent")
                .data("parent", other.name.as_str());
        } else if reference.way == Way::Calls {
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
