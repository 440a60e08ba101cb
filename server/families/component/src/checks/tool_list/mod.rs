mod claude;
mod copilot;
mod opencode;

use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_project::hosts::tools::Tool;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::{Entry, ScalarStyle};

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::file::File;
use crate::model::place::ComponentKind;
use crate::model::purpose::{Purpose, purpose_of};

check! {
    /// An agent's list of tools does not do what it says.
    ///
    /// Claude Code matches a tool's name exactly. If no name under `tools` is one of its own, as with `All tools`,
    /// the tools of another host or only such as it no longer has, it refuses to start the agent. A map gives the agent no tools. A name in the wrong case
    /// forbids nothing, and `Bash(rm *)` under `disallowedTools` takes all of `Bash` away.
    ///
    /// Only a comma or a space ends a name, and so not a `;` or the end of a line in a block of text. A `*` under
    /// `disallowedTools` voids the whole list. `Bash(git *)` under `tools` gives all of `Bash`, which is info for a tool
    /// that changes nothing, and for an agent with a hook that may see to the rest. A name that has the form of Claude
    /// Code's own may be a newer tool, and is info unless it is a slip or another host's name for one.
    ///
    /// `MultiEdit` is gone, and does not stand for `Edit`. That is info if the agent has `Write` or `Bash`.
    /// A name is also lost in backticks, before a `:` and a gloss, and in brackets if its pattern has a comma and no
    /// quotes, as in `[Read, Agent(Explore, Plan)]`.
    ///
    /// Copilot CLI ends a name only at a comma, and has no patterns. Only a slip counts as an unknown name there, since
    /// the editor has many more tools. It has no `all`. Nor does it take `#search` or `read/*`, which the editor may: that
    /// is a warning if it leaves the agent none of the tools that are known here, and otherwise info.
    ///
    /// In OpenCode, a tool stays on if it is switched off by another host's name for it. `write`, `edit` and `patch` are
    /// one switch, so a `false` for the last of them takes away those before it too.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// tools: read, grep
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// tools: Read, Grep
    /// ---
    /// ```
    code: "component/tool_list",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Structure, gravity: Gravity::High, mender: Mender::Person },
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    match (component.file.place.host.program(), component.kind()) {
        (Host::ClaudeCode | Host::Copilot, ComponentKind::Agent)
            if purpose_of(component.snapshot, component.file) == Purpose::Documentation => {}
        (Host::ClaudeCode, ComponentKind::Agent) => claude::check(component, sink),
        (Host::Copilot, ComponentKind::Agent) => copilot::check(component, sink),
        (Host::OpenCode, _) => opencode::check(component, sink),
        _ => {}
    }
}

/// In front matter with a fault, a value may be a guess. One that starts with a mark of Markdown can only be text.
fn list_under<'a>(file: &'a File, key: &str) -> Option<Entry<'a>> {
    let entry = file.fields().filter(|_| file.name().is_some() && file.is_whole())?.entry(key)?;
    let is_marked =
        || file.text[entry.value.span()].starts_with('`') || file.text[entry.value.span()].starts_with("**");
    (entry.value.style() != Some(ScalarStyle::Recovered) || is_marked()).then_some(entry)
}

/// The end of a line must not pass for a space, which may end a name.
fn shown(tool: &Tool<'_>) -> String {
    code(tool.name.replace('\n', "\\n").replace('\t', "\\t"))
}

/// The names in a text, whatever its author put between them.
fn words_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;|[]\"'，、".contains(c));
    words.map(|word| word.trim_start_matches('-').trim_end_matches('.')).filter(|word| !word.is_empty())
}
