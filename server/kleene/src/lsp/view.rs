//! One state of the files, in the protocol's terms.

use std::sync::Arc;

use kleene_analysis as analysis;
use kleene_db::Snapshot;
use kleene_lint::{Diagnostic, Place, Severity};
use kleene_project::root::root_of;
use kleene_project::settings::Config;
use kleene_syntax::{Span, Text};
use tower_lsp::lsp_types as lsp;

use super::capabilities::Capabilities;
use super::documents::{Document, Documents};
use super::manual;

/// All that an answer is worked out from. The worker cannot make a change while one exists.
pub(super) struct View {
    pub(super) snapshot: Snapshot,
    pub(super) documents: Arc<Documents>,
    pub(super) capabilities: Capabilities,
}

impl View {
    pub(super) fn offset(&self, text: &Text, position: lsp::Position) -> usize {
        let position = kleene_syntax::Position { line: position.line as usize, column: position.character as usize };
        text.offset(position, self.capabilities.columns)
    }

    fn position(&self, text: &Text, offset: usize) -> lsp::Position {
        let position = text.position(offset, self.capabilities.columns);
        lsp::Position::new(position.line as u32, position.column as u32)
    }

    pub(super) fn range(&self, text: &Text, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(text, span.start()), self.position(text, span.end()))
    }

    pub(super) fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let related = |(place, message): &(Place, String)| {
            let location = lsp::Location::new(self.documents.uri_of(&place.path)?, self.range(&place.text, place.span));
            Some(lsp::DiagnosticRelatedInformation { location, message: message.clone() })
        };
        let related: Vec<_> = diagnostic.related.iter().filter_map(related).collect();
        lsp::Diagnostic {
            range: self.range(&diagnostic.place.text, diagnostic.place.span),
            severity: Some(match diagnostic.severity() {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
            }),
            code: Some(lsp::NumberOrString::String(diagnostic.code().to_owned())),
            code_description: self.capabilities.links_codes.then(|| manual::link(diagnostic.check())).flatten(),
            source: Some("kleene".to_owned()),
            message: diagnostic.message().to_owned(),
            related_information: (self.capabilities.shows_related_places && !related.is_empty()).then_some(related),
            tags: (diagnostic.is_faded() && self.capabilities.fades_code)
                .then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            data: (self.capabilities.takes_data && !diagnostic.data().is_empty())
                .then(|| diagnostic.data().clone().into()),
        }
    }

    /// A document's text, unless it is not ours: to ask for it would read the file.
    pub(super) fn text(&self, document: &Document) -> Option<Text> {
        let path = document.paths.iter().find(|path| analysis::is_ours(&self.snapshot, path))?;
        self.snapshot.source(path).map(|source| source.text)
    }

    /// The workspace folders, and the roots of the open files outside them.
    pub(super) fn roots(&self) -> Vec<std::path::PathBuf> {
        let mut roots = Config::of(&self.snapshot).folders.clone();
        let ours = self
            .documents
            .iter()
            .map(|document| &document.paths[0])
            .filter(|path| analysis::is_ours(&self.snapshot, path));
        roots.extend(ours.map(|path| root_of(&self.snapshot, path)));
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        roots
    }

    pub(super) fn hover(&self, document: &Document, position: lsp::Position) -> Option<lsp::Hover> {
        let text = self.text(document)?;
        let hover = document
            .paths
            .iter()
            .find_map(|path| analysis::ide::hover(&self.snapshot, path, self.offset(&text, position)))?;
        let content = if self.capabilities.shows_markdown {
            lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: hover.page.to_popup() }
        } else {
            lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: hover.page.to_text() }
        };
        Some(lsp::Hover { contents: lsp::HoverContents::Markup(content), range: Some(self.range(&text, hover.span)) })
    }

    pub(super) fn hints(&self, document: &Document) -> Vec<Hint> {
        let Some(text) = self.text(document) else { return Vec::new() };
        let mut by_path = document.paths.iter().map(|path| analysis::ide::inlay_hints(&self.snapshot, path));
        let hints = by_path.find(|hints| !hints.is_empty()).unwrap_or_default();
        hints.into_iter().map(|hint| Hint { position: self.position(&text, hint.offset), label: hint.label }).collect()
    }
}

/// An inlay hint that can be compared, as the protocol's type cannot.
#[derive(PartialEq)]
pub(super) struct Hint {
    pub(super) position: lsp::Position,
    label: String,
}

impl From<&Hint> for lsp::InlayHint {
    fn from(hint: &Hint) -> lsp::InlayHint {
        lsp::InlayHint {
            position: hint.position,
            label: hint.label.clone().into(),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        }
    }
}
