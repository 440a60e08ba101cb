//! The editor's ways to be rid of a finding without mending it: at its place, in its file, or everywhere.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Check, Diagnostic, Family};
use kleene_project::paths::{folder_of, is_json, relative};
use kleene_project::root::root_of;
use kleene_project::settings::{SETTINGS_FILE, settings_path_for};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{self, Value};
use kleene_syntax::yaml::{Document, Node, ScalarStyle};
use kleene_syntax::{Text, TextEdit};

use crate::general::General;
use crate::suppression::{suppress_at, suppress_in_file};

/// From the narrowest to the widest.
pub(crate) const WAYS: [fn(&Snapshot, &Diagnostic) -> Option<Fix>; 3] = [ignore_here, ignore_in_file, turn_off];

/// A `syntax/` finding tells that the other checks cannot be relied on.
pub(crate) fn may_be_silenced(diagnostic: &Diagnostic) -> bool {
    diagnostic.check().family() != General.name()
}

fn ignore_here(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Option<Fix> {
    let (check, place) = (diagnostic.check(), &diagnostic.place);
    let edit = suppress_at(snapshot, &place.path, check, place.span.start())?;
    Some(Fix::new(format!("Ignore {} here", code(check.code))).edit(&place.path, [edit]))
}

fn ignore_in_file(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Option<Fix> {
    let (check, path) = (diagnostic.check(), &diagnostic.place.path);
    let fix = Fix::new(format!("Ignore {} in this file", code(check.code)));
    if !is_json(path) {
        return Some(fix.edit(path, [suppress_in_file(snapshot, path, check)?]));
    }
    // JSON has no comments, so the settings carry it.
    let change = change_settings(snapshot, path, |settings, folder| {
        let glob = format!("/{}", escape_glob(&relative(path, folder)));
        let item = Value::map([("files", Value::List(vec![Value::text(glob)])), ("checks", off_entry(check))]);
        Some(vec![add_override(settings, item)?])
    });
    Some(fix.change(change?))
}

fn turn_off(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Option<Fix> {
    let check = diagnostic.check();
    let change = change_settings(snapshot, &diagnostic.place.path, |settings, _| {
        // An override that names the check or its family would turn it on again.
        let overrides = settings.root().get("overrides").into_iter().flat_map(Node::items).filter(|item| {
            let mut levels = item.get("checks").into_iter().flat_map(Node::entries);
            levels.any(|level| check.matches(level.name()) && level.value.text() != Some("off"))
        });
        let mut edits: Vec<TextEdit> = overrides.filter_map(|item| set_off(item, check)).collect();
        edits.push(set_off(settings.root(), check)?);
        edits.sort_by_key(|edit| edit.span);
        Some(edits)
    });
    Some(Fix::new(format!("Turn {} off in {SETTINGS_FILE}", code(check.code))).change(change?))
}

/// Edits the settings that govern `file`, or creates them in its root. `edits` also gets their folder.
fn change_settings(
    snapshot: &Snapshot,
    file: &Path,
    edits: impl Fn(&Document, &Path) -> Option<Vec<TextEdit>>,
) -> Option<Change> {
    if let Some(path) = settings_path_for(snapshot, file) {
        let edits = edits(&*snapshot.sound_yaml(&path)?, folder_of(&path))?;
        return Some(Change::Edit { path, edits });
    }
    let root = root_of(snapshot, file);
    let text = kleene_syntax::edit::apply("", &edits(&Document::parse(&Text::new("")), &root)?);
    Some(Change::Create { path: root.join(SETTINGS_FILE), text })
}

/// Unquoted, as the manual writes it.
fn off() -> Value {
    Value::Raw("off".to_owned())
}

fn off_entry(check: &Check) -> Value {
    Value::map([(check.code, off())])
}

/// `level` is the whole of the settings, or an override.
fn set_off(level: Node<'_>, check: &Check) -> Option<TextEdit> {
    let Some(checks) = level.entry("checks").filter(|_| !level.is_alias()) else {
        return add_key(level, "checks", &off_entry(check));
    };
    let Some(model) = checks.value.entry(check.code).or_else(|| checks.value.entries().next_back()) else {
        return edit::replace_entry(level, checks, &off_entry(check));
    };
    let is_plain = model.value.style() == Some(ScalarStyle::Plain);
    let value = if is_plain { off() } else { Value::text("off").styled_like(model.value) };
    match model.name() == check.code {
        true => edit::set_entry(checks.value, check.code, &value),
        false => edit::add_entry_after(checks.value, model, check.code, &value),
    }
}

fn add_override(settings: &Document, item: Value) -> Option<TextEdit> {
    let root = settings.root();
    match root.entry("overrides") {
        Some(overrides) if overrides.value.items().len() > 0 => edit::add_items(overrides.value, &[item]),
        Some(overrides) => edit::replace_entry(root, overrides, &Value::Dashed(vec![item], 2)),
        None => add_key(root, "overrides", &Value::Dashed(vec![item], 2)),
    }
}

/// Settings that are empty, or hold only comments, get the key in block style at their end.
fn add_key(level: Node<'_>, key: &str, value: &Value) -> Option<TextEdit> {
    match level.is_null() && level.span().is_empty() {
        true => Some(edit::first_entry(level.document(), key, value)),
        false => edit::add_entry(level, key, value),
    }
}

fn escape_glob(path: &str) -> String {
    path.chars().flat_map(|c| "\\*?[]{}".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
