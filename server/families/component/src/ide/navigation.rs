//! The names of agents and commands: in fields, in a host's config, and in prose.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::mentions::{nearest, words};
use kleene_lint::names::{NameKind, Occurrence, PathUse, Renaming, Role, Symbol};
use kleene_project::hosts::is_host_settings;
use kleene_project::paths::is_markdown;
use kleene_project::plugin::plugin_root_of;
use kleene_project::root::name_of;
use kleene_syntax::Span;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::model::file::File;
use crate::model::permissions::wildcard;
use crate::model::place::{ComponentHost, ComponentKind};
use crate::model::plugin_paths::{plugin_folders, plugin_paths};
use crate::model::references::{Usage, references};
use crate::model::registry::{Member, Registry};

const KINDS: [(ComponentKind, NameKind); 2] =
    [(ComponentKind::Agent, NameKind::Agent), (ComponentKind::Command, NameKind::Command)];

/// A name stands without the plugin or the folders before it.
fn symbol(kind: ComponentKind, home: &Path, written: &str) -> Option<Symbol> {
    Some(Symbol::new(KINDS.iter().find(|it| it.0 == kind)?.1, home, written.rsplit([':', '/']).next()?))
}

fn task_rules<'a>(file: &'a File) -> impl Iterator<Item = Node<'a>> {
    let agents = file.opencode_agents().into_iter();
    agents.filter_map(|agent| agent.get("permission")?.get("task")).flat_map(Node::entries).map(|rule| rule.key)
}

pub(crate) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let file = File::read(snapshot, path);
    let has_prose = is_markdown(path)
        || is_host_settings(path)
        || file.as_ref().is_some_and(|it| !it.inline(ComponentKind::Command).is_empty());
    let Some(text) = (has_prose || file.is_some()).then(|| snapshot.text(path)).flatten() else { return Vec::new() };
    let registry = Registry::around(snapshot, path);
    let mut found = file.as_ref().map(|file| in_fields(file, &registry)).unwrap_or_default();
    let naming = snapshot.front_matter(path).and_then(|it| it.yaml.root().get("name").map(Node::span));
    for word in
        words(snapshot, path, &text).filter(|word| has_prose && !naming.is_some_and(|it| it.contains(word.span)))
    {
        let as_argument = |tools: &[&str]| word.is_argument_of(tools).then_some(Role::Reference);
        let roles = [
            as_argument(&["Agent", "Task"])
                .or_else(|| word.role(&["agent", "subagent", "subagent_type", "matcher"], &['@'])),
            as_argument(&["Skill", "SlashCommand"]).or_else(|| word.role(&["command"], &['/'])),
        ];
        for ((kind, _), role) in KINDS.into_iter().zip(roles).filter_map(|(kind, role)| Some((kind, role?))) {
            // A command is known by its slash.
            if kind == ComponentKind::Command
                && role == Role::Mention
                && !text.as_str()[..word.span.end() - word.whole.len()].ends_with('/')
            {
                continue;
            }
            let members: Vec<&Member> = match &file {
                Some(file) => Vec::from_iter(
                    registry.find(kind, word.whole, &file.place).filter(|it| it.place.shares_host(&file.place)),
                ),
                None => nearest(path, registry.named(kind, word.whole), |member| &member.path),
            };
            let role = if members.len() > 1 { Role::Mention } else { role };
            found.extend(
                members.into_iter().filter_map(|it| Some(symbol(kind, &it.path, word.name)?.at(word.span, role))),
            );
        }
    }
    found
}

