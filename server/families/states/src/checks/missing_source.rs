use std::path::Path;

use kleene_lint::{Sink, check};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::link::Destination;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use super::Decides;
use crate::model::document::Status;
use crate::model::sheet::{Label, Sheet};
use crate::report::audit::{CITATION, DOCUMENTED};
use crate::{Checked, is_source_code};

check! {
    /// A DEFINED state that cites no source, a file that does not exist, or only its own code.
    ///
    /// DEFINED promises that a person wrote the intent down. Without the place, it is a guess that looks like a fact.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** DEFINED
    /// **Source:** docs/fees.md
    /// ```
    ///
    /// ```markdown good
    /// //- docs/fees.md
    /// A late return costs one euro a day.
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Intent status:** DEFINED
    /// **Source:** docs/fees.md (line 1)
    /// ```
    code: "states/missing_source",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&CITATION, &DOCUMENTED]),
}

fn run(checked: &Checked<'_>, sink: &mut Sink<'_>) {
    for state in checked.map.with_status(Status::Defined) {
        let sheet = &state.document.sheet;
        let value = sheet.value(Label::Source);
        let Some(value) = value.filter(|&value| {
            !pattern!(r"^\W*(none|n/a|unknown|no source|not found)\b").is_match(&sheet.written[value])
        }) else {
            let message = format!(
                "{} is DEFINED but cites no source. Name the place that states its intent after `Source:`, or make it UNDEFINED.",
                state.id
            );
            state.report(sink, value.map_or(state.document.status_span(), |it| sheet.token(it)), &[&CITATION], message);
            continue;
        };
        let files = cited_files(sheet, value);
        let is_broken = |name: &str, sort| Resolver::new(checked.snapshot, &state.path, sort).resolve(name).is_broken();
        // A link to a source that is somewhere else is a slip for `broken_link` alone.
        let is_missing = |(name, span): &&(String, Span)| {
            (!is_link(sheet, *span) || is_broken(name, PathSort::Link)) && is_broken(name, PathSort::StateSource)
        };
        for (name, span) in files.iter().filter(is_missing) {
            let message = format!(
                "{} is DEFINED by {}, which does not exist. Cite the place where the intent is now, or make it UNDEFINED.",
                state.id,
                code(name)
            );
            state.report(sink, *span, &[&CITATION], message).data("file", &**name);
        }
        let words = &sheet.written[value];
        let names_prose = files.iter().any(|(name, _)| !is_source_code(Path::new(name)))
            || pattern!(r"\b(comments?|docstring|commit|tests?|spec|adr|ticket|issue|https?|intent db)\b")
                .is_match(words);
        let only_code = pattern!(
            r"\b(inferred|obvious|self-(evident|explanatory)|seems|readab\w+)\b|\b(the|from|source) code\b|^\W*code\b"
        );
        if !names_prose && (!files.is_empty() || only_code.is_match(words)) {
            let message = format!(
                "{} is DEFINED by code alone, which shows what happens but not what was meant. Cite a document, a comment or a commit, or make it PREDICTED.",
                state.id
            );
            state.report(sink, sheet.token(value), &[&DOCUMENTED], message);
        }
    }
}

/// Links, and the words and code spans that look like paths. The text of a link is only its name.
pub(crate) fn cited_files(sheet: &Sheet, value: Span) -> Vec<(String, Span)> {
    let links = sheet.links(value).filter_map(|link| Some((Destination::of(link)?.path, link.span)));
    let mut files: Vec<(String, Span)> = links.filter(|(path, _)| !path.is_empty()).collect();
    let tokens =
        pattern!(r"\[[^\]]*\]\([^)]*\)|`([^`]+)`|([^\s`|,;()\[\]<>\x22]+)").captures_iter(&sheet.written[value]);
    for token in tokens.filter_map(|token| token.get(1).or(token.get(2))) {
        let name = token.as_str().split([':', '#']).next().unwrap_or_default().trim_end_matches(['.', '*', '_']);
        let emphasis = if token.as_str().trim_end_matches('.').ends_with(['*', '_']) { &['*', '_'][..] } else { &[] };
        let (start, name) =
            (token.start() + name.len() - name.trim_start_matches(emphasis).len(), name.trim_start_matches(emphasis));
        let name = ["'s", "’s"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let is_document = pattern!(r"\w\.(mdx?|txt|rst|adoc|pdf|docx|ya?ml)$").is_match(name);
        let is_path = name.contains('/') && pattern!(r"\w\.[a-z]{1,5}$").is_match(name);
        let is_elsewhere = pattern!(r"^(~|/|[\w.-]+\.(com|org|net|io|dev|so|js)/)|[*{$]").is_match(name);
        if (is_document || is_path) && !is_elsewhere {
            files.push((name.to_owned(), Span::at(value.start() + start, name.len())));
        }
    }
    files
}

pub(crate) fn is_link(sheet: &Sheet, span: Span) -> bool {
    sheet.markdown.links.iter().any(|link| link.span == span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;

    #[test]
    fn a_source_must_be_named_exist_and_be_more_than_the_code() {
        check(
            &CHECK,
            r"
//- docs/fees.md
One euro.
//- map/S-001-a.md
# State: S-001
Status: DEFINED
Source: none
#       ^^^^ error: cites no source
//- map/S-002-b.md
# State: S-002
Status: DEFINED
Source: docs/fees.md and docs/fines.md
#                        ^^^^^^^^^^^^^ error: which does not exist
//- map/S-003-c.md
# State: S-003
Status: DEFINED
Source: obvious from the code
#       ^^^^^^^^^^^^^^^^^^^^^ error: is DEFINED by code alone
",
        );
    }
}
