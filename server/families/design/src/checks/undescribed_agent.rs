use kleene_lint::{Severity, Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::quoted;
use kleene_syntax::yaml::{Entry, Node};

use super::ReportRow;
use crate::model::architecture::all_choices;
use crate::model::is_filled;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::prose::technologies::{BUILT_IN, Technology, Vocabulary};

check! {
    /// An agentic product whose architecture does not describe perception, cognition, action and memory.
    ///
    /// Whoever builds the agent has to guess what it sees, how it decides, what it may do and what it keeps.
    ///
    /// A model or an agent framework in the stack, the platforms or the integrations calls for an `agentic`
    /// section, and that section needs all four parts. A signal that is only in an entry's `purpose` is a
    /// warning. The setting `design.agentic_technologies` adds names.
    ///
    /// ```yaml bad
    /// //- architecture.yaml
    /// stack: [{ component: Assistant, technology: LangGraph }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- architecture.yaml
    /// stack: [{ component: Assistant, technology: LangGraph }]
    /// agentic:
    ///   perception: [Reads the question]
    ///   cognition: [Plans a search]
    ///   action: [Queries the catalogue]
    ///   memory: [Keeps the conversation]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V13",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow {
        exemption,
        ..ReportRow::new(
            "An agentic product describes perception, cognition, action and memory",
            &[Artifact::Architecture],
        )
    }),
}

const PARTS: [&str; 4] = ["perception", "cognition", "action", "memory"];

fn section(root: Node<'_>) -> Option<Entry<'_>> {
    root.entry("agentic")
        .filter(|entry| entry.value.entries().any(|part| PARTS.contains(&part.name()) && is_filled(part.value)))
}

/// The strongest sign of an agent in the stack, and whether it is in the name of a product.
fn signal<'a>(set: &Set<'_>, root: Node<'a>) -> Option<(Node<'a>, Span, bool)> {
    let added = set.settings.options.agentic_technologies.iter().flatten().map(|name| Technology {
        name: name.clone(),
        is_agentic: true,
        ..Technology::default()
    });
    let added = Vocabulary::new(added.collect());
    let in_names = all_choices(root)
        .flat_map(|choice| choice.value.into_iter().chain(choice.entry.get("category")).chain(choice.entry.get("name")))
        .flat_map(Node::leaves);
    let named = in_names.filter_map(|node| {
        let text = node.text()?;
        BUILT_IN
            .whole_words(text)
            .chain(added.whole_words(text))
            .find(|(_, technology)| technology.is_agentic)
            .map(|(span, _)| (node, span, true))
    });
    let described = all_choices(root).filter_map(|choice| {
        let node = choice.entry.get("purpose")?;
        let text = node.text()?;
        // "llama" is an animal.
        let is_meant = |span: Span, it: &Technology| !it.is_english || text[span].starts_with(char::is_uppercase);
        BUILT_IN
            .whole_words(text)
            .find(|&(span, it)| it.is_agentic && is_meant(span, it))
            .map(|(span, _)| (node, span, false))
    });
    named.chain(described).next()
}

fn exemption(set: &Set<'_>) -> Option<&'static str> {
    let root = set.root(Artifact::Architecture)?;
    (section(root).is_none() && signal(set, root).is_none()).then_some("Non-agentic product — check not applicable")
}

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Architecture) else { return };
    if let Some(agentic) = section(root) {
        for part in PARTS.into_iter().filter(|part| !agentic.value.get(part).is_some_and(is_filled)) {
            let message = format!(
                "The `agentic` section has no `{part}`, so that side of the agents is undesigned. Give it at least one entry."
            );
            set.report(sink, agentic.value.entry(part).unwrap_or(agentic).key, message).data("part", part);
        }
    } else if let Some((node, part, is_certain)) = signal(set, root) {
        let name = quoted(&node.text().unwrap_or_default()[part]);
        let message = format!(
            "{name} {} an agentic product, but there is no `agentic` section. Add one with perception, cognition, action and memory.",
            if is_certain { "makes this" } else { "suggests" }
        );
        set.report_part(sink, node, node.span_of(part), message).severity(if is_certain {
            Severity::Error
        } else {
            Severity::Warning
        });
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_all, check_faults, edited};

    #[test]
    fn a_sign_of_an_agent_calls_for_all_four_parts() {
        let faults = [
            ((Architecture, "Rust 1.95", "Rust with LangChain"), "LangChain"),
            ((Architecture, "Open Library", "Claude"), "Claude"),
            ((Architecture, "category: messaging", "category: agentic"), "agentic"),
            (
                (
                    Architecture,
                    "agentic: null",
                    "agentic: { perception: [a], cognition: [b], action: [c], memory: {} }",
                ),
                "memory",
            ),
        ];
        check_faults(&CHECK, &[], &faults);
        check_all(&edited(&[
            faults[0].0,
            (
                Architecture,
                "agentic: null",
                "agentic: { perception: [a], cognition: [b], action: [c], memory: { stm: d } }",
            ),
        ]));
    }
}
