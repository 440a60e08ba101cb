//! Which files get diagnostics, and in what order.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_analysis as analysis;
use kleene_lint::FileDiagnostics;
use kleene_project::root::root_of;
use kleene_project::settings::{Config, is_excluded};
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use super::view::View;

/// The findings of one file that is ours.
pub(super) struct SurveyedFile {
    pub(super) path: PathBuf,
    pub(super) root: PathBuf,
    /// It has a version if the file is open.
    pub(super) params: PublishDiagnosticsParams,
    pub(super) is_provisional: bool,
}

/// Reports the open files, from the one edited last, and then the other members of their units.
///
/// Unless `take` breaks off, it tells whether a full snapshot may find more.
pub(super) fn open_units(view: &View, mut take: impl FnMut(SurveyedFile) -> ControlFlow<()>) -> ControlFlow<(), bool> {
    let mut is_provisional = false;
    let mut members = BTreeSet::new();
    for document in view.documents.iter() {
        let found = document
            .paths
            .iter()
            .map(|path| analysis::diagnostics(&view.snapshot, path))
            .reduce(merge)
            .unwrap_or_default();
        is_provisional |= found.is_provisional;
        if !found.members.is_empty() {
            take(report(view, &document.paths[0], document.uri.clone(), Some(document.version), &found))?;
        }
        members.extend(found.members);
    }
    for report in members.iter().filter_map(|path| unopened(view, path)) {
        is_provisional |= report.is_provisional;
        take(report)?;
    }
    ControlFlow::Continue(is_provisional)
}

pub(super) fn walks(view: &View) -> Vec<Arc<[PathBuf]>> {
    Config::of(&view.snapshot).folders.iter().filter_map(|folder| view.snapshot.walk(folder)).collect()
}

/// Reports the files of the workspace that are not open and have findings. `advance` hears how many of all are done.
pub(super) fn workspace(view: &View, advance: impl Fn(usize, usize), mut take: impl FnMut(SurveyedFile)) {
    const FILES_IN_A_STEP: usize = 64;
    let walks = walks(view);
    let total = walks.iter().map(|files| files.len()).sum();
    let files = walks.iter().flat_map(|files| files.iter()).enumerate().map(|(done, path)| {
        done.is_multiple_of(FILES_IN_A_STEP).then(|| advance(done, total));
        path
    });
    for path in files {
        match analysis::is_ours(&view.snapshot, path).then(|| unopened(view, path)).flatten() {
            Some(report) if !report.params.diagnostics.is_empty() => take(report),
            _ => view.snapshot.release(path),
        }
    }
}

fn unopened(view: &View, path: &Path) -> Option<SurveyedFile> {
    if view.documents.at(path).is_some() || is_excluded(&view.snapshot, path) {
        return None;
    }
    Some(report(view, path, view.documents.roots.uri(path)?, None, &analysis::diagnostics(&view.snapshot, path)))
}

fn report(view: &View, path: &Path, uri: Url, version: Option<i32>, found: &FileDiagnostics) -> SurveyedFile {
    let diagnostics: Vec<Diagnostic> = found.diagnostics.iter().map(|found| view.diagnostic(found)).collect();
    SurveyedFile {
        path: path.to_owned(),
        root: root_of(&view.snapshot, path),
        params: PublishDiagnosticsParams { uri, diagnostics, version },
        is_provisional: found.is_provisional,
    }
}

/// Joins the findings of two paths to one file.
fn merge(mut first: FileDiagnostics, mut second: FileDiagnostics) -> FileDiagnostics {
    let known: BTreeSet<_> = first.diagnostics.iter().map(|found| (found.place.span, found.code())).collect();
    second.diagnostics.retain(|found| !known.contains(&(found.place.span, found.code())));
    first.diagnostics.extend(second.diagnostics);
    first.members.extend(second.members);
    first.is_provisional |= second.is_provisional;
    first
}
