//! Completion in a map.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_lint::names::NameKind;
use kleene_project::resolve::PathSort;
use kleene_syntax::pattern;

use crate::model::document::Status;
use crate::model::manifest;
use crate::model::map::Map;

pub(crate) fn complete(map: &Map, completer: &mut Completer<'_>) {
    completer.table(&[("", &manifest::KEYS.map(|key| format!("{key}: ")).concat())]);
    let (lead, path) = (completer.lead(), completer.path);
    if completer.takes_value("files") || pattern!(r"\b(file|source)\W*:[*_]* *`?[^\s`:]*$").is_match(completer.before())
    {
        completer.path(PathSort::MappedCode);
    } else if pattern!(r"\bstatus\W*:[*_ ]*$").is_match(lead) {
        for status in Status::OF_STATES.into_iter().chain([Status::NoUserState]) {
            completer.value(status.name(), CompletionKind::Value, "");
        }
    } else if !completer.is_in_yaml() {
        // At the start of an item, a whole link is what is wanted.
        let starts_item = ["-", "*"].contains(&lead.trim()) && lead.ends_with(' ');
        let is_wanted = starts_item || lead.ends_with('[') || completer.before()[lead.len()..].starts_with('S');
        for state in map.user_states().filter(|state| is_wanted && state.path != path) {
            let completion =
                completer.value(&state.id.to_string(), CompletionKind::Symbol(NameKind::State), &state.document.name);
            if starts_item {
                completion.text = state.link();
            }
        }
    }
}
