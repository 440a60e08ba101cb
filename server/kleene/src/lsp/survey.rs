//! Which files get diagnostics, and in what order.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_analysis as analysis;
use kleene_db::Cancelled;
use kleene_lint::FileDiagnostics;
use kleene_project::settings::{Config, is_excluded, settings_path_for};
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use super::view::View;

/// The findings of one file that is ours.
pub(super) struct SurveyedFile {
    pub(super) path: PathBuf,
    /// It has a version if the file is open.
    pub(super) params: PublishDiagnosticsParams,
    pub(super) is_provisional: bool,
}

/// How much of the open units a survey has reported, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coverage {
    Whole,
    /// A full snapshot may find more.
    Provisional,
    /// An impatient snapshot gave up on a file.
    Skipped,
}

impl Coverage {
    fn of(is_provisional: bool) -> Coverage {
        if is_provisional { Coverage::Provisional } else { Coverage::Whole }
    }
}

/// Reports the open files, from the one edited last, and then the other members of their units.
pub(super) fn open_units(
    view: &View,
    mut take: impl FnMut(SurveyedFile) -> ControlFlow<()>,
) -> ControlFlow<(), Coverage> {
    let mut coverage = Coverage::Whole;
    let mut members = BTreeSet::new();
    for document in view.documents.iter() {
        let by_path = document.paths.iter().map(|path| analysis::diagnostics(&view.snapshot, path));
        let Some(found) = unless_skipped(view, || by_path.reduce(merge).unwrap_or_default()) else {
            coverage = Coverage::Skipped;
            continue;
        };
        coverage = coverage.max(Coverage::of(found.is_provisional));
        if !found.members.is_empty() {
            take(report(view, &document.paths[0], document.uri.clone(), Some(document.version), &found))?;
            // A fault in its settings changes its findings, and they may lie above the workspace's folders.
            members.extend(unless_skipped(view, || settings_path_for(&view.snapshot, &document.paths[0])).flatten());
        }
        members.extend(found.members);
    }
    for path in &members {
        let Some(report) = unless_skipped(view, || unopened(view, path)) else {
            return ControlFlow::Continue(Coverage::Skipped);
        };
        if let Some(report) = report {
            coverage = coverage.max(Coverage::of(report.is_provisional));
            take(report)?;
        }
    }
    ControlFlow::Continue(coverage)
}

/// `None` if an impatient snapshot gives up. A snapshot that is cancelled for good unwinds further.
fn unless_skipped<T>(view: &View, work: impl FnOnce() -> T) -> Option<T> {
    Cancelled::catch(work).inspect_err(|_| view.snapshot.check_cancelled()).ok()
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
