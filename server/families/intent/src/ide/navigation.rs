//! The names in a mapping and its workflow. They are read from the tree, so that malformed rules count too.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::names::{NameKind, Occurrence, Renaming, Role, Symbol};
use kleene_project::paths::folder_of;
use kleene_project::root::name_of;
use kleene_syntax::Span;
use kleene_syntax::yaml::{Document, Node};
use rustc_hash::FxHashSet;

use crate::expectations::{SPECIAL_TARGETS, expectations_in};
use crate::model::discovery::is_mapping;
use crate::model::read::invoked_skills;
use crate::model::targets::{DELEGATE, Targets};
use crate::model::workflow::{Literal, is_workflow, workflow_beside};
use crate::model::{CONDITION_KEYS, FALLBACK_KEYS, FLAGS_KEY, RULES_KEYS};

/// The keys of a workflow whose values are never the name of a node.
const NO_EDGES: &[&str] = &["type", "id", "name", "label", "header", "description", "field", "flag", "value"];

/// What the actions of one mapping can name.
pub(crate) struct Scope<'a> {
    mapping: &'a Path,
    table: FxHashSet<&'a str>,
    pub(crate) targets: Targets,
    workflow: Option<PathBuf>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(snapshot: &Snapshot, mapping: &'a Path, root: Node<'a>) -> Scope<'a> {
        let table = root.get("actions").into_iter().flat_map(Node::entries).map(|entry| entry.name()).collect();
        Scope {
            mapping,
            table,
            targets: Targets::around(snapshot, mapping),
            workflow: workflow_beside(snapshot, mapping),
        }
    }

    fn skill(&self, written: &str) -> Option<Symbol> {
        let skill = &self.targets.skills()[self.targets.skill_named(written)?];
        Some(Symbol::new(NameKind::Skill, &skill.path, written.rsplit(':').next()?))
    }

    fn node(&self, name: &str) -> Option<Symbol> {
        self.workflow
            .as_ref()
            .filter(|_| self.targets.workflow.has(name))
            .map(|path| Symbol::new(NameKind::Action, path, name))
    }

    fn branch(&self, name: &str) -> Option<Symbol> {
        self.targets.workflow.dispatch.branch(name)?;
        Some(Symbol::new(NameKind::Action, self.workflow.as_ref()?, name))
    }

    /// In the order in which the checks resolve it.
    fn action(&self, written: &str) -> Option<Symbol> {
        (self.table.contains(written).then(|| Symbol::new(NameKind::Action, self.mapping, written)))
            .or_else(|| self.skill(written))
            .or_else(|| self.node(written))
            .or_else(|| self.skill(written.strip_prefix(DELEGATE)?))
            .or_else(|| self.branch(written))
    }
}

pub(crate) fn rules(root: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    RULES_KEYS.iter().filter_map(move |key| root.get(key)).flat_map(Node::items)
}

fn actions(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let fallbacks = FALLBACK_KEYS.iter().filter_map(move |key| root.get(key)).map(|it| it.get("action").unwrap_or(it));
    rules(root).filter_map(|rule| rule.get("action")).chain(fallbacks)
}

pub(crate) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let read = |mapping: &Path| snapshot.yaml(mapping).zip(snapshot.yaml(path));
    if is_mapping(snapshot, path) {
        return read(path).map(|(it, _)| in_mapping(&Scope::new(snapshot, path, it.root()), &it)).unwrap_or_default();
    }
    let folder = folder_of(path);
    let siblings = is_workflow(path).then(|| snapshot.list(folder));
    let mapping =
        siblings.iter().flat_map(|all| all.iter()).map(|it| folder.join(&it.name)).find(|it| is_mapping(snapshot, it));
    let found = mapping.and_then(|mapping| {
        read(&mapping).map(|(document, own)| in_workflow(&Scope::new(snapshot, &mapping, document.root()), own.root()))
    });
    found.unwrap_or_default()
}

