//! Integration points: each distinct pair of a relation and a target.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_project::root::root_of;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::file::{File, listed};
use super::place::ComponentKind;
use super::references::{Usage, references, tool_file};
use super::registry::Registry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    ReadsFrom,
    WritesTo,
    Triggers,
    TriggeredBy,
    DependsOn,
    ValidatesAgainst,
    Blocks,
    ConflictsWith,
    RelatesTo,
}

impl Relation {
    const NAMES: [&str; 9] = [
        "reads_from",
        "writes_to",
        "triggers",
        "triggered_by",
        "depends_on",
        "validates_against",
        "blocks",
        "conflicts_with",
        "relates_to",
    ];

    pub(crate) fn name(self) -> &'static str {
        Relation::NAMES[self as usize]
    }

    /// As the target sees it.
    fn inverse(self) -> Relation {
        match self {
            Relation::Triggers => Relation::TriggeredBy,
            Relation::TriggeredBy => Relation::Triggers,
            _ => Relation::RelatesTo,
        }
    }
}

/// A component, or with no kind a path, a field of the state, or a pattern.
pub(crate) type Target = (Option<ComponentKind>, String);
pub(crate) type Point = (Relation, Target);

/// What one file says, with where it first says so.
#[derive(Default)]
pub(crate) struct Links(pub(crate) BTreeMap<Point, Span>);

impl Query for Links {
    fn compute(snapshot: &Snapshot, path: &Path) -> Links {
        let Some(file) = File::read(snapshot, path) else { return Links::default() };
        let (registry, mut links) = (Registry::around(snapshot, path), Links::default());
        let member = |kind: ComponentKind, name: &str| {
            let found = match kind {
                ComponentKind::Tool => registry.file_of_tool(name, &file.place),
                _ => registry.find(kind, name, &file.place),
            };
            let member = found.filter(|member| member.path != path)?;
            Some((Some(kind), member.tools.iter().find(|tool| *tool == name).unwrap_or(&member.name).clone()))
        };
        for reference in references(&file) {
            let (relation, name) = match reference.usage {
                Usage::Calls | Usage::Mentions => (Relation::Triggers, reference.name),
                Usage::Parent => (Relation::TriggeredBy, reference.name),
                Usage::Lists => (Relation::DependsOn, reference.name),
                Usage::Names => (Relation::RelatesTo, reference.name),
            };
            let built_in = (reference.usage == Usage::Lists).then(|| (None, format!("tool {}", tool_file(name))));
            links.add(relation, member(reference.kind, name).or(built_in), reference.span);
        }
        if file.place.is_in_preset {
            links.read_declarations(&file);
            links.read_text(&file, member);
        }
        links.drop_files_of_named_tools(&registry, &file);
        links
    }
}

impl Links {
    fn add(&mut self, relation: Relation, target: Option<Target>, span: Span) {
        if let Some(target) = target {
            self.0.entry((relation, target)).or_insert(span);
        }
    }

    /// `acme-state` beside `acme-state_read` is only the file of that tool, unless it is a tool itself.
    fn drop_files_of_named_tools(&mut self, registry: &Registry, file: &File) {
        let tools = self.0.keys().filter(|(_, (kind, _))| *kind == Some(ComponentKind::Tool));
        let files = tools.filter_map(|(relation, (kind, name))| {
            let member = registry.file_of_tool(name, &file.place)?;
            (member.name != *name && !member.tools.contains(&member.name))
                .then(|| (*relation, (*kind, member.name.clone())))
        });
        for point in files.collect::<Vec<Point>>() {
            self.0.remove(&point);
        }
    }

    fn read_declarations(&mut self, file: &File) {
        for tool in file.field("permission").into_iter().flat_map(Node::entries) {
            let rules = tool.value.entries().map(|rule| (rule.name(), rule.value)).chain([("*", tool.value)]);
            for (pattern, action) in rules {
                match action.text() {
                    Some("deny") => {
                        self.add(Relation::Blocks, Some((None, format!("{} {pattern}", tool.name()))), action.span())
                    }
                    Some("allow") if ["edit", "write"].contains(&tool.name()) => {
                        self.add(Relation::WritesTo, Some((None, pattern.into())), action.span())
                    }
                    _ => {}
                }
            }
        }
        for (key, relation) in
            [("skills", Relation::DependsOn), ("blocks", Relation::Blocks), ("conflicts_with", Relation::ConflictsWith)]
        {
            listed(file.field(key))
                .into_iter()
                .for_each(|(name, span)| self.add(relation, Some((None, name.into())), span));
        }
        for import in file.script.iter().flat_map(|script| &script.imports) {
            self.add(
                Relation::DependsOn,
                Some((None, file.text[import.module].trim_matches(['"', '\'']).into())),
                import.module,
            );
        }
    }

