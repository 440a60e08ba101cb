//! Findings as SARIF 2.1.0.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use kleene_db::Snapshot;
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Check, Diagnostic, Place, Severity};
use kleene_project::paths;
use kleene_syntax::{ColumnUnit, TextEdit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::fingerprint::fingerprints;

const UNSAFE_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const ROOT: &str = "SRCROOT";
/// Not `primaryLocationLineHash`: GitHub's upload action fills that in, and warns of each value that is not its own.
const FINGERPRINT: &str = "kleene/v1";

pub(super) fn sarif(snapshot: &Snapshot, listed: &[&Diagnostic], root: &Path) -> Result<String> {
    let checks: BTreeMap<&str, &Check> = listed.iter().map(|found| (found.code(), found.check())).collect();
    let result = |(found, fingerprint): (&&Diagnostic, String)| {
        let related = found.related.iter().enumerate().map(|(id, (place, label))| {
            json!({"id": id, "physicalLocation": location(root, place), "message": message(label)})
        });
        json!({
            "ruleId": found.code(),
            "ruleIndex": checks.range(..found.code()).count(),
            "level": level(found.severity()),
            "message": message(found.message()),
            "locations": [{"physicalLocation": location(root, &found.place)}],
            "partialFingerprints": {FINGERPRINT: fingerprint},
            "relatedLocations": related.collect::<Value>(),
            "fixes": found.fixes(snapshot).iter().filter_map(|it| fix(snapshot, root, it)).collect::<Value>(),
            "properties": {"data": found.data()},
        })
    };
    let run = json!({
        "tool": {"driver": {"name": "kleene", "version": env!("CARGO_PKG_VERSION"), "rules": checks.values().map(|it| rule(it)).collect::<Value>()}},
        "originalUriBaseIds": {ROOT: Url::from_directory_path(root).map_or(json!({}), |uri| json!({"uri": uri}))},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": listed.par_iter().zip(fingerprints(listed, root)).map(result).collect::<Vec<Value>>(),
    });
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    Ok(serde_json::to_string_pretty(&log)? + "\n")
}

fn rule(check: &Check) -> Value {
    json!({
        "id": check.code,
        "name": check.name(),
        "shortDescription": {"text": check.summary()},
        "fullDescription": {"text": check.summary()},
        "help": {"text": check.manual(), "markdown": check.manual()},
        "defaultConfiguration": {"level": level(check.severity)},
        "properties": {"tags": [check.family()]},
    })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// In a message, brackets make a link and braces an argument.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn artifact(root: &Path, path: &Path) -> Value {
    if !path.starts_with(root)
        && let Ok(uri) = Url::from_file_path(path)
    {
        return json!({"uri": uri});
    }
    let name = paths::relative(path, root);
    json!({"uri": utf8_percent_encode(&name, UNSAFE_IN_URI).to_string(), "uriBaseId": ROOT})
}

fn region(place: &Place) -> Value {
    let (start, end) = place.range(ColumnUnit::Char);
    json!({"startLine": start.line + 1, "startColumn": start.column + 1, "endLine": end.line + 1, "endColumn": end.column + 1})
}

fn location(root: &Path, place: &Place) -> Value {
    json!({"artifactLocation": artifact(root, &place.path), "region": region(place)})
}

/// SARIF can only edit files that exist.
fn fix(snapshot: &Snapshot, root: &Path, fix: &Fix) -> Option<Value> {
    let change = |change: &Change| {
        let Change::Edit { path, edits } = change else { return None };
        let text = snapshot.source(path).filter(|_| !edits.is_empty())?.text;
        let replacement = |edit: &TextEdit| {
            let place = Place { path: path.clone(), text: text.clone(), span: edit.span };
            json!({"deletedRegion": region(&place), "insertedContent": {"text": edit.text}})
        };
        Some(
            json!({"artifactLocation": artifact(root, path), "replacements": edits.iter().map(replacement).collect::<Value>()}),
        )
    };
    let changes: Vec<Value> = fix.changes.iter().map(change).collect::<Option<_>>()?;
    let properties = json!({"safety": fix.safety, "preferred": fix.is_preferred});
    (!changes.is_empty())
        .then(|| json!({"description": message(&fix.title), "artifactChanges": changes, "properties": properties}))
}
