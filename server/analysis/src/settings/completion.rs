//! Completion in `.kleene.yaml`.

use super::Level;
use super::file::FILE_KEYS;
use super::keys::KEYS;
use crate::completion::{Completer, Kind};

pub(crate) fn complete(completer: &mut Completer<'_>) {
    completer.table(&[("", "version: exclude: baseline: overrides:"), ("overrides", "files: reason:")]);
    for scope in ["", "overrides."] {
        let options = KEYS.iter().map(|key| (key.name, key.choices)).chain([("checks", &[][..])]);
        for (name, choices) in options.chain(FILE_KEYS.iter().filter(|_| scope.is_empty()).map(|&name| (name, &[][..])))
        {
            let (section, key) = name.split_once('.').unwrap_or(("", name));
            let (keys, own) = (format!("{}:", if section.is_empty() { key } else { section }), format!("{key}:"));
            completer.table(&[
                (scope, &keys),
                (&format!("{scope}{section}"), &own),
                (&format!("{scope}{name}"), &choices.join(" ")),
            ]);
        }
        if completer.takes_key(&format!("{scope}checks")) {
            completer.codes(|completer, code, summary| completer.key(code, Kind::Key, summary));
        }
        completer.table(&[(&format!("{scope}checks.*"), &Level::NAMES.join(" "))]);
    }
    if completer.takes_value("exclude|baseline") || completer.takes_value("*.files") {
        completer.path_from(None);
    }
}
