use kleene_lint::{Sink, check};
use kleene_project::paths::folder_of;
use kleene_syntax::Span;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::permissions::{Access, pattern_maps};
use crate::model::place::ComponentKind;

check! {
    /// A permission only allows, so it restricts nothing.
    ///
    /// OpenCode allows what no pattern matches. An allow-list starts with `"*": deny` or `"*": ask`. An allow
    /// is left alone where it may be an exception to the project's config, or to the built-in `plan` or `explore`.
    ///
    /// ```text bad
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { bash: { "git *": allow } }
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .opencode/agent/a.md
    /// ---
    /// permission: { "*": deny, bash: { "git *": allow } }
    /// ---
    /// ```
    code: "component/allow_only",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::Medium, mender: Mender::Person },
}

/// These ask by default, at least for some patterns, or do nothing at all.
const EXEMPT: [&str; 4] = ["external_directory", "doom_loop", "read", "write"];

/// Built-in agents that start with denials, though none for `bash`. An allow is an exception to those.
const RESTRICTED_AGENTS: [&str; 2] = ["plan", "explore"];

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let inline = file.inline(ComponentKind::Agent).into_iter().map(|(name, fields)| (name.to_owned(), fields));
    let restricted: Vec<Span> = inline
        .chain(file.name().zip(file.fields()))
        .filter(|(name, _)| RESTRICTED_AGENTS.contains(&name.as_str()))
        .map(|(_, fields)| fields.span())
        .collect();
    for agent in file.opencode_agents() {
        for tool in pattern_maps(agent).filter(|tool| {
            !EXEMPT.contains(&tool.name()) && tool.value.entries().len() > 0 && tool.value.get("*").is_none()
        }) {
            let only_allows = tool.value.entries().all(|rule| rule.value.text() == Some("allow"));
            let is_exception = restricted.contains(&agent.span()) && tool.name() != "bash";
            let is_meant_for_all = tool.value.entries().any(|rule| matches!(rule.name(), "**" | "**/*"));
            if only_allows
                && !is_exception
                && !is_meant_for_all
                && Access::of(agent, tool.name()).otherwise == "allow"
                && !is_restricted_for_all(component, tool.name())
            {
                sink.report(tool.key.span(), format!("{} only allows, and OpenCode allows the rest by default, so this restricts nothing. Start it with `\"*\": deny` or `\"*\": ask`.", code(tool.name())));
            }
        }
    }
}

/// An agent's rules come after those of the project's config, and may be exceptions to them.
fn is_restricted_for_all(component: &Component<'_>, tool: &str) -> bool {
    let base = &component.file.place.base;
    let paths = [base.as_path(), folder_of(base)]
        .into_iter()
        .flat_map(|folder| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name)));
    paths.filter_map(|path| File::read(component.snapshot, &path)).any(|config| {
        let access = config.fields().map(|fields| Access::of(fields, tool));
        access
            .is_some_and(|access| access.otherwise != "allow" || access.exceptions.iter().any(|rule| rule.1 != "allow"))
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    #[test]
    fn an_allow_list_needs_something_to_be_an_exception_to() {
        check(
            &CHECK,
            r#"
//- .opencode/agent/a.md
---
permission:
  bash: { "git *": allow }
# ^^^^ warning: restricts nothing
  edit: { "*": ask, "*.md": allow }
  webfetch: { "docs.*": allow }
---
//- opencode.json
{"permission": {"webfetch": "deny"}}
"#,
        );
    }
}
