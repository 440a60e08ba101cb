use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::Id;

pub(crate) struct Features<'a> {
    /// The `features` key.
    pub(crate) key: Node<'a>,
    pub(crate) all: Vec<Feature<'a>>,
    /// The items that have no id.
    pub(crate) malformed: Vec<Node<'a>>,
    by_id: FxHashMap<&'a str, usize>,
    by_behavior: FxHashMap<&'a str, Vec<usize>>,
}

pub(crate) struct Feature<'a> {
    pub(crate) id: Id<'a>,
    pub(crate) node: Node<'a>,
    pub(crate) depends_on: Vec<Id<'a>>,
    /// Each with its map.
    pub(crate) behaviors: Vec<(Id<'a>, Node<'a>)>,
}

impl<'a> Feature<'a> {
    pub(crate) fn name(&self) -> Option<&'a str> {
        self.node.entry_of(&["name", "title"])?.value.filled_text().map(str::trim)
    }
}

impl<'a> Features<'a> {
    pub(crate) fn read(root: Node<'a>) -> Option<Features<'a>> {
        let list = root.entry("features")?;
        let mut features = Features {
            key: list.key,
            all: Vec::new(),
            malformed: Vec::new(),
            by_id: FxHashMap::default(),
            by_behavior: FxHashMap::default(),
        };
        for node in list.value.items() {
            let Some(id) = Id::at(node, &["id"]) else {
                features.malformed.push(node);
                continue;
            };
            let behaviors =
                node.entry_of(&["behaviors", "behaviours"]).into_iter().flat_map(|entry| entry.value.items());
            let behaviors: Vec<(Id<'a>, Node<'a>)> =
                behaviors.filter_map(|behavior| Some((Id::at(behavior, &["id"])?, behavior))).collect();
            let index = features.all.len();
            features.by_id.entry(id.text).or_insert(index);
            behaviors
                .iter()
                .for_each(|(behavior, _)| features.by_behavior.entry(behavior.text).or_default().push(index));
            features.all.push(Feature { id, node, depends_on: Id::all(node.get("depends_on")), behaviors });
        }
        (!features.all.is_empty()).then_some(features)
    }

    /// Where a feature is declared, or else the key of the list.
    pub(crate) fn token_for(&self, id: Option<&str>) -> Node<'a> {
        id.and_then(|id| self.get(id)).map_or(self.key, |feature| feature.id.node)
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Feature<'a>> {
        self.by_id.get(id).map(|&index| &self.all[index])
    }

    /// Whether an id is certainly no feature's. A feature that has lost its id could be the one meant.
    pub(crate) fn lacks(&self, id: &str) -> bool {
        self.malformed.is_empty() && self.get(id).is_none()
    }

    pub(crate) fn has_behavior(&self, id: &str) -> bool {
        self.by_behavior.contains_key(id)
    }

    /// The one feature with this behaviour. Where each feature counts from `B1`, the id points to none.
    pub(crate) fn with_behavior(&self, id: &str) -> Option<&Feature<'a>> {
        self.by_behavior.get(id).filter(|owners| owners.len() == 1).map(|owners| &self.all[owners[0]])
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.all.iter().map(|feature| feature.id.text)
    }
}
