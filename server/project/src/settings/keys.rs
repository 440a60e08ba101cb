//! The table of options: how each is named, described and read.

use std::collections::BTreeMap;

use kleene_syntax::wording::{code, or};
use kleene_syntax::yaml::Node;
use serde::de::DeserializeOwned;

use super::{Options, serde_yaml_bridge};

/// The families to which `<family>.files` can add files.
pub const FILE_KEYS: &[&str] = &["intent.files", "skill.files", "quality.files"];

pub const COMPONENT_KINDS: [&str; 6] = ["agent", "command", "tool", "workflow", "schema", "config"];

pub enum ValueShape {
    One,
    Many,
    Switch,
    Thresholds,
}

pub struct Key {
    /// In the settings, a dot is one level of nesting.
    pub name: &'static str,
    /// Its name in a directive and on the command line.
    pub short: Option<&'static str>,
    /// The values that it takes, where they can be listed.
    pub choices: &'static [&'static str],
    pub purpose: &'static str,
    pub shape: ValueShape,
    pub(super) set: fn(&mut Options, Node<'_>) -> Result<(), String>,
}

pub static KEYS: &[Key] = &[
    Key {
        name: "profile",
        short: Some("profile"),
        choices: &["default", "strict"],
        purpose: "`strict` applies each check literally; `default` reports only what has a consequence.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.profile, node),
    },
    Key {
        name: "intent.engine",
        short: Some("engine"),
        choices: &["ranked", "first-match"],
        purpose: "How a mapping picks a rule. Unset, it is `ranked`, unless the plugin says that the first match wins.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.engine, node),
    },
    Key {
        name: "intent.priority",
        short: Some("priority"),
        choices: &["lower-wins", "higher-wins", "ignored"],
        purpose: "Which end of the priorities wins. Unset, it is inferred from the mapping.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.priority, node),
    },
    Key {
        name: "intent.builtin_actions",
        short: None,
        choices: &[],
        purpose: "Actions that need no skill. A final `*` matches any ending.",
        shape: ValueShape::Many,
        set: |options, node| many(&mut options.builtin_actions, node),
    },
    Key {
        name: "skill.hosts",
        short: Some("host"),
        choices: &["claude-code", "codex", "opencode", "copilot", "gemini", "claude-ai"],
        purpose: "The hosts that files must load in, beside those that their place puts in force.",
        shape: ValueShape::Many,
        set: |options, node| many(&mut options.hosts, node),
    },
    Key {
        name: "design.include_locked",
        short: Some("include-locked"),
        choices: &["true", "false"],
        purpose: "Whether to check a set whose five files are all LOCKED.",
        shape: ValueShape::Switch,
        set: |options, node| switch(&mut options.include_locked, node),
    },
    Key {
        name: "design.technologies",
        short: None,
        choices: &[],
        purpose: "More names that are technologies.",
        shape: ValueShape::Many,
        set: |options, node| many(&mut options.technologies, node),
    },
    Key {
        name: "design.agentic_technologies",
        short: None,
        choices: &[],
        purpose: "More names that signal an agentic product.",
        shape: ValueShape::Many,
        set: |options, node| many(&mut options.agentic_technologies, node),
    },
    Key {
        name: "design.allowed_names",
        short: None,
        choices: &[],
        purpose: "Names that a feature may use.",
        shape: ValueShape::Many,
        set: |options, node| many(&mut options.allowed_names, node),
    },
    Key {
        name: "quality.type",
        short: Some("type"),
        choices: &["api", "philosophy", "pattern", "plan"],
        purpose: "The rubric. Unset, it is detected.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.rubric, node),
    },
    Key {
        name: "quality.planner_agent",
        short: None,
        choices: &[],
        purpose: "The agent that the research gate's hook waits for.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.planner_agent, node),
    },
    Key {
        name: "quality.implementer_agent",
        short: None,
        choices: &[],
        purpose: "The agent that the plan gate's hook waits for.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.implementer_agent, node),
    },
    Key {
        name: "component.preset",
        short: Some("preset"),
        choices: &["idumb", "none", "off"],
        purpose: "The house rules for components. Unset, the layout decides.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.preset, node),
    },
    Key {
        name: "component.folder",
        short: None,
        choices: &[],
        purpose: "The folder that holds the preset's components.",
        shape: ValueShape::One,
        set: |options, node| one(&mut options.preset_folder, node),
    },
    Key {
        name: "component.thresholds",
        short: None,
        choices: &[],
        purpose: "The integration points that each kind of component needs.",
        shape: ValueShape::Thresholds,
        set: |options, node| thresholds(&mut options.thresholds, node),
    },
];

fn switch(option: &mut Option<bool>, node: Node<'_>) -> Result<(), String> {
    *option = Some(node.text().and_then(|text| text.to_lowercase().parse().ok()).ok_or("expected true or false")?);
    Ok(())
}

fn thresholds(option: &mut Option<BTreeMap<String, usize>>, node: Node<'_>) -> Result<(), String> {
    let read = |(kind, points): (String, String)| match points.parse() {
        Ok(points) if COMPONENT_KINDS.contains(&kind.as_str()) => Ok((kind, points)),
        _ => Err(format!("expected a whole number for {}", or(COMPONENT_KINDS.map(code)))),
    };
    *option = Some(
        serde_yaml_bridge::read::<BTreeMap<String, String>>(node)?.into_iter().map(read).collect::<Result<_, _>>()?,
    );
    Ok(())
}

fn one<T: DeserializeOwned>(option: &mut Option<T>, node: Node<'_>) -> Result<(), String> {
    *option = Some(serde_yaml_bridge::read(node)?);
    Ok(())
}

/// A list, or a single value that stands for one.
fn many<T: DeserializeOwned>(option: &mut Option<Vec<T>>, node: Node<'_>) -> Result<(), String> {
    *option =
        Some(if node.is_sequence() { serde_yaml_bridge::read(node)? } else { vec![serde_yaml_bridge::read(node)?] });
    Ok(())
}
