//! The names that a workspace's components go by. Editing a body does not change them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_permissions::Action;
use kleene_project::plugin::{SkillFacts, plugin_name, skill_files_under};
use kleene_project::root::root_of;
use kleene_syntax::yaml::Node;

use super::file::{File, listed};
use super::permissions::own_access;
use super::place::{ComponentHost, ComponentKind, ComponentPlace, place_of};

#[derive(Clone, PartialEq)]
pub(crate) struct Member {
    pub(crate) path: PathBuf,
    pub(crate) place: ComponentPlace,
    pub(crate) name: String,
    /// The `name` of a plugin's command, to which it answers beside that of its file.
    alias: Option<String>,
    /// The patterns that its `permission.task` does not deny.
    pub(crate) children: Vec<String>,
    pub(crate) parents: Vec<String>,
    /// The tools of a tool's file, as the host names them: `file_export`, and `file` for the default export.
    pub(crate) tools: Vec<String>,
}

impl Member {
    pub(crate) fn lists(&self, child: &str) -> bool {
        self.children
            .iter()
            .any(|pattern| pattern == child || pattern.strip_suffix('*').is_some_and(|start| child.starts_with(start)))
    }
}

#[derive(PartialEq)]
pub(crate) struct Declared(Box<[Member]>);

impl Query for Declared {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Declared {
        let Some(file) = File::read(snapshot, path) else { return Declared(Box::default()) };
        let member = |kind: ComponentKind, name: String, fields: Option<Node<'_>>| {
            let task = fields.filter(|it| it.get("permission").is_some()).map(|fields| own_access(fields, "task"));
            let rules = task.iter().flat_map(|task| &task.exceptions);
            // Without any rule it may call all, but it lists none.
            let has_wildcard = fields
                .and_then(|fields| fields.get("permission")?.get("task"))
                .is_some_and(|task| task.get("*").unwrap_or(task).text() == Some("allow"));
            let has_alias = (kind, file.place.host) == (ComponentKind::Command, ComponentHost::ClaudePlugin);
            let exports = file.script.iter().flat_map(|script| &script.tools).map(|tool| tool.export);
            Member {
                tools: exports.map(|it| it.map_or(name.clone(), |it| format!("{name}_{}", &file.text[it]))).collect(),
                path: path.to_owned(),
                place: ComponentPlace { kind, ..file.place.clone() },
                name,
                alias: fields.filter(|_| has_alias).and_then(|it| it.get("name")?.filled_text()).map(str::to_owned),
                children: rules
                    .filter(|rule| rule.1 != Action::Deny)
                    .map(|rule| rule.0.as_str())
                    .chain(has_wildcard.then_some("*"))
                    .map(str::to_owned)
                    .collect(),
                parents: listed(fields.and_then(|fields| fields.get("parent")))
                    .into_iter()
                    .map(|(name, _)| name.to_owned())
                    .collect(),
            }
        };
        let inline = [ComponentKind::Agent, ComponentKind::Command]
            .into_iter()
            .flat_map(|kind| file.inline(kind).into_iter().map(move |(name, fields)| (kind, name, fields)));
        let own = file.name().map(|name| member(file.place.kind, name, file.fields()));
        Declared(
            own.into_iter()
                .chain(inline.map(|(kind, name, fields)| member(kind, name.to_owned(), Some(fields))))
                .collect(),
        )
    }
}

#[derive(Default, PartialEq)]
pub(crate) struct Registry {
    pub(crate) members: Vec<Member>,
    /// Every name that a member answers to, with its place in `members`.
    names: BTreeMap<(ComponentKind, String), Vec<usize>>,
    /// The prefixes that are the project's own, such as `acme-` for agents and `acme:` for commands.
    namespaces: Vec<(ComponentKind, String)>,
    plugins: BTreeSet<String>,
}