fn in_fields(file: &File, registry: &Registry) -> Vec<Occurrence> {
    let (path, kind) = (&file.path, file.place.kind);
    let own = file.name().and_then(|name| symbol(kind, path, &name)).map(|symbol| {
        match file
            .field("name")
            .filter(|name| name.text().is_some_and(|it| it.trim().rsplit(':').next() == Some(&symbol.name)))
        {
            Some(name) => symbol.in_scalar(name, Role::Definition(Span::new(0, file.text.len()))),
            None => symbol.at(file.anchor(), Role::Anchor),
        }
    });
    let mut found = Vec::from_iter(own);
    let named =
        |kind: ComponentKind, written: &str| symbol(kind, &registry.find(kind, written, &file.place)?.path, written);
    for (kind, _) in KINDS {
        for entry in file.inline_entries(kind) {
            // The config may only add to an agent that has a file.
            let with_file = registry
                .named(kind, entry.name())
                .find(|it| it.path != *path && it.place.host == ComponentHost::OpenCode);
            let role = if with_file.is_some() { Role::Reference } else { Role::Definition(entry.span()) };
            found.extend(
                symbol(kind, with_file.map_or(path, |it| &it.path), entry.name())
                    .map(|it| it.in_scalar(entry.key, role)),
            );
        }
    }
    for reference in references(file)
        .into_iter()
        .filter(|it| !matches!(it.usage, Usage::Lists | Usage::Mentions) || !is_markdown(path))
    {
        found.extend(named(reference.kind, reference.name).map(|symbol| {
            let role = if reference.usage == Usage::Mentions { Role::Mention } else { Role::Reference };
            let span = Span::new(reference.span.end() - symbol.name.len(), reference.span.end());
            match reference.scalar {
                Some(scalar) => symbol.in_scalar(scalar, role),
                None => symbol.at(span, role),
            }
        }));
    }
    // A rule that denies an agent must follow its name, or the rename would lift it.
    let others = task_rules(file).chain(file.field("default_agent"));
    found.extend(
        others.filter_map(|node| Some(named(ComponentKind::Agent, node.text()?)?.in_scalar(node, Role::Reference))),
    );
    found
}

pub(crate) fn paths(snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
    let Some(file) = File::read(snapshot, path) else { return Vec::new() };
    plugin_paths(snapshot, &file).into_iter().map(|it| it.written).chain(plugin_folders(snapshot, &file)).collect()
}

pub(crate) fn vet_rename(snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
    let (Symbol { kind, home, name }, new) = (renaming.symbol, renaming.new);
    let is_beside =
        |it: &&Member| it.place.host.is_claude() && Some(&it.place.base) == plugin_root_of(snapshot, home).as_ref();
    if *kind == NameKind::Skill
        && let Some(command) = Registry::around(snapshot, home).named(ComponentKind::Command, new).find(is_beside)
    {
        return Err(renaming.taken_by(&name_of(snapshot, &command.path)));
    }
    let (Some(&(kind, _)), Some(file)) = (KINDS.iter().find(|it| it.1 == *kind), File::read(snapshot, home)) else {
        return Ok(());
    };
    if new.contains('.') {
        return Err(format!("{} is not a valid name. Use letters, digits, `_` and `-`.", code(new)));
    }
    let registry = Registry::around(snapshot, home);
    let folders = file.place.stem.rsplit_once('/').map(|(folders, _)| format!("{folders}/")).unwrap_or_default();
    let spelled = if kind == ComponentKind::Command { format!("{folders}{new}") } else { new.to_owned() };
    let is_rival = |it: &&Member| {
        let is_in_reach = it.place.base == file.place.base
            || (it.place.host == file.place.host && it.place.host != ComponentHost::ClaudePlugin);
        is_in_reach && (it.path != *home || !is_markdown(home))
    };
    if let Some(rival) = registry.named(kind, &spelled).find(is_rival) {
        return Err(renaming.taken_by(&name_of(snapshot, &rival.path)));
    }
    if kind == ComponentKind::Agent {
        if let Some(built_in) = file
            .place
            .host
            .program()
            .built_in_agents()
            .iter()
            .find(|it| **it == new || (**it == name && !is_markdown(home)))
        {
            return Err(format!("{} is the name of a built-in agent.", code(built_in)));
        }
        for other in registry
            .members
            .iter()
            .filter_map(|it| File::read(snapshot, &it.path))
            .filter(|it| it.place.shares_host(&file.place))
        {
            let tells_apart = |pattern: &&str| {
                wildcard(pattern).is_some_and(|wildcard| wildcard.is_match(name) != wildcard.is_match(new))
            };
            if let Some(pattern) = task_rules(&other).filter_map(Node::text).find(tells_apart) {
                return Err(renaming.changes_permission(pattern, &name_of(snapshot, &other.path)));
            }
        }
    }
    if is_markdown(home) && home.file_stem().is_some_and(|stem| stem == &**name) {
        renaming.moves(home, &format!("{new}.md"));
    }
    Ok(())
}
