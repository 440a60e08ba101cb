//! Directives, and the codes of checks.

use super::{Completer, Kind};
use crate::settings::Options;
use crate::{checks, family_names};

/// Whether the cursor is in a directive.
pub(super) fn complete(completer: &mut Completer<'_>) -> bool {
    let directive = pattern!(r"(?:#|<!--|//) *kleene:(.*)$").captures(completer.before());
    let Some(typed) = directive.and_then(|found| found.get(1)).map(|typed| typed.as_str()) else { return false };
    let option = typed.rsplit(' ').next().and_then(|word| word.split_once('='));
    match option {
        _ if typed.contains(" -- ") => {}
        _ if typed.rfind('[') > typed.rfind(']') => completer.codes(|completer, code, summary| {
            completer.offer(completer.word("/"), code, Kind::Value, summary);
        }),
        Some((name, _)) => {
            Options::choices(name).iter().for_each(|choice| _ = completer.value(choice, Kind::Value, ""))
        }
        None => {
            let options = Options::short_names().map(|name| format!("{name}="));
            for word in ["ignore[", "ignore-file["].map(str::to_owned).into_iter().chain(options) {
                completer.value(&word, Kind::Key, "");
            }
        }
    }
    true
}

impl Completer<'_> {
    /// Every code, then every family.
    pub(crate) fn codes(&mut self, offer: impl Fn(&mut Self, &str, &str)) {
        checks().for_each(|check| offer(self, check.code, &check.summary()));
        family_names().for_each(|family| offer(self, family, "Every check of this family."));
    }
}
