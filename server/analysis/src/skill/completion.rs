//! Completion in a skill's front matter.

use super::fields::{FIELDS, Shape};
use super::is_skill;
use super::peers::Index;
use crate::completion::{Completer, Kind};
use crate::navigation::Kind as Symbol;
use crate::paths::{file_name, folder_of};
use crate::plugin::CLAUDE_TOOLS;

pub(super) fn complete(completer: &mut Completer<'_>) {
    let (snapshot, path) = (completer.snapshot, completer.path);
    // In an agent's front matter.
    if completer.takes_value("skills") {
        let index = snapshot.get::<Index>(&snapshot.root_of(path));
        index.names().into_iter().for_each(|name| _ = completer.value(name, Kind::Symbol(Symbol::Skill), ""));
    }
    for field in FIELDS.iter().filter(|_| is_skill(snapshot, path)) {
        if completer.takes_key("") {
            completer.key(field.key, Kind::Key, field.purpose);
        }
        let values = match field.shape {
            _ if !completer.takes_value(field.key) => &[][..],
            _ if field.key == "name" => &[file_name(folder_of(path))],
            Shape::Boolean => &["true", "false"],
            Shape::OneOf(choices) => choices,
            Shape::Tools => CLAUDE_TOOLS,
            _ => &[],
        };
        values.iter().for_each(|value| _ = completer.value(value, Kind::Value, ""));
    }
}
