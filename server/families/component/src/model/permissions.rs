//! What OpenCode lets an agent do. The last pattern that matches wins, and what none matches is allowed.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_permissions::opencode::{Access, Fields, Sources, project_of};
use kleene_permissions::{Action, RuleSet};
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::{Entry, Node};
use regex::Regex;

use super::file::File;
use super::place::ComponentKind;

/// The entries of `permission`, and the maps of patterns in them.
pub(crate) fn pattern_maps(agent: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    agent.get("permission").into_iter().flat_map(Node::entries).filter(|entry| entry.value.is_mapping())
}

/// A pattern that has a `*` or a `?`. It is no glob: those two match any character, and no other has a meaning.
pub(crate) fn wildcard(pattern: &str) -> Option<Regex> {
    pattern.contains(['*', '?']).then_some(())?;
    Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", "."))).ok()
}

/// The rules of one agent's fields by themselves.
pub(crate) fn own_rules(agent: Node<'_>) -> RuleSet {
    Sources::none().rules("", Some(Fields { path: Path::new(""), map: agent })).0
}

pub(crate) fn own_access(agent: Node<'_>, tool: &str) -> Access {
    Access::of(&own_rules(agent), tool)
}

/// All the rules that hold for one of a file's [agents](File::opencode_agents), those of its project too.
pub(crate) fn rules_in_project(snapshot: &Snapshot, file: &File, agent: Option<Node<'_>>) -> RuleSet {
    let sources = Sources::of(snapshot, project_of(&file.path));
    if file.place.kind == ComponentKind::Agent {
        let fields = agent.map(|map| Fields { path: &file.path, map });
        return sources.rules(&file.name().unwrap_or_default(), fields).0;
    }
    let inline = file.inline(ComponentKind::Agent).into_iter().find(|it| Some(it.1.span()) == agent.map(Node::span));
    sources.rules(inline.map_or("", |(name, _)| name), None).0
}

pub(crate) fn describe(access: &Access) -> String {
    const MOST_NAMED: usize = 6;
    let groups = Action::ALL.into_iter().filter(|action| *action != access.otherwise).filter_map(|action| {
        let patterns: Vec<String> =
            access.exceptions.iter().filter(|it| it.1 == action).map(|it| code(&it.0)).collect();
        let more = patterns.len().checked_sub(MOST_NAMED).filter(|more| *more > 0).map(|more| format!("{more} more"));
        (!patterns.is_empty())
            .then(|| format!("; {} for {}", action.name(), and(patterns.into_iter().take(MOST_NAMED).chain(more))))
    });
    format!("{}{}", access.otherwise.name(), groups.collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_star_and_a_question_mark_are_wild() {
        let fits = |pattern: &str, name: &str| super::wildcard(pattern).map(|it| it.is_match(name));
        assert_eq!([fits("a-*", "a-b/c"), fits("a?", "ab"), fits("[a*", "[ab")], [Some(true); 3]);
        assert_eq!([fits("a-*", "xa-b"), fits("a?", "abc"), fits("a.*", "ab"), fits("{a,b}*", "a")], [Some(false); 4]);
        assert_eq!(fits("a", "a"), None);
    }
}
