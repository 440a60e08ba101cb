//! The checks for the hosts, and then those of the preset.

use crate::finding::Finding;
use crate::{Check, Severity};

checks! { super::Component<'_>:
    front_matter,
    missing_field,
    ignored_field,
    invalid_value,
    permissions_key,
    permission_order,
    allow_only,
    permission_write,
    unresolved_reference,
    manifest,
    required_field,
    broad_deny,
    write_with_task,
    missing_section,
    tool_structure,
    tool_safety,
    schema_structure,
    config_structure,
    deny_rule,
    integration_points,
    required_connection,
    delegation,
    role,
    behavior,
    documentation,
}

pub(super) fn is_in_preset(check: &Check) -> bool {
    check.doc.first().is_some_and(|summary| summary.trim_start().starts_with("Preset:"))
}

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
