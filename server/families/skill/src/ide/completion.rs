//! Completion in a skill's front matter.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::hosts::tools::CLAUDE_TOOLS;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::root::root_of;
use kleene_project::skills::is_skill;

use crate::model::fields::{FIELDS, FieldType};
use crate::model::peers::SkillIndex;

pub(crate) fn complete(completer: &mut Completer<'_>) {
    let (snapshot, path) = (completer.snapshot, completer.path);
    // In an agent's front matter.
    if completer.takes_value("skills") {
        let index = snapshot.get::<SkillIndex>(&root_of(snapshot, path));
        index
            .names()
            .into_iter()
            .for_each(|name| _ = completer.value(name, CompletionKind::Symbol(NameKind::Skill), ""));
    }
    for field in FIELDS.iter().filter(|_| is_skill(snapshot, path)) {
        if completer.takes_key("") {
            completer.key(field.key, CompletionKind::Key, field.purpose);
        }
        let values = match field.takes {
            _ if !completer.takes_value(field.key) => &[][..],
            _ if field.key == "name" => &[file_name(folder_of(path))],
            FieldType::Boolean => &["true", "false"],
            FieldType::OneOf(choices) => choices,
            FieldType::Tools => CLAUDE_TOOLS,
            _ => &[],
        };
        values.iter().for_each(|value| _ = completer.value(value, CompletionKind::Value, ""));
    }
}
