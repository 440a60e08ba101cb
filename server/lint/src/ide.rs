//! What a family shows in an editor besides findings.

use kleene_syntax::Span;

use crate::page::Page;

pub struct Hover {
    pub span: Span,
    pub page: Page,
}

pub struct InlayHint {
    pub offset: usize,
    pub label: String,
}