impl Query for Registry {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, root: &Path) -> Registry {
        const LEAST_IN_NAMESPACE: usize = 3;
        let mut registry = Registry::default();
        let mut prefixes: BTreeMap<(ComponentKind, String), usize> = BTreeMap::new();
        for path in snapshot.walk(root).unwrap_or_default().iter() {
            let declared = place_of(snapshot, path).and_then(|_| snapshot.get_rationed::<Declared>(path));
            for member in declared.iter().flat_map(|declared| &declared.0) {
                let kind = member.place.kind;
                let plugin = (member.place.host == ComponentHost::ClaudePlugin)
                    .then(|| plugin_name(snapshot, &member.place.base));
                registry.plugins.extend(plugin.clone());
                let short = member.name.rsplit(':').next().unwrap_or_default();
                let mut names = vec![member.name.clone(), member.place.stem.clone()];
                names.extend(
                    plugin.iter().flat_map(|plugin| [format!("{plugin}:{}", member.name), format!("{plugin}:{short}")]),
                );
                names.extend(plugin.iter().zip(&member.alias).map(|(plugin, alias)| {
                    format!("{plugin}:{}", alias.strip_prefix(&format!("{plugin}:")).unwrap_or(alias))
                }));
                names.sort();
                names.dedup();
                for name in names {
                    registry.names.entry((kind, name)).or_default().push(registry.members.len());
                }
                let prefix = match kind {
                    ComponentKind::Command => plugin
                        .or(member.name.split_once(':').map(|(folder, _)| folder.to_owned()))
                        .map(|prefix| prefix + ":"),
                    _ => member
                        .name
                        .split_inclusive('-')
                        .next()
                        .filter(|prefix| prefix.ends_with('-'))
                        .map(str::to_owned),
                };
                *prefixes.entry((kind, prefix.unwrap_or_default())).or_default() += 1;
                registry.members.push(member.clone());
            }
        }
        let mut totals: BTreeMap<ComponentKind, usize> = BTreeMap::new();
        prefixes.iter().for_each(|((kind, _), count)| *totals.entry(*kind).or_default() += count);
        let own = prefixes.iter().filter(|((kind, prefix), count)| {
            !prefix.is_empty()
                && (*kind == ComponentKind::Command || (**count >= LEAST_IN_NAMESPACE && 2 * **count > totals[kind]))
        });
        registry.namespaces = own.map(|(key, _)| key.clone()).collect();
        registry
    }
}

impl Registry {
    pub(crate) fn around(snapshot: &Snapshot, path: &Path) -> Arc<Registry> {
        snapshot.get(&root_of(snapshot, path))
    }

    /// Of several with one name, the one beside `from` comes first.
    pub(crate) fn find(&self, kind: ComponentKind, name: &str, from: &ComponentPlace) -> Option<&Member> {
        self.named(kind, name).min_by_key(|member| (!member.place.shares_host(from), member.place.base != from.base))
    }

    /// The file of a tool, which may have a `_` in its own name.
    pub(crate) fn file_of_tool(&self, name: &str, from: &ComponentPlace) -> Option<&Member> {
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('_').map(|(at, _)| at));
        ends.find_map(|end| self.find(ComponentKind::Tool, &name[..end], from))
    }

    pub(crate) fn named<'a>(&'a self, kind: ComponentKind, name: &str) -> impl Iterator<Item = &'a Member> + use<'a> {
        self.names.get(&(kind, name.to_owned())).into_iter().flatten().map(|&index| &self.members[index])
    }

    /// The candidates for a misspelled name. Among thousands, comparing each with all would take quadratic time.
    pub(crate) fn names_around(&self, kind: ComponentKind, name: &str) -> impl Iterator<Item = &str> {
        const MOST_ON_EACH_SIDE: usize = 200;
        let key = (kind, name.to_owned());
        let before = self.names.range(..key.clone()).rev().take(MOST_ON_EACH_SIDE);
        let after = self.names.range(key..).take(MOST_ON_EACH_SIDE);
        before.chain(after).filter(move |(key, _)| key.0 == kind).map(|(key, _)| key.1.as_str())
    }

    pub(crate) fn has_plugin(&self, name: &str) -> bool {
        self.plugins.contains(name)
    }

    pub(crate) fn is_in_namespace(&self, kind: ComponentKind, name: &str) -> bool {
        self.namespaces.iter().any(|(own, prefix)| *own == kind && name.starts_with(prefix))
    }
}

/// The names and the folders of a root's skills. It reads every skill, so it is for the few files that need it.
pub(crate) struct SkillNames(pub(crate) BTreeSet<String>);

impl Query for SkillNames {
    fn compute(snapshot: &Snapshot, root: &Path) -> SkillNames {
        let files = skill_files_under(snapshot, root);
        let facts = files.iter().map_while(|path| snapshot.get_rationed::<SkillFacts>(path));
        SkillNames(facts.flat_map(|skill| [skill.name.clone(), skill.folder_name().to_owned()]).collect())
    }
}
