//! The checks for the hosts, and then those of the preset.

pub(crate) mod allow_only;
pub(crate) mod argument_number;
mod bare_variable;
pub(crate) mod behavior;
pub(crate) mod broad_deny;
pub(crate) mod config_structure;
pub(crate) mod delegation;
pub(crate) mod deny_rule;
pub(crate) mod documentation;
pub(crate) mod duplicate_name;
pub(crate) mod false_argument;
pub(crate) mod front_matter;
pub(crate) mod home_path;
pub(crate) mod ignored_field;
pub(crate) mod inherited_setting;
pub(crate) mod integration_points;
pub(crate) mod invalid_value;
pub(crate) mod location;
pub(crate) mod manifest;
pub(crate) mod missing_field;
pub(crate) mod missing_import;
pub(crate) mod missing_section;
pub(crate) mod permission_order;
pub(crate) mod permission_write;
pub(crate) mod permissions_key;
pub(crate) mod required_connection;
pub(crate) mod required_field;
pub(crate) mod role;
pub(crate) mod sample_command;
mod schema_structure;
pub(crate) mod toml_field;
pub(crate) mod toml_location;
pub(crate) mod toml_prompt;
pub(crate) mod toml_syntax;
pub(crate) mod tool_list;
pub(crate) mod tool_safety;
pub(crate) mod tool_structure;
pub(crate) mod unknown_model;
pub(crate) mod unknown_value;
pub(crate) mod unlisted;
pub(crate) mod unloaded_skill;
pub(crate) mod unread_limit;
pub(crate) mod unresolved_reference;
pub(crate) mod unrun_command;
pub(crate) mod write_with_task;

use kleene_lint::{Declaration, Input, Sink};

use crate::Component;
use crate::gap::Traits;
use crate::model::toml_file::TomlFile;

impl Input for Component<'static> {
    type Borrowed<'a> = Component<'a>;
    type Run = fn(&Component<'_>, &mut Sink<'_>);
    type Traits = Traits;

    fn is_checkable(component: &Component<'_>) -> bool {
        !component.file.has_broken_json()
    }
}

impl Input for TomlFile<'static> {
    type Borrowed<'a> = TomlFile<'a>;
    type Run = fn(&TomlFile<'_>, &mut Sink<'_>);
    type Traits = ();
}

pub(crate) static OF_TOML: &[&Declaration<TomlFile<'static>>] =
    &[&toml_location::CHECK, &toml_syntax::CHECK, &toml_field::CHECK, &toml_prompt::CHECK, &inherited_setting::CHECK];

pub(crate) static ALL: &[&Declaration<Component<'static>>] = &[
    &location::CHECK,
    &front_matter::CHECK,
    &missing_field::CHECK,
    &duplicate_name::CHECK,
    &ignored_field::CHECK,
    &unread_limit::CHECK,
    &tool_list::CHECK,
    &invalid_value::CHECK,
    &unknown_value::CHECK,
    &unknown_model::CHECK,
    &permissions_key::CHECK,
    &permission_order::CHECK,
    &allow_only::CHECK,
    &permission_write::CHECK,
    &unresolved_reference::CHECK,
    &unloaded_skill::CHECK,
    &missing_import::CHECK,
    &bare_variable::CHECK,
    &home_path::CHECK,
    &argument_number::CHECK,
    &false_argument::CHECK,
    &sample_command::CHECK,
    &unrun_command::CHECK,
    &manifest::CHECK,
    &unlisted::CHECK,
    &required_field::CHECK,
    &broad_deny::CHECK,
    &write_with_task::CHECK,
    &missing_section::CHECK,
    &tool_structure::CHECK,
    &tool_safety::CHECK,
    &schema_structure::CHECK,
    &config_structure::CHECK,
    &deny_rule::CHECK,
    &integration_points::CHECK,
    &required_connection::CHECK,
    &delegation::CHECK,
    &role::CHECK,
    &behavior::CHECK,
    &documentation::CHECK,
];
