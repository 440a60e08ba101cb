use crate::check::Sink;
use crate::component::Component;
use crate::component::permissions::pattern_maps;
use crate::wording::{code, count};

check! {
    /// A `"*"` comes after more specific patterns, and cancels them.
    ///
    /// In OpenCode the last pattern that matches wins. There is no fix, since either order may be the one that is
    /// meant.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "rm *": deny, "*": allow } }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "*": allow, "rm *": deny } }
    /// ---
    /// ```
    "component/permission_order", Warning
}

pub(super) fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    for agent in component.file.opencode_agents() {
        for map in agent.get("permission").into_iter().chain(pattern_maps(agent).map(|entry| entry.value)) {
            let Some((wildcard, action)) = map.entry("*").and_then(|wildcard| Some((wildcard, wildcard.value.text()?)))
            else {
                continue;
            };
            let earlier = map.entries().take_while(|rule| rule.name() != "*");
            let cancelled: Vec<_> =
                earlier.filter(|rule| rule.value.leaves().any(|own| own.text() != Some(action))).collect();
            if let Some(first) = cancelled.first() {
                let message = format!(
                    "The last pattern that matches wins, so this cancels {} above it: all is {}. Put `\"*\"` first.",
                    count(cancelled.len(), "rule"),
                    code(action)
                );
                sink.report(wildcard.key.span(), message).related(first.key.span(), "the first that is cancelled");
            }
        }
    }
}
