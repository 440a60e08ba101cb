//! Permission rules, hooks, MCP servers and imports: the configuration of Claude Code and OpenCode.
//!
//! It is a part of the `kleene` binary and offers no stable Rust API.

mod checks;
mod ide;
mod model;
mod permit;
#[cfg(test)]
mod testing;

use std::path::Path;
use std::sync::Arc;

use kleene_db::{Query, Snapshot};
use kleene_lint::completer::Completer;
use kleene_lint::ide::Hover;
use kleene_lint::{Check, Family, Format, Unit};

use crate::model::file::{ConfigFile, Role, role_of};
pub use crate::model::question::Question;
pub use crate::permit::permit;

struct FileUnit(Arc<Unit>);

impl Query for FileUnit {
    const IS_TRANSIENT: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> FileUnit {
        let mut unit = Unit::default();
        if let Some(file) = ConfigFile::read(snapshot, path) {
            unit.members.push(path.to_owned());
            unit.run(snapshot, path, &file, checks::ALL.iter().copied());
            unit.is_partial |= file.fields().is_none() && file.role != Role::Memory;
            if !unit.findings.is_empty() && (file.is_kept() || file.is_for_other_hosts()) {
                unit.demote_to_info();
            }
        }
        FileUnit(Arc::new(unit))
    }
}

#[derive(Default)]
pub struct Configuration;

impl Family for Configuration {
    fn name(&self) -> &'static str {
        "config"
    }

    fn checks(&self) -> Vec<&'static Check> {
        checks::ALL.iter().map(|it| &it.check).collect()
    }

    fn claim(&self, snapshot: &Snapshot, path: &Path) -> Option<Format> {
        match role_of(snapshot, path)? {
            Role::Memory | Role::OpenCodeAgent => Some(Format::Markdown),
            Role::FrontMatter | Role::Expectations => None,
            _ => Some(Format::Json),
        }
    }

    fn checks_settings(&self) -> bool {
        true
    }

    fn units(&self, snapshot: &Snapshot, path: &Path) -> Vec<Arc<Unit>> {
        role_of(snapshot, path).map(|_| snapshot.get::<FileUnit>(path).0.clone()).into_iter().collect()
    }

    fn hover(&self, snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
        ide::hover::hover(&ConfigFile::read(snapshot, path)?, offset)
    }

    fn complete(&self, completer: &mut Completer<'_>) {
        ide::completion::complete(completer);
    }
}
