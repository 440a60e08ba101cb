//! One file for each check.

mod broken_link;
mod dead_rule;
mod duplicate_key;
mod expectation;
mod hook_arguments;
mod hook_decision;
mod hook_event;
mod hook_input;
mod hook_location;
mod hook_matcher;
mod hook_script;
mod hook_shape;
mod hook_status;
mod hook_stream;
mod hook_timeout;
mod hook_variable;
mod idle_grant;
mod idle_import;
mod ignored_mode;
mod ineffective_rule;
mod invalid_settings;
mod mcp_server;
mod missing_import;
mod missing_instructions;
mod missing_script;
mod output_style;
mod redundant_rule;
mod relative_setting;
mod server_command;
mod server_matcher;
mod server_switch;
mod server_variable;
mod unexpanded_variable;
mod unknown_key;

use kleene_lint::{Declaration, Input, Sink};

use crate::model::file::ConfigFile;

impl Input for ConfigFile<'static> {
    type Borrowed<'a> = ConfigFile<'a>;
    type Run = fn(&ConfigFile<'_>, &mut Sink<'_>);
    type Traits = ();
}

pub(crate) static ALL: &[&Declaration<ConfigFile<'static>>] = &[
    &invalid_settings::CHECK,
    &duplicate_key::CHECK,
    &unknown_key::CHECK,
    &ignored_mode::CHECK,
    &relative_setting::CHECK,
    &output_style::CHECK,
    &ineffective_rule::CHECK,
    &idle_grant::CHECK,
    &dead_rule::CHECK,
    &redundant_rule::CHECK,
    &expectation::CHECK,
    &hook_shape::CHECK,
    &hook_location::CHECK,
    &hook_event::CHECK,
    &hook_matcher::CHECK,
    &server_matcher::CHECK,
    &hook_script::CHECK,
    &hook_arguments::CHECK,
    &hook_timeout::CHECK,
    &hook_variable::CHECK,
    &hook_input::CHECK,
    &hook_stream::CHECK,
    &hook_status::CHECK,
    &hook_decision::CHECK,
    &mcp_server::CHECK,
    &server_command::CHECK,
    &server_switch::CHECK,
    &server_variable::CHECK,
    &unexpanded_variable::CHECK,
    &missing_import::CHECK,
    &idle_import::CHECK,
    &missing_instructions::CHECK,
    &broken_link::CHECK,
    &missing_script::CHECK,
];
