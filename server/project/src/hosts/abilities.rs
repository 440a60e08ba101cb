//! What the hosts' own tools let an agent do, and what each host calls them.

use super::Host;

#[derive(PartialEq)]
pub struct Ability {
    claude: &'static str,
    opencode: &'static str,
    /// The names that Copilot CLI takes for it, in any letter case. The first is the usual one.
    copilot: &'static [&'static str],
    /// Those of Codex and Gemini CLI.
    others: &'static [&'static str],
}

pub const RUN: Ability = Ability {
    claude: "Bash",
    opencode: "bash",
    copilot: &["execute", "shell", "bash", "runCommands"],
    others: &["exec_command", "run_shell_command"],
};
pub const EDIT: Ability =
    Ability { claude: "Edit", opencode: "edit", copilot: &["edit", "editFiles"], others: &["apply_patch", "replace"] };
pub const WRITE: Ability =
    Ability { claude: "Write", opencode: "edit", copilot: &["edit", "write", "create"], others: &["write_file"] };
pub const ABILITIES: [Ability; 8] = [
    RUN,
    EDIT,
    WRITE,
    Ability { claude: "Read", opencode: "read", copilot: &["read", "view"], others: &["read_file"] },
    Ability { claude: "Grep", opencode: "grep", copilot: &["search", "grep"], others: &["grep_search"] },
    Ability { claude: "Glob", opencode: "glob", copilot: &["search", "glob"], others: &[] },
    Ability { claude: "WebFetch", opencode: "webfetch", copilot: &["web", "web_fetch"], others: &[] },
    Ability { claude: "Task", opencode: "task", copilot: &["agent", "task"], others: &["spawn_agent"] },
];

impl Ability {
    /// By the name that any host has for it, in any letter case and with any separators.
    pub fn named(name: &str) -> Option<&'static Ability> {
        let letters = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
        let wanted = letters(name);
        ABILITIES.iter().find(|ability| ability.names().any(|known| letters(known) == wanted))
    }

    pub fn name_in(&self, host: Host) -> &'static str {
        match host {
            Host::OpenCode => self.opencode,
            Host::Copilot => self.copilot[0],
            _ => self.claude,
        }
    }

    /// A name such as `edit/editFiles` gives a part of it, but `edit/*` gives nothing.
    pub fn is_given_in_copilot_by(&self, name: &str) -> bool {
        let set = name.split_once('/').filter(|(_, part)| *part != "*").map_or(name, |(set, _)| set);
        name == "*" || self.copilot.iter().any(|known| known.eq_ignore_ascii_case(set))
    }

    pub fn names_in_copilot(&self) -> &'static [&'static str] {
        self.copilot
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.claude, self.opencode].into_iter().chain(self.copilot.iter().chain(self.others).copied())
    }
}
