//! The one place that sends diagnostics. It remembers what the client shows.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tower_lsp::lsp_types::notification::PublishDiagnostics;
use tower_lsp::lsp_types::{PublishDiagnosticsParams, Url};

use super::output::Output;
use super::survey::SurveyedFile;
use super::uri;

pub(super) struct Publisher {
    output: Output,
    /// By the path that the URI spells.
    shown: BTreeMap<PathBuf, Shown>,
}

struct Shown {
    params: PublishDiagnosticsParams,
    /// The analysis's path.
    path: PathBuf,
    /// The last revision in which the file was reported.
    revision: u64,
}

impl Publisher {
    pub(super) fn new(output: Output) -> Publisher {
        Publisher { output, shown: BTreeMap::new() }
    }

    pub(super) fn publish(&mut self, report: SurveyedFile, revision: u64) {
        let SurveyedFile { path, params, is_provisional, .. } = report;
        let Some(key) = uri::decode(&params.uri) else { return };
        let old = self.shown.get_mut(&key).map(|shown| {
            shown.revision = revision;
            &shown.params
        });
        let is_new_version = params.version.is_some() && old.is_none_or(|old| old.version != params.version);
        let differs = old.map_or(&[][..], |old| &old.diagnostics) != params.diagnostics;
        // Provisional findings would make the slow ones flicker, so only a new version gets them.
        if !is_new_version && (is_provisional || !differs) {
            return;
        }
        if old.is_none_or(|old| old.version.is_none()) && params.version.is_some() {
            // It may have been opened by another way, which the client may or may not know for the same file.
            self.clear(|other, shown| *other != key && shown.path == path && shown.params.version.is_none());
        }
        self.output.notify::<PublishDiagnostics>(&params);
        self.shown.insert(key, Shown { params, path, revision });
    }

    /// Versions start afresh when a file is opened again.
    pub(super) fn forget_version(&mut self, uri: &Url) {
        if let Some(shown) = uri::decode(uri).and_then(|key| self.shown.get_mut(&key)) {
            shown.params.version = None;
        }
    }

    /// Clears the files that a whole survey did not report.
    pub(super) fn clear_unreported(&mut self, revision: u64) {
        self.clear(|_, shown| shown.revision != revision);
    }

    fn clear(&mut self, is_gone: impl Fn(&PathBuf, &Shown) -> bool) {
        for (_, Shown { params, .. }) in self.shown.extract_if(.., |key, shown| is_gone(key, shown)) {
            if !params.diagnostics.is_empty() {
                self.output.notify::<PublishDiagnostics>(&PublishDiagnosticsParams::new(params.uri, Vec::new(), None));
            }
        }
    }
}
