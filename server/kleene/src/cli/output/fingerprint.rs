//! What tells a finding from the others, from one run to the next. Services store these, so they must not change.

use std::path::Path;

use kleene_lint::digest::digest;
use kleene_lint::{Diagnostic, Place};
use kleene_project::paths;
use kleene_syntax::Span;
use rustc_hash::FxHashMap;

/// One for each finding. None depends on a line's number, a message or a severity.
pub(super) fn fingerprints(listed: &[&Diagnostic], root: &Path) -> Vec<String> {
    let mut seen: FxHashMap<[u32; 2], usize> = FxHashMap::default();
    let fingerprint = |found: &&Diagnostic| {
        let Place { path, text, span } = &found.place;
        let line = text.line_at(span.start());
        // A block may be underlined, and an edit further down in it does not make another finding.
        let underlined = Span::new(span.start(), span.end().min(line.end()).max(span.start()));
        let digests = [
            digest([paths::relative(path, root).as_str(), found.code()]),
            digest([line, underlined].map(|part| text.get(part.range()).unwrap_or_default())),
        ];
        let alike = seen.entry(digests).or_default();
        *alike += 1;
        format!("{:08x}{:08x}:{alike}", digests[0], digests[1])
    };
    listed.iter().map(fingerprint).collect()
}
