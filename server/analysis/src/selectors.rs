//! Whether the codes and families that settings name exist.

use kleene_project::settings::{Problem, Remarks};
use kleene_syntax::Span;
use kleene_syntax::wording::{code, nearest};

use crate::families::{checks, family_names};

/// Accepts a code or a family.
pub fn check_selector(selector: &str, span: Span) -> Result<(), Problem> {
    if checks().any(|check| check.matches(selector)) {
        return Ok(());
    }
    let by_name = checks().find(|check| check.name() == selector).map(|check| check.code);
    let suggestion = by_name.or_else(|| nearest(selector, checks().map(|check| check.code).chain(family_names())));
    let message = format!("{} is no check and no family of checks.", code(selector));
    Err(Problem::suggesting(span, message, suggestion, "`kleene explain` lists them."))
}

/// All that is wrong with some settings.
pub fn problems_of(remarks: &Remarks) -> impl Iterator<Item = Problem> {
    let unknown = remarks.selectors.iter().filter_map(|selector| check_selector(&selector.text, selector.span).err());
    remarks.problems.iter().cloned().chain(unknown)
}
