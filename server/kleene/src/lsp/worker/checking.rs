//! Diagnostics after a change: a quick survey here, then if need be a full one in the background.

use std::ops::ControlFlow;

use kleene_db::{Cancelled, Effort};

use super::{Event, Worker};
use crate::lsp::progress::Progress;
use crate::lsp::survey::{Coverage, SurveyedFile};
use crate::lsp::{survey, uri};

impl Worker {
    fn needs_check(&self) -> bool {
        self.may_publish && self.checked_revision != self.revision
    }

    pub(super) fn check(&mut self) {
        // Finding a link to an open file is a change, too.
        while self.needs_check() && !self.is_edit_waiting() {
            let revision = self.revision;
            self.checked_revision = revision;
            let surveyed = survey::open_units(&self.impatient_view(), |report| {
                if self.is_edit_waiting() || self.revision != revision {
                    return ControlFlow::Break(());
                }
                self.accept(report);
                ControlFlow::Continue(())
            });
            match surveyed {
                _ if self.revision != revision => {}
                ControlFlow::Break(()) => self.next_revision(),
                ControlFlow::Continue(Coverage::Whole) if !self.settings.diagnostics.workspace && !self.is_loading => {
                    self.finish_survey()
                }
                ControlFlow::Continue(coverage) => self.start_full_survey(coverage),
            }
        }
    }

    fn is_edit_waiting(&mut self) -> bool {
        self.backlog.extend(self.inbox.try_iter());
        self.backlog.iter().any(|event| matches!(event, Event::Edit(_)))
    }

    fn start_full_survey(&mut self, so_far: Coverage) {
        // The cheap findings of a large file, too, come before its proofs.
        let quick = (so_far == Coverage::Skipped).then(|| self.view(Effort::Quick));
        let (view, hold) = (self.view(Effort::Full), self.hold_for_survey());
        let (events, revision, whole) = (self.events.clone(), self.revision, self.settings.diagnostics.workspace);
        if self.is_loading && self.capabilities.shows_progress && self.progress.is_none() {
            self.progress = Some(Progress::start(&self.runtime, self.client.clone(), self.output.clone()));
        }
        let (progress, is_loading) = (self.progress.clone(), self.is_loading);
        self.survey_pool.run(move || {
            let advance = |done, total| progress.iter().for_each(|progress| progress.report(done, total));
            let send = |report| _ = events.send(Event::Found { revision, report: Box::new(report) });
            _ = Cancelled::catch(|| {
                for view in quick.iter().chain([&view]) {
                    _ = survey::open_units(view, |report| {
                        send(report);
                        ControlFlow::Continue(())
                    });
                }
                if whole {
                    survey::workspace(&view, advance, send);
                } else if is_loading {
                    let total = survey::walks(&view).iter().map(|files| files.len()).sum();
                    advance(total, total);
                }
                _ = events.send(Event::Surveyed { revision });
            });
            drop((quick, view, hold));
        });
    }

    pub(super) fn accept(&mut self, report: SurveyedFile) {
        if report.params.version.is_none() {
            let real = self.real_paths.entry(report.path.clone()).or_insert_with(|| uri::real_path(&report.path));
            if self.documents.has_real(real) {
                let real = real.clone();
                return self.change_documents(|documents| documents.add_link(&report.path, &real));
            }
        }
        self.publisher.publish(report, self.revision);
    }

    pub(super) fn finish_survey(&mut self) {
        (self.is_loading, self.progress) = (false, None);
        self.disk_changes.was_survey_interrupted = false;
        self.publisher.clear_unreported(self.revision);
        self.refresh_hints();
    }
}
