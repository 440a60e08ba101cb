//! One file for each check.

mod argument_number;
mod argument_substitution;
mod bare_variable;
mod body_size;
mod bom;
mod broken_link;
mod dead_anchor;
mod description;
mod description_cut;
mod duplicate_name;
mod false_argument;
mod field_type;
mod file_name;
mod front_matter;
mod home_path;
mod invalid_yaml;
mod listing_budget;
pub(crate) mod location;
pub(crate) mod missing_file;
mod missing_import;
mod name;
mod name_mismatch;
mod sample_command;
mod trigger_collision;
mod unclosed_fence;
mod unknown_field;
mod unknown_model;
mod unmatched_path;
mod unread_switch;
mod unrun_command;
mod unused_agent;
mod upload;

use kleene_lint::{Declaration, Input, Sink};

use crate::model::content::Content;
use crate::model::skill::Skill;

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

pub(crate) static OF_SKILL: &[&Declaration<Skill<'static>>] = &[
    &front_matter::CHECK,
    &bom::CHECK,
    &invalid_yaml::CHECK,
    &description_cut::CHECK,
    &name::CHECK,
    &name_mismatch::CHECK,
    &description::CHECK,
    &field_type::CHECK,
    &unknown_field::CHECK,
    &unknown_model::CHECK,
    &unmatched_path::CHECK,
    &unused_agent::CHECK,
    &upload::CHECK,
    &file_name::CHECK,
    &location::CHECK,
    &duplicate_name::CHECK,
    &trigger_collision::CHECK,
    &body_size::CHECK,
    &argument_substitution::CHECK,
    &argument_number::CHECK,
    &false_argument::CHECK,
    &bare_variable::CHECK,
    &home_path::CHECK,
    &missing_import::CHECK,
    &sample_command::CHECK,
    &unread_switch::CHECK,
    &unrun_command::CHECK,
    &listing_budget::CHECK,
];

pub(crate) static OF_CONTENT: &[&Declaration<Content<'static>>] =
    &[&broken_link::CHECK, &dead_anchor::CHECK, &missing_file::CHECK, &unclosed_fence::CHECK];
