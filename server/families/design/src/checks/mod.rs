//! One file for each check.

pub(crate) mod dependency_cycle;
pub(crate) mod dependency_order;
pub(crate) mod duplicate_id;
pub(crate) mod locked;
pub(crate) mod missing_artifact;
pub(crate) mod schema;
pub(crate) mod unknown_scenario;
pub(crate) mod unresolved_reference;
pub(crate) mod v1;
pub(crate) mod v10;
pub(crate) mod v11;
pub(crate) mod v12;
pub(crate) mod v13;
pub(crate) mod v14;
pub(crate) mod v2;
pub(crate) mod v3;
pub(crate) mod v4;
pub(crate) mod v5;
pub(crate) mod v6;
pub(crate) mod v7;
pub(crate) mod v8;
pub(crate) mod v9;
pub(crate) mod wrong_total;

use kleene_lint::{Declaration, Input, Sink};

use crate::model::set::Set;

impl Input for Set<'static> {
    type Borrowed<'a> = Set<'a>;
    type Run = fn(&Set<'_>, &mut Sink<'_>);
    type Traits = ();

    fn is_checkable(set: &Set<'_>) -> bool {
        !set.is_skipped()
    }
}

pub(crate) static ALL: &[&Declaration<Set<'static>>] = &[
    &missing_artifact::CHECK,
    &locked::CHECK,
    &schema::CHECK,
    &v1::CHECK,
    &v2::CHECK,
    &v3::CHECK,
    &v4::CHECK,
    &v5::CHECK,
    &v6::CHECK,
    &v7::CHECK,
    &v8::CHECK,
    &v9::CHECK,
    &v10::CHECK,
    &v11::CHECK,
    &v12::CHECK,
    &v13::CHECK,
    &v14::CHECK,
    &duplicate_id::CHECK,
    &unknown_scenario::CHECK,
    &unresolved_reference::CHECK,
    &dependency_cycle::CHECK,
    &dependency_order::CHECK,
    &wrong_total::CHECK,
];
