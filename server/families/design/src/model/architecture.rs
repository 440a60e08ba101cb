//! The products that an architecture chooses.

use kleene_syntax::yaml::Node;

/// One entry that must name a product.
pub(crate) struct ProductChoice<'a> {
    pub(crate) entry: Node<'a>,
    pub(crate) key: &'static str,
    pub(crate) value: Option<Node<'a>>,
}

/// A section is a list of maps, or a map from a part to its product or to such a map.
fn choices<'a>(root: Node<'a>, section: &str, keys: &'static [&'static str]) -> Vec<ProductChoice<'a>> {
    let choice = |entry: Node<'a>| ProductChoice {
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

pub(crate) fn stack(root: Node<'_>) -> Vec<ProductChoice<'_>> {
    choices(root, "stack", &["technology", "tech", "choice", "framework", "language", "runtime"])
}

pub(crate) fn all_choices(root: Node<'_>) -> impl Iterator<Item = ProductChoice<'_>> {
    stack(root).into_iter().chain(choices(root, "platforms", &["platform", "provider", "name"])).chain(choices(
        root,
        "integrations",
        &["provider", "platform", "name"],
    ))
}
