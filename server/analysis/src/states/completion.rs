//! Completion in a map.

use super::document::Status;
use super::manifest;
use super::map::Map;
use crate::completion::{Completer, Kind};
use crate::navigation::Kind as Symbol;

pub(super) fn complete(map: &Map, completer: &mut Completer<'_>) {
    completer.table(&[("", &manifest::KEYS.map(|key| format!("{key}: ")).concat())]);
    let (lead, path) = (completer.lead(), completer.path);
    if completer.takes_value("files") || pattern!(r"\b(file|source)\W*:[*_]* *`?[^\s`:]*$").is_match(completer.before())
    {
        completer.path_from(Some(map.root()));
    } else if pattern!(r"\bstatus\W*:[*_ ]*$").is_match(lead) {
        for status in Status::OF_STATES.into_iter().chain([Status::NoUserState]) {
            completer.value(status.name(), Kind::Value, "");
        }
    } else if !completer.is_in_yaml() {
        // At the start of an item, a whole link is what is wanted.
        let starts_item = ["-", "*"].contains(&lead.trim()) && lead.ends_with(' ');
        let is_wanted = starts_item || lead.ends_with('[') || completer.before()[lead.len()..].starts_with('S');
        for state in map.user_states().filter(|state| is_wanted && state.path != path) {
            let completion = completer.value(&state.id.to_string(), Kind::Symbol(Symbol::State), &state.document.name);
            if starts_item {
                completion.text = state.link();
            }
        }
    }
}
