use kleene_lint::{Severity, Sink, check};
use kleene_syntax::wording::quoted;
use kleene_syntax::words::words;
use kleene_syntax::yaml::Node;

use crate::model::members::Artifact;
use crate::model::set::{Set, token_of};
use crate::prose::is_among;
use crate::prose::technologies::{BUILT_IN, Technology, Vocabulary};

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
}

const UNDECIDED: &str = "tbd tba tbc todo unknown undecided unspecified";
const HEDGES: [&str; 5] = ["e.g", "such as", "something like", "probably", "maybe"];
const KINDS: &str = "database databases db store storage datastore framework library provider platform service services vendor tool tooling engine system solution server \
    runtime language queue broker bus cache gateway processor host hosting cloud model llm orm cms cdn api sdk backend frontend stack layer index technology infrastructure pipeline";
const QUALIFIERS: &str = "a an the some any our their own of for to be or and with determined decided chosen selected later yet pending evaluation not third party 3rd relational sql nosql document graph key value \
    vector object blob file time series columnar web ui css javascript js mobile server side client front back end application app modern standard popular suitable appropriate preferred \
    managed hosted self source based generic fast scalable lightweight simple distributed in memory message messaging event streaming job task search full text payment payments \
    auth authentication identity email mail sms notification analytics monitoring logging large ai ml embedding agent test testing container orchestration programming headless external internal \
    rest http data processing management content major public commercial serverless caching ci cd";

/// One entry that must name a product.
pub(crate) struct Choice<'a> {
    pub(crate) entry: Node<'a>,
    pub(crate) key: &'static str,
    pub(crate) value: Option<Node<'a>>,
}

/// A section is a list of maps, or a map from a part to its product or to such a map.
fn choices<'a>(root: Node<'a>, section: &str, keys: &'static [&'static str]) -> Vec<Choice<'a>> {
    let choice = |entry: Node<'a>| Choice {
        entry,
        key: keys[0],
        value: if entry.is_mapping() { entry.entry_of(keys).map(|found| found.value) } else { Some(entry) },
    };
    let section = root.get(section);
    let values = section.into_iter().flat_map(Node::entries).map(|entry| entry.value);
    section
        .into_iter()
        .chain(values.clone())
        .flat_map(Node::items)
        .chain(values.filter(|value| !value.is_sequence()))
        .map(choice)
        .collect()
}

pub(super) fn stack(root: Node<'_>) -> Vec<Choice<'_>> {
    choices(root, "stack", &["technology", "tech", "choice", "framework", "language", "runtime"])
}

pub(super) fn all_choices(root: Node<'_>) -> impl Iterator<Item = Choice<'_>> {
    stack(root).into_iter().chain(choices(root, "platforms", &["platform", "provider", "name"])).chain(choices(
        root,
        "integrations",
        &["provider", "platform", "name"],
    ))
}

pub(super) fn is_vague(text: &str) -> bool {
    let all: Vec<&str> = words(text).collect();
    if BUILT_IN.whole_words(text).any(|(span, technology)| {
        let name = &text[span];
        let is_category = words(name).all(|word| is_among(word, KINDS) || is_among(word, QUALIFIERS));
        // Only its capitals tell the product "Cloud Storage" from the category.
        let is_product = !is_category || (name == technology.name && name.contains(' '));
        !technology.is_generic && is_product && name.contains(char::is_uppercase)
    }) {
        return false;
    }
    // "Open" starts many names, and describes only in "open source".
    let open = if all.iter().any(|word| is_among(word, "source")) { "open" } else { "" };
    // "OAuth" can be a choice, but "an OAuth provider" is none.
    let protocols = if all.iter().any(|word| is_among(word, KINDS)) { "oauth oidc saml sso smtp" } else { "" };
    let is_category_word =
        |word: &&str| [UNDECIDED, KINDS, QUALIFIERS, open, protocols].iter().any(|list| is_among(word, list));
    // "a blazing database": an article, a kind, and no word between them that looks like a name.
    let is_described = all.first().is_some_and(|first| is_among(first, "a an some any"))
        && all.iter().any(|word| is_among(word, KINDS))
        && all[1..].iter().all(|word| is_category_word(word) || word.chars().all(char::is_lowercase));
    let is_placeholder =
        text.trim().starts_with(['{', '<', '[']) || all.first().is_some_and(|first| is_among(first, UNDECIDED));
    all.iter().all(is_category_word) || is_described || is_placeholder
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
    for Choice { entry, key, value } in all_choices(root) {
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
    #[test]
    fn a_name_is_concrete_even_if_it_is_unknown() {
        for vague in [
            "TBD",
            "to be decided",
            "a relational database",
            "An LLM provider",
            "Web framework",
            "SQL database",
            "a blazing fast queue",
            "{name}",
            "Message broker",
            "Cloud storage",
            "Third-party OAuth provider",
            "Key-value store, pending evaluation",
            "An API gateway",
            "open-source search engine",
        ] {
            assert!(super::is_vague(vague), "{vague}");
        }
        for concrete in [
            "Zorblatt 3",
            "a PostgreSQL database",
            "quuxdb",
            "a Quux queue",
            "Go",
            "Cloud Run",
            "Cloud SQL",
            "Cloud Storage",
            "Open Library",
            "SQL Server",
            "In-house ledger",
        ] {
            assert!(!super::is_vague(concrete), "{concrete}");
        }
    }
}
