use kleene_lint::{Severity, Sink, check};
use kleene_syntax::english::is_undecided;
use kleene_syntax::pattern;
use kleene_syntax::wording::quoted;
use kleene_syntax::words::words;
use kleene_syntax::yaml::Node;

use super::ReportRow;
use crate::model::architecture::{ProductChoice, all_choices, stack};
use crate::model::chosen::Chosen;
use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::prose::technologies::{BUILT_IN, Technology, Vocabulary};
use crate::prose::vagueness::vagueness;

check! {
    /// An entry of the stack, the platforms or the integrations that names no concrete product.
    ///
    /// Whoever builds from it has to guess. Vague is empty, "TBD", or a category with no name in it, such as
    /// "a relational database". A description such as "a European cloud provider" is a warning. A product that
    /// Kleene does not know is still concrete. An architecture with no stack at all, or a choice left open with "or", is
    /// a warning. Where the only word that could be a name is the first, as in "Modern SPA framework", the finding is an
    /// info, which a version or an entry in `libraries` settles.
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

/// Whether a text offers alternatives, or its product only as an instance or a guess.
fn leaves_open(text: &str) -> bool {
    pattern!(r"^[^(]* or |\b(e\.g|such as|something like|probably|maybe)\b").is_match(text)
        || words(text).any(is_undecided)
}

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
    let libraries = Chosen::libraries(set);
    let is_settled =
        |text: &str| added.whole_words(text).next().is_some() || words(text).any(|word| libraries.get(word).is_some());
    for choice in all_choices(root) {
        let leaves = choice.value.into_iter().flat_map(Node::leaves);
        let names: Vec<(Node<'_>, &str)> = leaves.filter_map(|leaf| Some((leaf, leaf.filled_text()?.trim()))).collect();
        if names.is_empty() {
            report_missing(set, sink, &choice);
        }
        for (node, text) in names {
            let (severity, fault) = match vagueness(text).filter(|_| !is_settled(text)) {
                Some(Severity::Error) => (Severity::Error, "names no product"),
                _ if leaves_open(text) => (Severity::Warning, "leaves the choice open"),
                Some(severity) => (severity, "may name no product"),
                None => continue,
            };
            let advice = if severity == Severity::Info { "If it does, add its version." } else { "Name one product." };
            let message = format!("{} {fault}, so whoever builds it has to guess. {advice}", quoted(text));
            set.report(sink, node, message).severity(severity).data("value", text);
        }
    }
}

fn report_missing(set: &Set<'_>, sink: &mut Sink<'_>, choice: &ProductChoice<'_>) {
    let ProductChoice { entry, key, value, is_odd_one } = *choice;
    let texts = entry.leaves().filter_map(Node::text);
    let is_named_elsewhere = texts.flat_map(|text| BUILT_IN.whole_words(text)).any(|(_, it)| !it.is_generic);
    // Where no entry has the key, the product is likely under another.
    let severity = match value.is_some() || is_odd_one {
        true => Severity::Error,
        false if is_named_elsewhere => return,
        false => Severity::Info,
    };
    let token = entry.entry(key).map_or(token_of(entry), |written| written.key);
    let message = format!("This entry has no `{key}`, so whoever builds it has to guess. Name the product.");
    set.report(sink, token, message).severity(severity);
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
    fn a_first_word_that_may_be_a_name_is_unsure_until_the_set_settles_it() {
        check_only_finding((Architecture, "Rust 1.95", "Modern SPA framework"), "V2 info Modern SPA framework");
        check_all(&edited(&[(Architecture, "Rust 1.95", "Shelfmark web framework")]));
        check_all(&edited(&[(Architecture, "Rust 1.95", "a shelfmark index")]));
    }

    #[test]
    fn a_stack_with_other_keys_is_not_an_empty_one() {
        let stack = "stack: [{ layer: Web, product: Django }, { layer: Jobs, product: Huey }]\n";
        check_only_finding((Architecture, "stack:…platforms:", stack), "V2 info layer");
        let parts = "stack: { web: Django, jobs: { name: Huey } }\n";
        check_only_finding((Architecture, "stack:…platforms:", parts), "V2 info Huey");
    }

    #[test]
    fn a_hedged_choice_is_a_warning() {
        check_only_finding((Architecture, "PostgreSQL 17", "Probably MySQL"), "V2 warning Probably MySQL");
    }
}
