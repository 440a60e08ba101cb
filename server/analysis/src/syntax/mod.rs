//! The checks that every family's files get: can the file be read at all, and are the settings sound?

pub(crate) mod checks;

use std::path::Path;
use std::sync::Arc;

use kleene_syntax::yaml;

use crate::Check;
use crate::check::Unit;
use crate::db::{Query, Snapshot, SourceError};
use crate::family::{FAMILIES, Family, Format};

pub(crate) struct Syntax;

/// What the `syntax/` checks look at.
pub(crate) struct File<'a> {
    snapshot: &'a Snapshot,
    path: &'a Path,
    error: Option<SourceError>,
    yaml: Option<Arc<yaml::Document>>,
}

impl File<'_> {
    fn yaml_errors(&self) -> &[yaml::Error] {
        self.yaml.as_deref().map_or(&[], yaml::Document::errors)
    }
}

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let yaml = (format_of(snapshot, path) == Some(Format::Yaml)).then(|| snapshot.yaml(path)).flatten();
        let file = File { snapshot, path, error: snapshot.try_source(path).err(), yaml };
        let mut unit = Unit::default();
        unit.run(snapshot, path, &file, checks::ALL);
        unit.is_partial |= file.error.is_some() || (file.yaml.is_some() && snapshot.sound_yaml(path).is_none());
        FileUnit(Arc::new(unit))
    }
}

fn format_of(snapshot: &Snapshot, path: &Path) -> Option<Format> {
    FAMILIES.iter().find_map(|family| family.claim(snapshot, path))
}

impl Family for Syntax {
    fn name(&self) -> &'static str {
        "syntax"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL
            .iter()
            .map(|(check, _)| *check)
            .chain([&checks::unused_suppression::CHECK, &checks::internal_error::CHECK])
            .collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        snapshot.is_settings_file(path).then_some(Format::Yaml)
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        format_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone()).into_iter().collect()
    }
}
