//! One file for each check.

pub(crate) mod argument_substitution;
pub(crate) mod body_size;
pub(crate) mod bom;
pub(crate) mod broken_link;
pub(crate) mod dead_anchor;
pub(crate) mod description;
pub(crate) mod description_cut;
pub(crate) mod duplicate_name;
pub(crate) mod field_type;
pub(crate) mod file_name;
pub(crate) mod front_matter;
pub(crate) mod invalid_yaml;
pub(crate) mod location;
pub(crate) mod missing_file;
pub(crate) mod name;
pub(crate) mod name_mismatch;
pub(crate) mod trigger_collision;
pub(crate) mod unclosed_fence;
pub(crate) mod unknown_field;
pub(crate) mod upload;

use kleene_lint::{Declaration, Input, Sink};

use crate::Skill;
use crate::model::content::Content;

impl Input for Content<'static> {
    type Borrowed<'a> = Content<'a>;
    type Run = fn(&Content<'_>, &mut Sink<'_>);
    type Traits = ();
}

impl Input for Skill<'static> {
    type Borrowed<'a> = Skill<'a>;
    type Run = fn(&Skill<'_>, &mut Sink<'_>);
    type Traits = ();
}

pub(crate) static ALL: &[&Declaration<Skill<'static>>] = &[
    &front_matter::CHECK,
    &bom::CHECK,
    &invalid_yaml::CHECK,
    &description_cut::CHECK,
    &name::CHECK,
    &name_mismatch::CHECK,
    &description::CHECK,
    &field_type::CHECK,
    &unknown_field::CHECK,
    &upload::CHECK,
    &file_name::CHECK,
    &location::CHECK,
    &duplicate_name::CHECK,
    &trigger_collision::CHECK,
    &body_size::CHECK,
    &argument_substitution::CHECK,
];

pub(crate) static OF_CONTENT: &[&Declaration<Content<'static>>] =
    &[&broken_link::CHECK, &dead_anchor::CHECK, &missing_file::CHECK, &unclosed_fence::CHECK];
