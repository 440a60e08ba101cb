//! One file for each check.

pub(crate) mod broken_link;
pub(crate) mod code_terms;
pub(crate) mod duplicate_id;
pub(crate) mod impossible_transition;
pub(crate) mod manifest;
pub(crate) mod missing_field;
pub(crate) mod missing_source;
pub(crate) mod one_way_transition;
pub(crate) mod orphan;
pub(crate) mod prediction;
pub(crate) mod review;
pub(crate) mod sources_not_listed;
pub(crate) mod stale_reference;
pub(crate) mod stub;
pub(crate) mod unmapped_branch;
pub(crate) mod unread_source;

use kleene_lint::{Declaration, Input, Sink};

use crate::Checked;
use crate::report::audit::AuditItem;

/// The items of the audit that a check's findings can fail. While the check is off, they are not judged.
pub(crate) struct Decides(pub(crate) &'static [&'static AuditItem]);

impl Input for Checked<'static> {
    type Borrowed<'a> = Checked<'a>;
    type Run = fn(&Checked<'_>, &mut Sink<'_>);
    type Traits = Decides;
}

pub(crate) static ALL: &[&Declaration<Checked<'static>>] = &[
    &missing_field::CHECK,
    &missing_source::CHECK,
    &sources_not_listed::CHECK,
    &prediction::CHECK,
    &stub::CHECK,
    &broken_link::CHECK,
    &one_way_transition::CHECK,
    &orphan::CHECK,
    &duplicate_id::CHECK,
    &impossible_transition::CHECK,
    &code_terms::CHECK,
    &review::CHECK,
    &unmapped_branch::CHECK,
    &stale_reference::CHECK,
    &unread_source::CHECK,
    &manifest::CHECK,
];
