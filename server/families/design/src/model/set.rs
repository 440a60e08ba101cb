//! A set as its checks see it.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_lint::fix::{Demand, Fix};
use kleene_lint::{Finding, Sink};
use kleene_project::paths::relative;
use kleene_project::settings::Settings;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Document, Node, NodeRef};
use kleene_syntax::{Span, TextEdit};

use super::members::{Artifact, Members, set_in};
use super::{Features, Plan, Scenarios};
use crate::prose::domain::Domain;

/// Listing a fix that reads the set anew with every finding would take quadratic time. The editor always has it.
const MOST_LATE_FIXES: usize = 40;
/// In a large set fewer are listed, so that together they read about this many features and scenarios.
const MOST_REREAD: usize = 4000;

/// The parsed files of a set. One that is missing or does not parse has no document.
#[derive(Clone)]
pub(crate) struct SetFiles {
    pub(crate) members: Arc<Members>,
    documents: [Option<Arc<Document>>; 5],
}

impl SetFiles {
    pub(crate) fn of(snapshot: &Snapshot, folder: &Path) -> Option<SetFiles> {
        let members = set_in(snapshot, folder)?;
        Some(SetFiles {
            documents: Artifact::ALL.map(|artifact| snapshot.sound_yaml(members.path(artifact)?)),
            members,
        })
    }

    pub(crate) fn document(&self, artifact: Artifact) -> Option<&Arc<Document>> {
        self.documents[artifact as usize].as_ref()
    }
}

/// A model is `None` where its file is missing, broken or lacks its main list. Checks that need it then do not run.
pub(crate) struct Set<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) files: &'a SetFiles,
    pub(crate) settings: Arc<Settings>,
    pub(crate) features: Option<Features<'a>>,
    pub(crate) scenarios: Option<Scenarios<'a>>,
    pub(crate) plan: Option<Plan<'a>>,
    domain: OnceCell<Domain>,
    late_fixes: Cell<usize>,
}

