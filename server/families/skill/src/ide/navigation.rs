//! A skill's name: in its own front matter, in an agent's `skills`, and in prose.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::mentions::{Word, nearest, words};
use kleene_lint::names::{NameKind, Occurrence, Renaming, Role, Symbol};
use kleene_project::hosts::is_host_settings;
use kleene_project::paths::{file_name, folder_of, is_markdown};
use kleene_project::plugin::{SkillFacts, plugin_name, plugin_root_of};
use kleene_project::root::{name_of, root_of};
use kleene_project::skills::is_skill;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Cursor, Node};
use kleene_syntax::{Span, Text};

use crate::model::name::is_valid;
use crate::model::peers::SkillIndex;

fn may_name_skills(path: &Path) -> bool {
    is_markdown(path) || is_host_settings(path) || file_name(path).starts_with("opencode.json")
}

/// `Skill(name)` for Claude Code, or a key under `permission.skill` for OpenCode. A rename must not lift such a rule.
fn is_in_permission(snapshot: &Snapshot, path: &Path, text: &Text, word: &Word<'_>) -> bool {
    let is_under_key = || {
        if !is_markdown(path) {
            return snapshot
                .json(path)
                .is_some_and(|it| it.keys_at(word.span.start()).ends_with(&["permission", "skill"]));
        }
        let header = Span::new(0, snapshot.front_matter(path).map_or(0, |it| it.body_start));
        word.span.end() < header.end()
            && Cursor::at(text, header, word.span.start()).is_some_and(|it| it.is("**.permission.skill"))
    };
    word.is_argument_of(&["Skill"]) || is_under_key()
}

pub(crate) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let Some(text) = may_name_skills(path).then(|| snapshot.text(path)).flatten() else {
        return Vec::new();
    };
    let (index, front_matter) = (snapshot.get::<SkillIndex>(&root_of(snapshot, path)), snapshot.front_matter(path));
    let field = |key: &str| front_matter.as_ref()?.yaml.root().get(key);
    let own = is_skill(snapshot, path).then(|| snapshot.get::<SkillFacts>(path));
    let mut found = Vec::from_iter(own.as_ref().map(|own| {
        let symbol = Symbol::new(NameKind::Skill, path, &own.name);
        match field("name").filter(|_| own.name_span.is_some()) {
            Some(name) => symbol.in_scalar(name, Role::Definition(Span::new(0, text.len()))),
            None => symbol.at(text.line(0), Role::Anchor),
        }
    }));
    let (listing, naming) = (field("skills").map(Node::span), field("name").map(Node::span));
    // What a user would say routes by its words, so it is no mention.
    let is_quoted = |span: Span| own.iter().flat_map(|own| &own.phrases).any(|phrase| phrase.span.contains(span));
    for word in words(snapshot, path, &text).filter(|word| !index.named(word.name).is_empty() && !is_quoted(word.span))
    {
        let role = match () {
            () if listing.is_some_and(|it| it.contains(word.span))
                || is_in_permission(snapshot, path, &text, &word) =>
            {
                Some(Role::Reference)
            }
            () if naming.is_some_and(|it| it.contains(word.span)) => None,
            () => word.role(&["skill"], &['/', '$']),
        };
        let has_prefix = |skill: &&PathBuf| {
            word.prefix().is_none_or(|prefix| {
                plugin_root_of(snapshot, skill).is_some_and(|it| plugin_name(snapshot, &it) == prefix)
            })
        };
        let skills = nearest(path, index.named(word.name).iter().filter(has_prefix), |skill| skill);
        let role = role.map(|role| if skills.len() > 1 { Role::Mention } else { role });
        found.extend(
            skills
                .into_iter()
                .filter_map(|skill| Some(Symbol::new(NameKind::Skill, skill, word.name).at(word.span, role?))),
        );
    }
    found
}

pub(crate) fn vet_rename(snapshot: &Snapshot, renaming: &mut Renaming<'_>) -> Result<(), String> {
    let (Symbol { kind, home, name }, new) = (renaming.symbol, renaming.new);
    let (root, folder) = (root_of(snapshot, home), folder_of(home));
    // Claude Code starts a command and a skill with the same slash.
    let is_rival = |other: &&PathBuf| match kind {
        NameKind::Command => plugin_root_of(snapshot, other) == plugin_root_of(snapshot, home),
        _ => *kind == NameKind::Skill && *other != home,
    };
    if let Some(other) = snapshot.get::<SkillIndex>(&root).named(new).iter().find(is_rival) {
        return Err(renaming.taken_by(&name_of(snapshot, other)));
    }
    if *kind != NameKind::Skill {
        return Ok(());
    }
    if !is_valid(new) {
        return Err(format!(
            "{} is not a valid name for a skill. Use 1 to 64 lowercase letters, digits and single inner hyphens.",
            code(new)
        ));
    }
    for file in snapshot.walk(&root).unwrap_or_default().iter().filter(|file| may_name_skills(file)) {
        let Some(text) = snapshot.text(file).filter(|text| text.contains("permission")) else { continue };
        let is_start = |word: &Word<'_>| {
            text.as_str()[word.span.end()..].starts_with('*')
                && name.starts_with(word.name) != new.starts_with(word.name)
        };
        if let Some(word) =
            words(snapshot, file, &text).filter(is_start).find(|word| is_in_permission(snapshot, file, &text, word))
        {
            return Err(renaming.changes_permission(&format!("{}*", word.name), &name_of(snapshot, file)));
        }
    }
    // A folder with a name of its own keeps it, and the root is not ours to move.
    if file_name(folder) == name && folder != root {
        renaming.moves(folder, new);
    }
    Ok(())
}
