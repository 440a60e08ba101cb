//! Finding the files of a set, by name, content, `*_ref` keys and layout.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_project::paths::{file_name, folder_of, is_yaml};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::{root_of, root_of_folder};
use kleene_project::settings::is_excluded;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::{plan, scenarios};

const TEMPLATE_STATUS: &str = "DRAFT|VALIDATED|LOCKED";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Artifact {
    Features,
    Architecture,
    Tech,
    Scenarios,
    Plan,
}

impl Artifact {
    pub(crate) const ALL: [Artifact; 5] =
        [Artifact::Features, Artifact::Architecture, Artifact::Tech, Artifact::Scenarios, Artifact::Plan];

    pub(crate) fn name(self) -> &'static str {
        ["features", "architecture", "tech", "scenarios", "plan"][self as usize]
    }

    pub(crate) fn file_name(self) -> String {
        format!("{}.yaml", self.name())
    }

    /// The key by which another artifact names this one.
    pub(crate) fn ref_key(self) -> String {
        format!("{}_ref", self.name())
    }

    fn of_file(path: &Path) -> Option<Artifact> {
        Artifact::ALL
            .into_iter()
            .find(|artifact| is_yaml(path) && path.file_stem().is_some_and(|stem| stem == artifact.name()))
    }

    fn evidence_in(self, root: Node<'_>) -> Evidence {
        let has_any = |keys: &[&str]| root.entry_of(keys).is_some();
        let (is_typical, is_certain) = match self {
            Artifact::Features => {
                let mut features = root.get("features").into_iter().flat_map(Node::items);
                let is_feature = |item: Node<'_>| {
                    item.get("id").is_some() && item.entry_of(&["name", "behaviors", "blast_radius"]).is_some()
                };
                (features.any(is_feature) || (has_any(&["identity"]) && has_any(&["invariants", "features"])), false)
            }
            Artifact::Architecture => {
                let has_stack =
                    root.get("stack").is_some_and(|stack| stack.items().any(|item| item.get("technology").is_some()));
                (has_stack || has_any(&["nfrs", "nfr_mappings", "technical_risks", "agentic", "features_ref"]), false)
            }
            Artifact::Tech => (
                has_any(&["project_structure", "libraries_and_dependencies", "feature_mapping"])
                    || (has_any(&["libraries"]) && has_any(&["components"])),
                false,
            ),
            Artifact::Scenarios => {
                let mut all = scenarios::lists(root).into_iter().flat_map(|list| list.value.items());
                let is_typical = has_any(&["feature_gates"])
                    || all.clone().any(|item| {
                        item.get("id").is_some() && item.entry_of(&["pass_criteria", "expected_behavior"]).is_some()
                    });
                (is_typical, all.any(|item| item.get("feature_ref").is_some()))
            }
            Artifact::Plan => {
                let mut steps = root.entry_of(plan::ORDER_KEYS).into_iter().flat_map(|order| order.value.items());
                (has_any(plan::ORDER_KEYS), steps.any(|step| step.get("scenario_gate").is_some()))
            }
        };
        match root.get("status").and_then(Node::text) {
            Some(TEMPLATE_STATUS) => Evidence::Template,
            _ if is_certain => Evidence::Certain,
            _ if is_typical => Evidence::Typical,
            _ => Evidence::None,
        }
    }
}

/// How strongly a file's content says that it is the artifact which its name suggests. The names alone are too common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Template,
    None,
    Typical,
    Certain,
}

/// All that finding sets needs of a file. Most edits leave it as it is.
#[derive(PartialEq)]
struct MemberFacts {
    evidence: Evidence,
    refs: [Option<String>; 5],
}

impl Query for MemberFacts {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> MemberFacts {
        // A broken file counts by what can be recovered, so that a typo does not dissolve its set.
        let document = snapshot.yaml(path);
        let root = document.as_ref().map(|document| document.root());
        MemberFacts {
            evidence: Artifact::of_file(path)
                .zip(root)
                .map_or(Evidence::None, |(artifact, root)| artifact.evidence_in(root)),
            refs: Artifact::ALL
                .map(|artifact| root?.get(&artifact.ref_key())?.filled_text().map(|path| path.trim().to_owned())),
        }
    }
}

/// The files of the set in a folder. At least one is in the folder itself.
#[derive(PartialEq)]
pub(crate) struct Members {
    pub(crate) folder: PathBuf,
    paths: [Option<PathBuf>; 5],
}

impl Members {
    pub(crate) fn path(&self, artifact: Artifact) -> Option<&Path> {
        self.paths[artifact as usize].as_deref()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().flatten().map(PathBuf::as_path)
    }

    pub(crate) fn own(&self) -> impl Iterator<Item = (Artifact, &Path)> {
        Artifact::ALL
            .into_iter()
            .filter_map(|artifact| Some((artifact, self.path(artifact).filter(|path| folder_of(path) == self.folder)?)))
    }

    /// The file for findings about the set as a whole.
    pub(crate) fn anchor(&self) -> (Artifact, &Path) {
        self.own().next().unwrap_or((Artifact::Features, &self.folder))
    }
}

#[derive(PartialEq)]
struct SetIn(Option<Arc<Members>>);

