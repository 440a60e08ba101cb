//! The checks for the hosts, and then those of the preset.

use kleene_lint::{Check, Finding, Input, Severity, Sink};

pub(crate) mod allow_only;
pub(crate) mod behavior;
pub(crate) mod broad_deny;
pub(crate) mod config_structure;
pub(crate) mod delegation;
pub(crate) mod deny_rule;
pub(crate) mod documentation;
pub(crate) mod front_matter;
pub(crate) mod ignored_field;
pub(crate) mod integration_points;
pub(crate) mod invalid_value;
pub(crate) mod manifest;
pub(crate) mod missing_field;
pub(crate) mod missing_section;
pub(crate) mod permission_order;
pub(crate) mod permission_write;
pub(crate) mod permissions_key;
pub(crate) mod required_connection;
pub(crate) mod required_field;
pub(crate) mod role;
pub(crate) mod schema_structure;
pub(crate) mod tool_safety;
pub(crate) mod tool_structure;
pub(crate) mod unresolved_reference;
pub(crate) mod write_with_task;

use kleene_lint::Declaration;

use crate::Component;

impl Input for Component<'static> {
    type Borrowed<'a> = Component<'a>;
    type Run = fn(&Component<'_>, &mut Sink<'_>);
    type Traits = ();
}

pub(crate) static ALL: &[&Declaration<Component<'static>>] = &[
    &front_matter::CHECK,
    &missing_field::CHECK,
    &ignored_field::CHECK,
    &invalid_value::CHECK,
    &permissions_key::CHECK,
    &permission_order::CHECK,
    &allow_only::CHECK,
    &permission_write::CHECK,
    &unresolved_reference::CHECK,
    &manifest::CHECK,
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

pub(super) fn layer(check: &Check) -> &'static str {
    match check.name() {
        "unresolved_reference" | "integration_points" | "required_connection" | "delegation" => "integration",
        "role" | "behavior" | "tool_safety" | "deny_rule" | "documentation" => "behavior",
        _ => "structure",
    }
}

/// Says how grave a gap is, and who can mend it.
pub(super) fn classify(finding: &mut Finding) {
    let name = finding.check.name();
    let severity = match finding.severity {
        Severity::Error
            if ["front_matter", "manifest", "broad_deny", "write_with_task", "delegation"].contains(&name) =>
        {
            "critical"
        }
        Severity::Error => "high",
        Severity::Warning => "medium",
        Severity::Info => "low",
    };
    let is_about_access = name.starts_with("permission")
        || ["allow_only", "broad_deny", "write_with_task", "delegation", "role"].contains(&name);
    let fixability = if finding.fixes.is_some() {
        "auto"
    } else if is_about_access {
        "user"
    } else {
        "delegate"
    };
    finding.data("gap_severity", severity).data("fixability", fixability);
}