fn in_mapping(scope: &Scope<'_>, document: &Document) -> Vec<Occurrence> {
    let (root, mut found) = (document.root(), Vec::new());
    let own = |kind: NameKind, node: Node<'_>, role: Role| {
        Some(Symbol::new(kind, scope.mapping, node.filled_text()?).in_scalar(node, role))
    };
    let entries = |key: &str| root.get(key).into_iter().flat_map(Node::entries);
    let flags: FxHashSet<&str> = entries(FLAGS_KEY).map(|flag| flag.name()).collect();
    found.extend(entries(FLAGS_KEY).filter_map(|flag| own(NameKind::Flag, flag.key, Role::Definition(flag.span()))));
    for rule in rules(root) {
        found.extend(rule.get("name").and_then(|name| own(NameKind::Rule, name, Role::Definition(rule.span()))));
        let conditions = CONDITION_KEYS.iter().filter_map(|key| rule.get(key)).flat_map(Node::entries);
        // A condition that has slipped out of its map still names its flag.
        let strays = rule.entries().filter(|entry| matches!(entry.value.text(), Some("T" | "F" | "U")));
        let uses = conditions.chain(strays).filter(|entry| flags.contains(entry.name()));
        found.extend(uses.filter_map(|entry| own(NameKind::Flag, entry.key, Role::Reference)));
    }
    found.extend(
        actions(root).filter_map(|node| Some(scope.action(node.filled_text()?)?.in_scalar(node, Role::Reference))),
    );
    for entry in entries("actions") {
        found.extend(own(NameKind::Action, entry.key, Role::Definition(entry.span())));
        let skills = invoked_skills(entry.value).into_iter();
        found.extend(skills.filter_map(|node| Some(scope.skill(node.text()?)?.in_scalar(node, Role::Reference))));
    }

    let used: FxHashSet<&str> = actions(root).filter_map(Node::text).collect();
    let names: FxHashSet<&str> = rules(root).filter_map(|rule| rule.get("name")?.text()).collect();
    for target in expectations_in(document).flatten().map(|expectation| expectation.target) {
        let is_rule = !used.contains(&*target.text) && names.contains(&*target.text);
        let symbol = if is_rule {
            Some(Symbol::new(NameKind::Rule, scope.mapping, &target.text))
        } else {
            scope.action(&target.text)
        };
        found.extend(symbol.filter(|_| !SPECIAL_TARGETS.contains(&&*target.text)).and_then(|symbol| {
            let span =
                Span::at(target.span.start() + document.text()[target.span].rfind(&symbol.name)?, symbol.name.len());
            Some(symbol.at(span, Role::Reference))
        }));
    }
    found
}

fn in_workflow(scope: &Scope<'_>, root: Node<'_>) -> Vec<Occurrence> {
    let nodes = root.get("nodes").into_iter().flat_map(Node::entries);
    let mut found: Vec<Occurrence> =
        nodes.filter_map(|it| Some(scope.node(it.name())?.in_scalar(it.key, Role::Definition(it.span())))).collect();
    let literals = &scope.targets.workflow.dispatch.literals;
    found.extend(literals.iter().filter_map(|literal| in_literal(scope, literal)));
    let actions: FxHashSet<Span> = literals.iter().map(|literal| literal.span).collect();
    for (key, node) in root.keyed_leaves() {
        let is_action = |text: &str| actions.contains(&node.span_of(Span::at(0, text.len())));
        let Some(text) = node.filled_text().filter(|text| !is_action(text)) else { continue };
        let edge = scope.node(text).filter(|_| !NO_EDGES.contains(&key) && !key.contains("skill"));
        let skill = || scope.skill(text).filter(|_| key.contains("skill") || text.contains(['-', ':']));
        found.extend(edge.or_else(skill).map(|symbol| symbol.in_scalar(node, Role::Reference)));
    }
    found
}

/// An action that is only a branch is defined by its first comparison.
fn in_literal(scope: &Scope<'_>, Literal { text, span }: &Literal) -> Option<Occurrence> {
    let (symbol, workflow) = (scope.action(text)?, &scope.targets.workflow);
    let is_first = workflow.dispatch.branch(text).is_some_and(|branch| branch.span == *span);
    let defines = is_first && symbol.home == workflow.path && !workflow.has(text);
    // A skill's name may follow a prefix.
    let name = Span::new(span.start() + text.len() - symbol.name.len(), span.end());
    Some(symbol.at(name, if defines { Role::Definition(*span) } else { Role::Reference }))
}

/// Actions share one set of names with skills, and routing tests name rules too.
pub(crate) fn vet_rename(snapshot: &Snapshot, renaming: &Renaming<'_>) -> Result<(), String> {
    let (symbol, new) = (renaming.symbol, renaming.new);
    if !matches!(symbol.kind, NameKind::Rule | NameKind::Action | NameKind::Skill) {
        return Ok(());
    }
    for path in renaming.files.iter().filter(|file| is_mapping(snapshot, file)) {
        let Some(document) = snapshot.yaml(path) else { continue };
        let scope = Scope::new(snapshot, path, document.root());
        let is_tested = || expectations_in(&document).flatten().any(|it| it.target.text == symbol.name);
        let is_action = || actions(document.root()).any(|action| action.text() == Some(new));
        if (SPECIAL_TARGETS.contains(&new) || (symbol.kind == NameKind::Rule && is_action())) && is_tested() {
            return Err(renaming.taken_by("an action or an outcome, which an `# expect:` test would then name"));
        }
        let is_in_scope =
            symbol.kind != NameKind::Rule && scope.action(&symbol.name).is_some_and(|it| it.home == symbol.home);
        let rival = scope
            .action(new)
            .filter(|it| it.kind != symbol.kind || it.home != symbol.home || it.kind == NameKind::Action);
        if is_in_scope && (rival.is_some() || scope.targets.built_ins.iter().any(|it| it == new)) {
            let kind = rival.map_or("built-in action", |rival| rival.kind.name());
            return Err(renaming.taken_by(&format!("another {kind} that {} can route to", name_of(snapshot, path))));
        }
    }
    Ok(())
}
