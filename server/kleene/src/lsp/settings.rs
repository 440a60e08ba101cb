//! The editor's settings.

use kleene_analysis::selectors::problems_of;
use kleene_project::settings::Options;
use serde::Deserialize;
use serde_json::Value;

pub(super) const SECTION: &str = "kleene";

#[derive(Default, PartialEq)]
pub(super) struct Settings {
    pub(super) options: Options,
    pub(super) diagnostics: Diagnostics,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Diagnostics {
    /// Whether to publish for every file of the workspace.
    pub(super) workspace: bool,
}

impl Settings {
    /// With a sentence for each part that is ignored.
    pub(super) fn read(section: &Value) -> (Settings, Vec<String>) {
        // Lua has one value for an empty map and an empty list.
        if section.as_array().is_some_and(Vec::is_empty) {
            return Default::default();
        }
        let (options, remarks) = Options::from_json(section, &["diagnostics"]);
        let mut problems: Vec<String> = problems_of(&remarks).map(|problem| problem.message).collect();
        let diagnostics = Option::deserialize(&section["diagnostics"]).unwrap_or_else(|error| {
            problems.push(format!("`diagnostics` is ignored: {error}."));
            None
        });
        (Settings { options, diagnostics: diagnostics.unwrap_or_default() }, problems)
    }
}
