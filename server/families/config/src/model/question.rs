//! One call, and whose rules are to decide it.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_permissions::opencode::{Fields, Sources};
use kleene_permissions::{Call, RuleSet, claude};
use kleene_project::hosts::Host;
use kleene_project::hosts::settings::SETTINGS_FILES;
use kleene_project::hosts::tools::respelt;
use kleene_syntax::wording::code;

pub struct Question {
    /// Without one, the project's files and the spelling of the tool decide.
    pub host: Option<Host>,
    pub agent: Option<String>,
    pub tool: String,
    pub argument: String,
}

impl Question {
    /// The error is why there is no answer.
    pub(crate) fn pose(&self, snapshot: &Snapshot, root: &Path) -> Result<(RuleSet, Call), String> {
        let sources = Sources::of(snapshot, root);
        let has_claude = SETTINGS_FILES.iter().any(|name| snapshot.is_file(&root.join(name)));
        let has_opencode = !sources.is_empty() || snapshot.is_folder(&root.join(".opencode"));
        let is_claudes_tool = self.tool.starts_with(char::is_uppercase) || self.tool.starts_with("mcp__");
        let is_claudes = if has_claude == has_opencode { is_claudes_tool } else { has_claude };
        let unknown = |name: &str, host: Host| format!("{} has no agent {} here", host.label(), code(name));
        match self.host.unwrap_or(if is_claudes { Host::ClaudeCode } else { Host::OpenCode }) {
            Host::ClaudeCode => {
                let mut set = claude::rules(snapshot, root);
                let call = Call::new(respelt(&self.tool).unwrap_or(&self.tool), &self.argument);
                if let Some(name) = &self.agent {
                    claude::limit_to_agent(&mut set, snapshot, name, &call.tool)
                        .ok_or_else(|| unknown(name, Host::ClaudeCode))?;
                }
                Ok((set, call))
            }
            Host::OpenCode => {
                let name = self.agent.as_deref().unwrap_or("build");
                let file = sources.file_of(snapshot, name);
                if file.is_none() && !sources.defines(name) {
                    return Err(unknown(name, Host::OpenCode));
                }
                let front_matter =
                    file.as_ref().and_then(|path| snapshot.front_matter(path)).filter(|it| !it.is_late());
                let fields =
                    file.as_ref().zip(front_matter.as_ref()).map(|(path, it)| Fields { path, map: it.yaml.root() });
                let tool = if respelt(&self.tool).is_none() && is_claudes_tool {
                    self.tool.to_lowercase()
                } else {
                    self.tool.clone()
                };
                Ok((sources.rules(name, fields).0, Call::new(&tool, &self.argument)))
            }
            other => Err(format!("Kleene knows no permission rules of {}", other.label())),
        }
    }
}
