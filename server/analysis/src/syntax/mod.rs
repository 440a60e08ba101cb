//! The checks that every family's files get: can the file be read at all, and are the settings sound?

pub(crate) mod checks;

use std::path::Path;
use std::sync::Arc;

use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{limits, yaml};

use crate::Check;
use crate::check::Unit;
use crate::completion::Completer;
use crate::db::{Query, Snapshot, SourceError};
use crate::family::{FAMILIES, Family, Format};

pub(crate) struct Syntax;

/// What the `syntax/` checks look at.
pub(crate) struct File<'a> {
    snapshot: &'a Snapshot,
    path: &'a Path,
    error: Option<SourceError>,
    yaml: Option<Arc<yaml::Document>>,
    front_matter: Option<Arc<FrontMatter>>,
    /// Where Markdown, JSON or source code passes the limit of nesting.
    too_deep: Option<usize>,
}

impl File<'_> {
    /// The first fault in the file's YAML or front matter, if that is a limit.
    fn yaml_limit(&self) -> Option<&yaml::Error> {
        let document = self.yaml.as_deref().or(self.front_matter.as_ref().map(|front_matter| &front_matter.yaml))?;
        document.errors().first().filter(|error| error.kind.is_limit())
    }
}

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let text = snapshot.text(path).unwrap_or_default();
        let (yaml, front_matter, too_deep) = match format_of(snapshot, path) {
            Some(Format::Yaml) => (snapshot.yaml(path), None, None),
            Some(Format::Other) => (None, None, limits::brackets_past(&text, limits::NESTING)),
            Some(Format::Markdown) | None => (None, snapshot.front_matter(path), limits::markdown_too_deep(&text)),
        };
        let file = File { snapshot, path, error: snapshot.try_source(path).err(), yaml, front_matter, too_deep };
        let mut unit = Unit::default();
        unit.run(snapshot, path, &file, checks::ALL);
        unit.is_refused = too_deep.is_some() || file.yaml_limit().is_some();
        unit.is_partial |=
            unit.is_refused || file.error.is_some() || (file.yaml.is_some() && snapshot.sound_yaml(path).is_none());
        FileUnit(Arc::new(unit))
    }
}

pub(crate) fn format_of(snapshot: &Snapshot, path: &Path) -> Option<Format> {
    FAMILIES.iter().find_map(|family| family.claim(snapshot, path))
}

impl Family for Syntax {
    fn name(&self) -> &'static str {
        "syntax"
    }

    fn checks(&self) -> Vec<&'static Check> {
        [checks::all(), vec![&checks::unused_suppression::CHECK, &checks::internal_error::CHECK]].concat()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        snapshot.is_settings_file(path).then_some(Format::Yaml)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        if completer.snapshot.is_settings_file(completer.path) {
            crate::settings::completion::complete(completer);
        }
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        format_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone()).into_iter().collect()
    }
}