impl Query for SetIn {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> SetIn {
        let evidence = |path: &Path| snapshot.get::<MemberFacts>(path).evidence;
        let in_folder = |folder: &Path, artifact: Artifact| {
            ["yaml", "yml"]
                .map(|ending| folder.join(format!("{}.{ending}", artifact.name())))
                .into_iter()
                .find(|path| is_usable(snapshot, path))
        };
        let mut paths = Artifact::ALL.map(|artifact| in_folder(folder, artifact));
        let found: Vec<Evidence> = paths.iter().flatten().map(|path| evidence(path)).collect();
        if !found.contains(&Evidence::Certain)
            && found.iter().filter(|&&evidence| evidence == Evidence::Typical).count() < 2
        {
            return SetIn(None);
        }

        let root = root_of_folder(snapshot, folder);
        // From the plan back to the features, since each refers to those before it. A file that is found may name more.
        for artifact in Artifact::ALL.into_iter().rev() {
            let referred = |from: &PathBuf| referred_to(snapshot, from, artifact);
            paths[artifact as usize] =
                paths[artifact as usize].clone().or_else(|| paths.iter().flatten().find_map(referred));
        }
        if let Some(product) = product_of(folder).filter(|product| product.starts_with(&root)) {
            let shared = || {
                [product.to_owned(), product.join("architecture")]
                    .iter()
                    .find_map(|folder| in_folder(folder, Artifact::Architecture))
            };
            paths[Artifact::Architecture as usize] = paths[Artifact::Architecture as usize].take().or_else(shared);
        }
        SetIn(Some(Arc::new(Members { folder: folder.to_owned(), paths })))
    }
}

fn is_usable(snapshot: &Snapshot, path: &Path) -> bool {
    is_yaml(path) && snapshot.is_file(path) && snapshot.get::<MemberFacts>(path).evidence != Evidence::Template
}

/// The file that one of the `*_ref` keys in `from` names.
pub(crate) fn referred_to(snapshot: &Snapshot, from: &Path, artifact: Artifact) -> Option<PathBuf> {
    let facts = snapshot.get::<MemberFacts>(from);
    let written = facts.refs[artifact as usize].as_deref()?;
    Resolver::new(snapshot, from, PathSort::DesignRef).resolve_among(written, &|it| is_usable(snapshot, it)).found()
}

pub(crate) fn set_in(snapshot: &Snapshot, folder: &Path) -> Option<Arc<Members>> {
    snapshot.get::<SetIn>(folder).0.clone()
}

/// For each file that a set takes from another folder, those sets.
#[derive(Default)]
struct BorrowedFiles(FxHashMap<PathBuf, Vec<PathBuf>>);

impl Query for BorrowedFiles {
    fn compute(snapshot: &Snapshot, root: &Path) -> BorrowedFiles {
        let files = snapshot.walk(root).unwrap_or_default();
        let mut folders: Vec<&Path> = files
            .iter()
            .filter(|file| Artifact::of_file(file).is_some() && !is_excluded(snapshot, file))
            .map(|file| folder_of(file))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        let mut borrowed = BorrowedFiles::default();
        for members in folders
            .into_iter()
            .map_while(|folder| snapshot.get_rationed::<SetIn>(folder))
            .filter_map(|set| set.0.clone())
        {
            for path in members.paths().filter(|path| folder_of(path) != members.folder) {
                borrowed.0.entry(path.to_owned()).or_default().push(members.folder.clone());
            }
        }
        borrowed
    }
}

fn borrowers(snapshot: &Snapshot, path: &Path) -> Vec<PathBuf> {
    snapshot.get::<BorrowedFiles>(&root_of(snapshot, path)).0.get(path).cloned().unwrap_or_default()
}

/// The folders of the sets that a file is a member of.
pub(crate) fn sets_with(snapshot: &Snapshot, path: &Path) -> Vec<PathBuf> {
    if !is_yaml(path) {
        return Vec::new();
    }
    let own = Artifact::of_file(path)
        .and_then(|_| set_in(snapshot, folder_of(path)))
        .filter(|members| members.paths().any(|member| member == path));
    own.map(|members| members.folder.clone()).into_iter().chain(borrowers(snapshot, path)).collect()
}

/// Whether a folder only holds files for sets elsewhere, as a product's folder does for its epics.
pub(crate) fn only_serves_others(snapshot: &Snapshot, folder: &Path) -> bool {
    set_in(snapshot, folder).is_some_and(|members| {
        members.path(Artifact::Plan).is_none() && members.own().all(|(_, path)| !borrowers(snapshot, path).is_empty())
    })
}

/// The folder of the set that a file stands for. One that serves sets elsewhere does so only if there is no doubt which.
pub(crate) fn set_meant_by(snapshot: &Snapshot, file: &Path) -> Option<PathBuf> {
    let sets = sets_with(snapshot, file);
    let own = sets.iter().find(|folder| *folder == folder_of(file) && !only_serves_others(snapshot, folder));
    own.or(sets.first().filter(|_| sets.len() == 1)).cloned()
}

/// The folder of the product, if a set's folder is one of its epics.
pub(crate) fn product_of(folder: &Path) -> Option<&Path> {
    folder.parent().filter(|parent| file_name(parent) == "epics").map(folder_of)
}
