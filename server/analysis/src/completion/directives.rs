//! Directives, and the codes of checks.

use kleene_lint::completer::{Completer, CompletionKind};
use kleene_project::settings::Options;
use kleene_syntax::pattern;

use crate::{checks, family_names};

/// Whether the cursor is in a directive.
pub(super) fn complete(completer: &mut Completer<'_>) -> bool {
    let directive = pattern!(r"(?:#|<!--|//) *kleene:(.*)$").captures(completer.before());
    let Some(typed) = directive.and_then(|found| found.get(1)).map(|typed| typed.as_str()) else { return false };
    let option = typed.rsplit(' ').next().and_then(|word| word.split_once('='));
    match option {
        _ if typed.contains(" -- ") => {}
        _ if typed.rfind('[') > typed.rfind(']') => selectors().for_each(|(code, summary)| {
            completer.offer(completer.word("/"), code, CompletionKind::Value, &summary);
        }),
        Some((name, _)) => {
            Options::choices(name).iter().for_each(|choice| _ = completer.value(choice, CompletionKind::Value, ""))
        }
        None => {
            let options = Options::short_names().map(|name| format!("{name}="));
            for word in ["ignore[", "ignore-file[", "evidence["].map(str::to_owned).into_iter().chain(options) {
                completer.value(&word, CompletionKind::Key, "");
            }
        }
    }
    true
}

/// Every code, then every family, each with its summary.
pub(super) fn selectors() -> impl Iterator<Item = (&'static str, String)> {
    let families = family_names().map(|family| (family, "Every check of this family.".to_owned()));
    checks().map(|check| (check.code, check.summary())).chain(families)
}
