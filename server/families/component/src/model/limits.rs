//! The limits that an agent's fields state, in the words of any host, and whether its own host keeps them anyway.

use kleene_permissions::Action;
use kleene_permissions::opencode::Access;
use kleene_project::hosts::Host;
use kleene_project::hosts::abilities::{ABILITIES, Ability, EDIT, WRITE};
use kleene_project::hosts::tools::{copilot_tools_in, tools_in};
use kleene_syntax::pattern;
use kleene_syntax::yaml::Node;

use super::component::Component;
use super::idle::Tools;
use super::permissions::rules_in_project;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    /// The only tools that the agent is to have.
    Allowed,
    Denied,
    /// Actions by tool, or tools by action.
    Permissions,
    ReadOnly,
}

impl Limit {
    /// What a key is for, however it is spelt.
    pub(crate) fn under(key: &str) -> Option<Limit> {
        let letters = key.replace(['-', '_'], "").to_lowercase();
        match letters.as_str() {
            "permission" | "permissions" => Some(Limit::Permissions),
            "readonly" => Some(Limit::ReadOnly),
            _ if !letters.contains("tool") => None,
            _ if pattern!("^(allow(ed)?)?tools?(allow(ed|list)?)?$").is_match(&letters) => Some(Limit::Allowed),
            _ if pattern!("^(disallow|den|block|forbid|exclud|disabl)[a-z]*tools?$").is_match(&letters) => {
                Some(Limit::Denied)
            }
            _ => None,
        }
    }

    /// What it would take away from an agent, wholly or in part. A name that no host has counts for nothing.
    pub(crate) fn takes_away(self, value: Node<'_>) -> Vec<&'static Ability> {
        match self {
            Limit::Allowed => {
                let kept = abilities_in(value);
                ABILITIES.iter().filter(|ability| !kept.is_empty() && !kept.contains(ability)).collect()
            }
            Limit::Denied => abilities_in(value),
            Limit::Permissions => {
                let is_denial = |word: &str| ["deny", "ask", "false"].contains(&word);
                let by_action = value.entries().filter(|it| is_denial(it.name())).flat_map(|it| abilities_in(it.value));
                let by_tool = value.entries().filter(|it| it.value.leaves().filter_map(Node::text).any(is_denial));
                by_action.chain(by_tool.filter_map(|it| Ability::named(it.name()))).collect()
            }
            Limit::ReadOnly if value.text() == Some("true") => vec![&EDIT, &WRITE],
            Limit::ReadOnly => Vec::new(),
        }
    }
}

fn abilities_in(list: Node<'_>) -> Vec<&'static Ability> {
    tools_in(list).iter().filter_map(|tool| Ability::named(tool.name)).collect()
}

/// Whether the agent with these fields may do this in its own host, by the limits that the host does read.
pub(crate) fn is_able(component: &Component<'_>, agent: Node<'_>, ability: &Ability) -> bool {
    let host = component.file.place.host.program();
    match host {
        Host::OpenCode => {
            let rules = rules_in_project(component.snapshot, component.file, Some(agent));
            Access::of(&rules, ability.name_in(host)).otherwise == Action::Allow
        }
        Host::Copilot => agent
            .get("tools")
            .is_none_or(|list| copilot_tools_in(list).iter().any(|tool| ability.is_given_in_copilot_by(tool.name))),
        _ => Tools::of(agent).may_have_named(ability.name_in(host)),
    }
}
