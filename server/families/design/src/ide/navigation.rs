//! The ids of features, behaviours and scenarios, in every file of a set.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::names::{NameKind, Occurrence, PathUse, Renaming, Role, Symbol};
use kleene_syntax::Span;
use kleene_syntax::words::{is_name_part, run_spans};
use kleene_syntax::yaml::{Document, Node};
use rustc_hash::FxHashMap;

use crate::model::members::{Artifact, Members, referred_to, set_in, sets_with};
use crate::model::tested::Tested;
use crate::model::{Features, Id, Scenarios};

/// The two files that define ids, as far as they can be read.
pub(crate) struct Definitions {
    members: Arc<Members>,
    features: Option<Arc<Document>>,
    scenarios: Option<Arc<Document>>,
}

pub(crate) struct Defined<'a> {
    pub(crate) kind: NameKind,
    pub(crate) id: Id<'a>,
    pub(crate) node: Node<'a>,
    /// The features of a behaviour or a scenario.
    pub(crate) owners: Vec<Id<'a>>,
    /// Of a behaviour, whether a scenario tests it.
    pub(crate) is_tested: bool,
    /// Of a behaviour, whether another feature has one with its id.
    is_shared: bool,
    home: &'a Path,
}

impl Definitions {
    /// Those of each set that a file is in.
    pub(crate) fn around(snapshot: &Snapshot, path: &Path) -> Vec<Definitions> {
        let of = |members: Arc<Members>| {
            let [features, scenarios] =
                [Artifact::Features, Artifact::Scenarios].map(|it| snapshot.yaml(members.path(it)?));
            Definitions { members, features, scenarios }
        };
        sets_with(snapshot, path).iter().filter_map(|folder| set_in(snapshot, folder)).map(of).collect()
    }

    pub(crate) fn artifact_of(&self, path: &Path) -> Option<Artifact> {
        Artifact::ALL.into_iter().find(|&artifact| self.members.path(artifact) == Some(path))
    }

    /// The ids that each mean one thing.
    fn all(&self) -> Vec<Defined<'_>> {
        let mut all = self.with_shared_behaviors();
        all.retain(|defined| !defined.is_shared);
        all
    }

    pub(crate) fn with_shared_behaviors(&self) -> Vec<Defined<'_>> {
        let features = self.features.as_ref().and_then(|it| Features::read(it.root()));
        let scenarios = self.scenarios.as_ref().and_then(|it| Scenarios::read(it.root()));
        let tested = features.as_ref().zip(scenarios.as_ref()).map(|(features, all)| Tested::of(features, all));
        let mut all = Vec::new();
        let defined = |kind, id, node, home| Defined {
            kind,
            id,
            node,
            owners: Vec::new(),
            is_tested: false,
            is_shared: false,
            home,
        };
        if let Some((features, home)) = features.as_ref().zip(self.members.path(Artifact::Features)) {
            for feature in &features.all {
                all.push(defined(NameKind::Feature, feature.id, feature.node, home));
                all.extend(feature.behaviors.iter().map(|&(id, node)| Defined {
                    owners: vec![feature.id],
                    is_tested: tested.as_ref().is_some_and(|tested| tested.has(feature, id.text)),
                    is_shared: features.with_behavior(id.text).is_none(),
                    ..defined(NameKind::Behavior, id, node, home)
                }));
            }
        }
        if let Some((scenarios, home)) = scenarios.as_ref().zip(self.members.path(Artifact::Scenarios)) {
            all.extend(scenarios.all.iter().map(|it| Defined {
                owners: it.features.clone(),
                ..defined(NameKind::Scenario, it.id, it.node, home)
            }));
        }
        all
    }
}

/// What a key says that its values are.
fn kind_under(key: &str) -> Option<NameKind> {
    match key {
        _ if ["count", "total", "cumulative"].iter().any(|it| key.contains(it)) => None,
        _ if key.starts_with("behavio") => Some(NameKind::Behavior),
        _ if key.starts_with("feature") || key == "depends_on" => Some(NameKind::Feature),
        "ids" | "new" | "baseline" | "regression" => Some(NameKind::Scenario),
        _ => key.contains("scenario").then_some(NameKind::Scenario),
    }
}

pub(crate) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let sets = Definitions::around(snapshot, path);
    let Some(document) = (!sets.is_empty()).then(|| snapshot.yaml(path)).flatten() else { return Vec::new() };
    let defined: Vec<Defined<'_>> = sets.iter().flat_map(Definitions::all).collect();
    let symbol = |it: &Defined<'_>| Symbol::new(it.kind, it.home, it.id.text);
    let own = defined.iter().filter(|it| it.home == path);
    let mut found: Vec<Occurrence> =
        own.map(|it| symbol(it).in_scalar(it.id.node, Role::Definition(it.node.span()))).collect();
    let mut by_id: FxHashMap<&str, Vec<Symbol>> = FxHashMap::default();
    for it in &defined {
        let same = by_id.entry(it.id.text).or_default();
        same.extend(Some(symbol(it)).filter(|symbol| !same.contains(symbol)));
    }

    let root = document.root();
    let gates = root.get("feature_gates").into_iter().flat_map(Node::entries);
    let mapped = root.get("feature_mapping").into_iter().flat_map(Node::entries);
    let keys = gates.clone().chain(mapped).map(|gate| ("feature", gate.key));
    let lists = gates.flat_map(|gate| gate.value.items()).map(|item| ("scenario", item));
    for (key, node) in root.keyed_leaves().chain(keys).chain(lists) {
        let Some((kind, id)) = kind_under(key).zip(node.filled_text().map(str::trim)) else { continue };
        let fitting: Vec<&Symbol> = by_id.get(id).into_iter().flatten().filter(|it| it.kind == kind).collect();
        // A plan's steps depend on steps, whose numbers may be those of features too.
        if key == "depends_on" && fitting.iter().any(|it| it.home != path) {
            continue;
        }
        let role = if fitting.len() > 1 { Role::Mention } else { Role::Reference };
        found.extend(fitting.into_iter().map(|symbol| symbol.clone().in_scalar(node, role)));
    }
    // An id such as `F2` means the same in any text. One such as `2` or `login` does not.
    let is_telling = |word: &str| word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic);
    for node in document.scalars() {
        let written = &document.text()[node.span()];
        for run in run_spans(written, |c| is_name_part(c) || c == '.') {
            let word = written[run].trim_end_matches('.');
            if is_telling(word) {
                let span = Span::at(node.span().start() + run.start(), word.len());
                let symbols = by_id.get(word).into_iter().flatten();
                found.extend(symbols.map(|symbol| symbol.clone().at(span, Role::Mention)));
            }
        }
    }
    found
}

pub(crate) fn paths(snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
    let is_member = !sets_with(snapshot, path).is_empty();
    let Some(document) = is_member.then(|| snapshot.yaml(path)).flatten() else { return Vec::new() };
    let reference = |artifact: Artifact| {
        let value = document.root().get(&artifact.ref_key()).filter(|it| it.filled_text().is_some())?;
        Some(PathUse::in_scalar(value, referred_to(snapshot, path, artifact)))
    };
    Artifact::ALL.into_iter().filter_map(reference).collect()
}

pub(crate) fn vet_rename(snapshot: &Snapshot, renaming: &Renaming<'_>) -> Result<(), String> {
    let sets = Definitions::around(snapshot, &renaming.symbol.home);
    let rival = sets.iter().flat_map(Definitions::all).find(|it| it.id.text == renaming.new).map(|it| it.kind);
    rival.map_or(Ok(()), |kind| Err(renaming.taken_by(&format!("a {}", kind.name()))))
}
