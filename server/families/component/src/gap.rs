//! A finding as the report classes it: its layer, how grave it is, and who can mend it.

use kleene_lint::{Diagnostic, Finding, Severity};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    Structure,
    Integration,
    Behavior,
}

/// In order from the least grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Gravity {
    Low,
    Medium,
    High,
    Critical,
}

impl Gravity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Gravity::Low => "low",
            Gravity::Medium => "medium",
            Gravity::High => "high",
            Gravity::Critical => "critical",
        }
    }
}

/// In order from the least effort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) enum Mender {
    #[serde(rename = "auto")]
    Fix,
    #[serde(rename = "delegate")]
    Agent,
    /// For whatever decides about access.
    #[serde(rename = "user")]
    Person,
}

/// What a check declares of its findings.
pub(crate) struct Traits {
    pub(crate) layer: Layer,
    /// That of its gravest finding. A warning is at most medium, and an info is low.
    pub(crate) gravity: Gravity,
    /// Who mends a finding that has no fix.
    pub(crate) mender: Mender,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Gap {
    #[serde(skip)]
    pub(crate) layer: Layer,
    #[serde(rename = "gap_severity")]
    pub(crate) gravity: Gravity,
    #[serde(rename = "fixability")]
    pub(crate) mender: Mender,
}

impl Gap {
    /// For the findings of other families, such as a syntax error.
    const UNCLASSED: Gap = Gap { layer: Layer::Structure, gravity: Gravity::Critical, mender: Mender::Agent };

    pub(crate) fn attach(finding: &mut Finding, traits: &Traits) {
        let ceiling = match finding.severity {
            Severity::Error => Gravity::Critical,
            Severity::Warning => Gravity::Medium,
            Severity::Info => Gravity::Low,
        };
        let mender = if finding.fixes.is_some() { Mender::Fix } else { traits.mender };
        finding.detail(Gap { layer: traits.layer, gravity: traits.gravity.min(ceiling), mender });
    }

    pub(crate) fn of(found: &Diagnostic) -> Gap {
        found.get().copied().unwrap_or(Gap::UNCLASSED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn class(path: &str, text: &str) -> (Gravity, Mender) {
        let gap = Gap::of(&Fixture::new(&format!("//- {path}\n{text}")).diagnostics(path)[0]);
        (gap.gravity, gap.mender)
    }

    #[test]
    fn a_warning_is_medium_even_from_a_critical_check() {
        let manifest = |text: &str| class(".claude-plugin/plugin.json", text).0;
        assert_eq!(manifest("{"), Gravity::Critical);
        assert_eq!(manifest(r#"{"name": "kit", "commands": "./gone"}"#), Gravity::Medium);
    }

    #[test]
    fn a_fix_takes_the_place_of_the_declared_mender() {
        let agent =
            |action: &str| class(".opencode/agent/a.md", &format!("---\npermissions: {{bash: {action}}}\n---\n")).1;
        assert_eq!([agent("deny"), agent("allow")], [Mender::Fix, Mender::Person]);
    }
}
