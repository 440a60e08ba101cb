use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::quoted;
use kleene_syntax::words::words;
use kleene_syntax::yaml::Node;

use super::ReportRow;
use crate::model::architecture::{ProductChoice, all_choices, stack};
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::prose::is_among;
use crate::prose::technologies::{Technology, Vocabulary};
use crate::prose::vagueness::{UNDECIDED, is_vague};

check! {
    /// An entry of the stack, the platforms or the integrations that names no concrete product.
    ///
    /// Whoever builds from it has to guess. Vague is empty, "TBD", or a category with no name in it, such as
    /// "a relational database". A product that Kleene does not know is still concrete. An architecture with no
    /// stack at all, or a choice left open with "or", is a warning.
    ///
    /// ```yaml bad
    /// //- architecture.yaml
    /// stack: [{ component: Storage, technology: a relational database }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- architecture.yaml
    /// stack: [{ component: Storage, technology: PostgreSQL 17 }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V2",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("The architecture names concrete technologies", &[Artifact::Architecture])),
}

const HEDGES: [&str; 5] = ["e.g", "such as", "something like", "probably", "maybe"];

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Architecture) else { return };
    if stack(root).is_empty() {
        let token = root.entry("stack").or(root.entries().next()).map_or(root, |entry| entry.key);
        set.report(
            sink,
            token,
            "This architecture has no `stack`, so it names no technology to build with. List one for each component.",
        )
        .severity(Severity::Warning);
    }
    let added = set
        .settings
        .options
        .technologies
        .iter()
        .flatten()
        .map(|name| Technology { name: name.clone(), ..Technology::default() });
    let added = Vocabulary::new(added.collect());
    for ProductChoice { entry, key, value } in all_choices(root) {
        let names: Vec<(Node<'_>, &str)> = value
            .into_iter()
            .flat_map(Node::leaves)
            .filter_map(|leaf| Some((leaf, leaf.filled_text()?.trim())))
            .collect();
        if names.is_empty() {
            let token = entry.entry(key).map_or(token_of(entry), |written| written.key);
            set.report(
                sink,
                token,
                format!("This entry has no `{key}`, so whoever builds it has to guess. Name the product."),
            );
        }
        for (node, text) in names.into_iter().filter(|(_, text)| added.whole_words(text).next().is_none()) {
            let is_open = text.split('(').next().is_some_and(|named| named.contains(" or "))
                || HEDGES.iter().any(|hedge| text.to_lowercase().contains(hedge))
                || words(text).any(|word| is_among(word, UNDECIDED));
            let (severity, fault) = match () {
                // An integration may be with the organisation's own system.
                () if key == "provider" && text.eq_ignore_ascii_case("internal") => continue,
                () if is_vague(text) => (Severity::Error, "names no product"),
                () if is_open => (Severity::Warning, "leaves the choice open"),
                () => continue,
            };
            set.report(
                sink,
                node,
                format!("{} {fault}, so whoever builds it has to guess. Name one product.", quoted(text)),
            )
            .severity(severity)
            .data("value", text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_all, check_faults, check_only_finding, edited};

    #[test]
    fn an_entry_must_name_a_product() {
        let faults = [
            ((Architecture, "PostgreSQL 17", "a relational database"), "a relational database"),
            ((Architecture, "Postmark", "TBD"), "TBD"),
            ((Architecture, " Open Library", ""), "provider"),
            ((Architecture, "    technology: Rust 1.95\n", ""), "component"),
        ];
        check_faults(&CHECK, &[], &faults);
        check_all(&edited(&[(
            Architecture,
            "stack:…platforms:",
            "stack: { service: { language: Rust }, storage: Cloud SQL }\n",
        )]));
    }

    #[test]
    fn a_hedged_choice_is_a_warning() {
        check_only_finding((Architecture, "PostgreSQL 17", "Probably MySQL"), "V2 warning Probably MySQL");
    }
}
