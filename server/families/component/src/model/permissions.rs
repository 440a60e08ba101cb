//! What OpenCode lets an agent do. The last pattern that matches wins, and what none matches is allowed.

use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::{Entry, Node};
use regex::Regex;

pub(crate) const ACTIONS: [&str; 3] = ["allow", "ask", "deny"];

/// The entries of `permission`, and the maps of patterns in them.
pub(crate) fn pattern_maps(agent: Node<'_>) -> impl Iterator<Item = Entry<'_>> {
    agent.get("permission").into_iter().flat_map(Node::entries).filter(|entry| entry.value.is_mapping())
}

/// A pattern that has a `*` or a `?`. It is no glob: those two match any character, and no other has a meaning.
pub(crate) fn wildcard(pattern: &str) -> Option<Regex> {
    pattern.contains(['*', '?']).then_some(())?;
    Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", "."))).ok()
}

/// The rules that are left for one tool, in order.
pub(crate) struct Access<'a> {
    pub(crate) otherwise: &'a str,
    pub(crate) exceptions: Vec<(&'a str, &'a str)>,
}

impl<'a> Access<'a> {
    pub(crate) fn of(agent: Node<'a>, tool: &str) -> Access<'a> {
        // The older `tools` switches are read first, and one for writing counts for `edit`.
        let mut switches = agent.get("tools").into_iter().flat_map(Node::entries);
        let switch = switches.rfind(|entry| {
            [tool, "*"].contains(&entry.name()) || (tool == "edit" && ["write", "patch"].contains(&entry.name()))
        });
        let by_switch = if switch.is_some_and(|entry| entry.value.text() == Some("false")) { "deny" } else { "allow" };
        let permission = agent.get("permission");
        let mut access =
            Access { otherwise: permission.and_then(Node::filled_text).unwrap_or(by_switch), exceptions: Vec::new() };
        for entry in permission.into_iter().flat_map(Node::entries).filter(|entry| [tool, "*"].contains(&entry.name()))
        {
            let patterns = entry.value.entries().filter_map(|rule| Some((rule.name(), rule.value.filled_text()?)));
            for (pattern, action) in entry.value.filled_text().map(|action| ("*", action)).into_iter().chain(patterns) {
                match pattern {
                    "*" => access = Access { otherwise: action, exceptions: Vec::new() },
                    _ => access.exceptions.push((pattern, action)),
                }
            }
        }
        access
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.otherwise != "deny" || self.exceptions.iter().any(|(_, action)| *action != "deny")
    }

    pub(crate) fn describe(&self) -> String {
        const MOST_NAMED: usize = 6;
        let groups = ACTIONS.into_iter().filter(|action| *action != self.otherwise).filter_map(|action| {
            let patterns: Vec<String> =
                self.exceptions.iter().filter(|rule| rule.1 == action).map(|rule| code(rule.0)).collect();
            let more =
                patterns.len().checked_sub(MOST_NAMED).filter(|more| *more > 0).map(|more| format!("{more} more"));
            (!patterns.is_empty())
                .then(|| format!("; {action} for {}", and(patterns.into_iter().take(MOST_NAMED).chain(more))))
        });
        format!("{}{}", self.otherwise, groups.collect::<String>())
    }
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