impl<'a> Set<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, files: &'a SetFiles) -> Set<'a> {
        let root = |artifact: Artifact| files.document(artifact).map(|document| document.root());
        Set {
            snapshot,
            files,
            settings: Settings::of(snapshot, files.members.anchor().1),
            features: root(Artifact::Features).and_then(Features::read),
            scenarios: root(Artifact::Scenarios).and_then(Scenarios::read),
            plan: root(Artifact::Plan).and_then(Plan::read),
            domain: OnceCell::new(),
            late_fixes: Cell::new(0),
        }
    }

    pub(crate) fn domain(&self) -> &Domain {
        self.domain.get_or_init(|| self.root(Artifact::Features).map(Domain::of).unwrap_or_default())
    }

    /// The top-level map of a file that has one.
    pub(crate) fn root(&self, artifact: Artifact) -> Option<Node<'a>> {
        self.files.document(artifact).map(|document| document.root()).filter(|root| root.entries().len() > 0)
    }

    pub(crate) fn is_usable(&self, artifact: Artifact) -> bool {
        match artifact {
            Artifact::Features => self.features.is_some(),
            Artifact::Scenarios => self.scenarios.is_some(),
            Artifact::Plan => self.plan.is_some(),
            Artifact::Architecture | Artifact::Tech => self.root(artifact).is_some(),
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        Artifact::ALL.into_iter().all(|artifact| self.is_usable(artifact))
    }

    /// Whether all five are locked, and nobody asked for such sets to be checked.
    pub(crate) fn is_skipped(&self) -> bool {
        let is_locked = |artifact: Artifact| {
            self.root(artifact)
                .and_then(|root| root.get("status")?.text())
                .is_some_and(|status| status.trim().eq_ignore_ascii_case("LOCKED"))
        };
        self.settings.options.include_locked != Some(true) && Artifact::ALL.into_iter().all(is_locked)
    }

    fn artifact_of(&self, node: Node<'_>) -> Artifact {
        let holds_it = |artifact: &Artifact| {
            self.files.document(*artifact).is_some_and(|document| std::ptr::eq(&**document, node.document()))
        };
        Artifact::ALL.into_iter().find(holds_it).expect("every node comes from a file of the set")
    }

    pub(crate) fn path(&self, artifact: Artifact) -> &'a Path {
        self.files.members.path(artifact).unwrap_or(&self.files.members.folder)
    }

    /// A member's file as seen from the set's folder.
    pub(crate) fn file_name(&self, artifact: Artifact) -> String {
        self.files
            .members
            .path(artifact)
            .map_or_else(|| artifact.file_name(), |path| relative(path, &self.files.members.folder))
    }

    /// "plan.yaml line 12".
    pub(crate) fn cite(&self, node: Node<'_>) -> String {
        format!(
            "{} line {}",
            self.file_name(self.artifact_of(node)),
            node.document().text().line_of(node.span().start()) + 1
        )
    }

    /// Reports on the first line of a node.
    pub(crate) fn report<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        node: Node<'_>,
        message: impl AsRef<str>,
    ) -> &'s mut Finding {
        self.report_part(sink, node, node.first_line(), message)
    }

    /// Reports on `span`, in the file of `node`.
    pub(crate) fn report_part<'s>(
        &self,
        sink: &'s mut Sink<'_>,
        node: Node<'_>,
        span: Span,
        message: impl AsRef<str>,
    ) -> &'s mut Finding {
        sink.report_in(self.path(self.artifact_of(node)), span, message)
    }

    /// Links a finding to the other side of the disagreement.
    pub(crate) fn link<'f>(&self, finding: &'f mut Finding, node: Node<'_>, label: impl AsRef<str>) -> &'f mut Finding {
        finding.related_in(self.path(self.artifact_of(node)), node.first_line(), label)
    }

    /// Under `strict`, reports a key that `default` reads in place of the template's.
    pub(crate) fn report_dialect(&self, sink: &mut Sink<'_>, key: Option<Node<'_>>, template: &str) {
        if let Some(key) = key.filter(|_| self.settings.is_strict()) {
            let written = code(key.text().unwrap_or_default());
            self.report(sink, key, format!("{written} is not in the template's shape, which a strict validator needs. Write it as `{template}`."));
        }
    }

    pub(crate) fn fix(
        &self,
        artifact: Artifact,
        title: impl AsRef<str>,
        edits: impl IntoIterator<Item = TextEdit>,
    ) -> Fix {
        Fix::new(title).edit(self.path(artifact), edits)
    }

    /// Gives a finding an unsafe fix that needs the whole set, and is worked out only when someone asks.
    pub(crate) fn offer_later(
        &self,
        finding: &mut Finding,
        make: impl Fn(&Set<'_>) -> Option<Fix> + Send + Sync + 'static,
    ) {
        let size =
            self.features.as_ref().map_or(0, |it| it.all.len()) + self.scenarios.as_ref().map_or(0, |it| it.all.len());
        let earlier = self.late_fixes.replace(self.late_fixes.get() + 1);
        let is_listed = earlier < MOST_LATE_FIXES && earlier * size < MOST_REREAD;
        let files = self.files.clone();
        finding.fixes = Some(Arc::new(move |snapshot, demand| {
            let is_wanted = demand == Demand::AtCursor || (demand == Demand::InBulk && is_listed);
            is_wanted.then(|| make(&Set::new(snapshot, &files))).flatten().into_iter().collect()
        }));
    }

    pub(crate) fn handle(&self, node: Node<'_>) -> NodeHandle {
        let artifact = self.artifact_of(node);
        NodeHandle {
            path: self.path(artifact).to_owned(),
            document: self.files.documents[artifact as usize].clone().expect("it has the node"),
            node: node.to_ref(),
        }
    }
}

/// A node that a fix can keep until it is asked for.
pub(crate) struct NodeHandle {
    path: PathBuf,
    document: Arc<Document>,
    node: NodeRef,
}

impl NodeHandle {
    pub(crate) fn node(&self) -> Node<'_> {
        self.document.node(self.node)
    }

    pub(crate) fn fix(&self, title: impl AsRef<str>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::new(title).edit(&self.path, edits)
    }
}

/// The token that stands for a whole map: the value of its `id` or `name`, or else its first key.
pub(crate) fn token_of(node: Node<'_>) -> Node<'_> {
    let label = ["id", "name", "feature_ref", "feature_id"]
        .into_iter()
        .find_map(|key| node.get(key).filter(|value| value.filled_text().is_some()));
    label.or_else(|| node.entries().next().map(|entry| entry.key)).unwrap_or(node)
}