    /// A verb on a path's line says how it is used, or else the last heading, label or key that has one.
    fn read_text(&mut self, file: &File, member: impl Fn(ComponentKind, &str) -> Option<Target>) {
        let comments = file.script.as_ref().map_or(&[][..], |script| &script.comments);
        let is_comment = |at: usize| {
            comments[..comments.partition_point(|comment| comment.start() <= at)]
                .last()
                .is_some_and(|comment| comment.touches(at))
        };
        let mut above = None;
        for number in file.text.line_of(file.body_start())..file.text.line_count() {
            let line = file.text.line(number);
            let text = &file.text[line];
            let own = verb(text);
            if pattern!(r"^\s*(#|</?\w+>\s*$)|:\W*$").is_match(text) {
                above = own;
            }
            for found in pattern!(r"[\w.~][\w./{}*:-]*[\w/*}]")
                .find_iter(text)
                .filter(|found| found.as_str().contains(['/', '.', '-', '_']))
            {
                let (word, span) = (found.as_str(), Span::from(found.range()).shifted(line.start()));
                let stem = word.rsplit('/').next().unwrap_or(word).split('.').next().unwrap_or(word);
                let named = [
                    ComponentKind::Tool,
                    ComponentKind::Schema,
                    ComponentKind::Config,
                    ComponentKind::Agent,
                    ComponentKind::Workflow,
                ]
                .into_iter()
                .find_map(|kind| member(kind, stem));
                let is_path = pattern!(r"^\.\w+/|\.(md|json|ya?ml|ts|log)$|^state\.\w+").is_match(word);
                let relation = match named.as_ref().and_then(|target| target.0) {
                    Some(ComponentKind::Schema | ComponentKind::Config) => Some(Relation::ValidatesAgainst),
                    _ if is_comment(span.start()) || text[..found.start()].ends_with('@') => None,
                    Some(ComponentKind::Tool) => Some(Relation::DependsOn),
                    Some(_) => Some(Relation::RelatesTo),
                    None => own.or(above).filter(|_| is_path),
                };
                if let Some(relation) = relation {
                    self.add(relation, named.or(Some((None, word.to_owned()))), span);
                }
            }
        }
    }
}

fn verb(line: &str) -> Option<Relation> {
    let verbs = [
        (pattern!(r"must.before"), Relation::Blocks),
        (pattern!(r"conflicts.with"), Relation::ConflictsWith),
        (pattern!(r"\b(prerequisite|require|depends)"), Relation::DependsOn),
        (pattern!(r"\b(writ|creat|updat|sav(e|ing)|append|mkdir|output|generat|produc)"), Relation::WritesTo),
        (pattern!(r"\b(read|load|cat\b|check|exists|pars|input|test -|jq\b)"), Relation::ReadsFrom),
    ];
    verbs.into_iter().find(|(sign, _)| sign.is_match(line)).map(|(_, relation)| relation)
}

/// For each component, what other files say about it: the point as it sees it, the file, and the point there.
#[derive(Default, PartialEq)]
struct Incoming(BTreeMap<Target, BTreeSet<(Point, PathBuf, Point)>>);

impl Query for Incoming {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Incoming {
        let mut incoming = Incoming::default();
        let registry = snapshot.get::<Registry>(root);
        for member in registry.members.iter().filter(|member| !member.place.stem.contains(".json")) {
            let links = snapshot.get_rationed::<Links>(&member.path);
            for (relation, target) in
                links.iter().flat_map(|links| links.0.keys()).filter(|(_, target)| target.0.is_some())
            {
                let source = (Some(member.place.kind), member.name.clone());
                let file =
                    (target.0 == Some(ComponentKind::Tool)).then(|| registry.file_of_tool(&target.1, &member.place));
                let component = file.flatten().map_or(target.clone(), |file| (target.0, file.name.clone()));
                incoming.0.entry(component).or_default().insert((
                    (relation.inverse(), source),
                    member.path.clone(),
                    (*relation, target.clone()),
                ));
            }
        }
        incoming
    }
}

/// Where a point is written: a file, and the key to its place in that file's links.
pub(crate) type Origin = (PathBuf, Point);

/// A component's points, in either direction.
pub(crate) fn matrix(snapshot: &Snapshot, file: &File) -> BTreeMap<Point, Origin> {
    let own: Target = (Some(file.place.kind), file.name().unwrap_or_default());
    let incoming = snapshot.get::<Incoming>(&root_of(snapshot, &file.path));
    let said = incoming
        .0
        .get(&own)
        .into_iter()
        .flatten()
        .map(|(point, path, there)| (point.clone(), (path.clone(), there.clone())));
    said.chain(
        snapshot.get::<Links>(&file.path).0.keys().map(|point| (point.clone(), (file.path.clone(), point.clone()))),
    )
    .collect()
}

pub(crate) fn label((kind, name): &Target) -> String {
    kind.map_or_else(|| name.clone(), |kind| format!("{} {name}", kind.name()))
}
