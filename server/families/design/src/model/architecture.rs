//! The products that an architecture chooses.

use kleene_syntax::yaml::Node;

/// One entry that must name a product.
pub(crate) struct ProductChoice<'a> {
    pub(crate) entry: Node<'a>,
    pub(crate) key: &'static str,
    pub(crate) value: Option<Node<'a>>,
    /// Whether it lacks the template's key, which others of its section have.
    pub(crate) is_odd_one: bool,
}

/// A section is a list of maps, or a map from a part to its product or to such a map.
fn choices<'a>(root: Node<'a>, section: &str, keys: &'static [&'static str]) -> Vec<ProductChoice<'a>> {
    let choice = |entry: Node<'a>| ProductChoice {
        entry,
        key: keys[0],
        value: if entry.is_mapping() { entry.entry_of(keys).map(|found| found.value) } else { Some(entry) },
        is_odd_one: false,
    };
    let section = root.get(section);
    let values = section.into_iter().flat_map(Node::entries).map(|entry| entry.value);
    let mut all: Vec<ProductChoice<'a>> = section
        .into_iter()
        .chain(values.clone())
        .flat_map(Node::items)
        .chain(values.filter(|value| !value.is_sequence()))
        .map(choice)
        .collect();
    let is_key_known = all.iter().any(|choice| choice.entry.entry(choice.key).is_some());
    all.iter_mut().for_each(|choice| choice.is_odd_one = is_key_known && choice.value.is_none());
    all
}

pub(crate) fn stack(root: Node<'_>) -> Vec<ProductChoice<'_>> {
    choices(root, "stack", &["technology", "tech", "choice", "framework", "language", "runtime"])
}

/// The platforms and the integrations.
pub(crate) fn outside_choices(root: Node<'_>) -> impl Iterator<Item = ProductChoice<'_>> {
    let platforms = choices(root, "platforms", &["platform", "provider", "name"]);
    platforms.into_iter().chain(choices(root, "integrations", &["provider", "platform", "name"]))
}

pub(crate) fn all_choices(root: Node<'_>) -> impl Iterator<Item = ProductChoice<'_>> {
    stack(root).into_iter().chain(outside_choices(root))
}
