//! What an editor asks for besides diagnostics, in terms of offsets.

use std::path::Path;

use kleene_syntax::Span;

use crate::db::Snapshot;
use crate::family::FAMILIES;
use crate::fix::Fix;
use crate::page::Page;
use crate::wording::code;
use crate::{Diagnostic, directives};

/// Findings on one range whose fixes are worked out. Under `strict`, hundreds can share a token.
const MOST_FINDINGS_WITH_ACTIONS: usize = 30;

pub struct Hover {
    pub span: Span,
    pub page: Page,
}

pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}

pub struct Action {
    pub fix: Fix,
    /// The findings that it answers. None for an edit that is only on offer.
    pub diagnostics: Vec<Diagnostic>,
}

impl Snapshot {
    /// What every family has to say about a place.
    pub fn hover(&self, path: &Path, offset: usize) -> Option<Hover> {
        FAMILIES.iter().filter_map(|family| family.hover(self, path, offset)).reduce(|mut first, next| {
            first.page.append(next.page);
            first
        })
    }

    pub fn inlay_hints(&self, path: &Path) -> Vec<InlayHint> {
        FAMILIES.iter().flat_map(|family| family.inlay_hints(self, path)).collect()
    }

    /// The fixes of the findings that `range` touches, then other edits on offer there, then "ignore here".
    pub fn actions(&self, path: &Path, range: Span) -> Vec<Action> {
        let mut touched = self.diagnostics(path).diagnostics;
        touched.retain(|diagnostic| diagnostic.place.span.meets(range));
        touched.sort_by_key(Diagnostic::severity);
        touched.truncate(MOST_FINDINGS_WITH_ACTIONS);

        let fixes = touched
            .iter()
            .flat_map(|diagnostic| diagnostic.fixes(self).into_iter().map(move |fix| (fix, Some(diagnostic))));
        let assists = FAMILIES.iter().flat_map(|family| family.assists(self, path, range)).map(|fix| (fix, None));
        let ignores = touched.iter().filter_map(|diagnostic| Some((self.ignore_here(diagnostic)?, Some(diagnostic))));
        let mut actions: Vec<Action> = Vec::new();
        for (fix, diagnostic) in fixes.chain(assists).chain(ignores) {
            match actions.iter_mut().find(|action| action.fix.changes == fix.changes) {
                Some(same) => same.diagnostics.extend(diagnostic.cloned()),
                None => actions.push(Action { fix, diagnostics: diagnostic.into_iter().cloned().collect() }),
            }
        }
        actions
    }

    fn ignore_here(&self, diagnostic: &Diagnostic) -> Option<Fix> {
        let (check, place) = (diagnostic.check(), &diagnostic.place);
        let edit = directives::suppress_at(self, &place.path, check, place.span.start())
            .filter(|_| check.family() != "syntax")?;
        Some(Fix::new(format!("Ignore {} here", code(check.code))).edit(&place.path, [edit]))
    }
}
