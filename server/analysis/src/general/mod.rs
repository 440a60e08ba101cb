//! The checks that every family's files get: can the file be read at all, and are the settings sound?
//!
//! Their codes start with `syntax/`.

pub(crate) mod checks;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use checks::unused_suppression::{self, Suppressions};
use kleene_db::{Query, ReadError, Snapshot, SourceError};
use kleene_lint::checks::limit::Excess;
use kleene_lint::checks::{internal_error, limit};
use kleene_lint::completer::Completer;
use kleene_lint::sifting::Sieve;
use kleene_lint::{Check, Family, Format, Input, Sink, Unit};
use kleene_project::settings::is_settings_file;
use kleene_syntax::{limits, yaml};

use crate::families::format_of;

pub(crate) struct General;

/// What most of the checks look at.
pub(crate) struct File<'a> {
    snapshot: &'a Snapshot,
    path: &'a Path,
    error: Option<SourceError>,
    yaml: Option<Arc<yaml::Document>>,
}

impl Input for File<'static> {
    type Borrowed<'a> = File<'a>;
    type Run = fn(&File<'_>, &mut Sink<'_>);
    type Traits = ();
}

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let text = snapshot.text(path).unwrap_or_default();
        let (yaml, front_matter, too_deep) = match format_of(snapshot, path) {
            Some(Format::Yaml) => (snapshot.yaml(path), None, None),
            Some(Format::Json) => (None, None, snapshot.json(path).and_then(|document| document.too_deep())),
            Some(Format::Toml) => (None, None, None),
            Some(Format::Other) => (None, None, limits::brackets_past(&text, limits::NESTING)),
            Some(Format::Markdown) | None => (None, snapshot.front_matter(path), limits::markdown_too_deep(&text)),
        };
        let file = File { snapshot, path, error: snapshot.try_source(path).err(), yaml };
        let mut unit = Unit::default();
        unit.run(snapshot, path, &file, checks::OF_A_FILE.iter().copied());

        let document = file.yaml.as_deref().or(front_matter.as_ref().map(|it| &it.yaml));
        let yaml_limit = document.and_then(|it| it.errors().first()).filter(|error| error.kind.is_limit());
        let excess = too_deep.map(Excess::Nesting).or(yaml_limit.map(Excess::Yaml));
        unit.is_refused = excess.is_some();
        let is_too_long = file.error == Some(SourceError::Read(ReadError::TooLarge));
        if let Some(excess) = excess.or(is_too_long.then_some(Excess::Bytes)) {
            unit.run(snapshot, path, &excess, [&limit::CHECK]);
        }
        unit.is_partial |=
            unit.is_refused || file.error.is_some() || (file.yaml.is_some() && snapshot.sound_yaml(path).is_none());
        FileUnit(Arc::new(unit))
    }
}

/// Judged last, once the sieve has seen all the other findings of a file.
pub(crate) fn unused_suppressions(snapshot: &Snapshot, path: &Path, sieve: &Sieve<'_>) -> Arc<Unit> {
    let mut unit = Unit::default();
    let text = snapshot.text(path).unwrap_or_default();
    unit.run(snapshot, path, &Suppressions { path, text, sieve }, [&unused_suppression::CHECK]);
    Arc::new(unit)
}

impl Family for General {
    fn name(&self) -> &'static str {
        "syntax"
    }

    fn checks(&self) -> Vec<&'static Check> {
        let others = [&limit::CHECK.check, &unused_suppression::CHECK.check, &internal_error::CHECK.check];
        checks::OF_A_FILE.iter().map(|it| &it.check).chain(others).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        is_settings_file(snapshot, path).then_some(Format::Yaml)
    }

    fn reserves(&self, snapshot: &Snapshot, path: &Path) -> bool {
        is_settings_file(snapshot, path)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        if is_settings_file(completer.snapshot, completer.path) {
            crate::completion::settings::complete(completer);
        }
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        format_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone()).into_iter().collect()
    }
}
