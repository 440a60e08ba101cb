//! Which files configure a host, and one of them, read.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_permissions::opencode::project_of;
use kleene_project::hosts::folders::GEMINI_MANIFEST;
use kleene_project::hosts::{Host, Kind, Reader, Route, is_host_settings};
use kleene_project::manifests::{PluginFolder, has_other_manifest, is_meant_as_plugin};
use kleene_project::paths::{extension, file_name, folder_of, relative};
use kleene_project::plugin::{MANIFEST_FOLDER, SKILL_FILE};
use kleene_project::root::root_of;
use kleene_project::settings::is_settings_file;
use kleene_project::standing::{Audience, Finder, holds_samples, is_only_for_others, kept_folder};
use kleene_syntax::Text;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::json::Dialect;
use kleene_syntax::yaml::{Document, Entry, Node};

use super::rules::Judged;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Settings,
    /// A plugin's `hooks/hooks.json`, or a file of hooks that its manifest names.
    PluginHooks,
    /// A `plugin.json`, which may hold hooks.
    Manifest,
    /// A skill, an agent or a command that has hooks or permission rules.
    FrontMatter,
    Servers,
    /// Such as `.claude/mcp.json`, or a `.claude-plugin/.mcp.json` that no manifest names.
    StrayServers,
    /// Such as `.claude/hooks.json`.
    StrayHooks,
    /// Such as a plugin's `.claude-plugin/hooks.json`, which its manifest does not name.
    StrayPluginHooks,
    /// A `CLAUDE.md`.
    Memory,
    OpenCodeConfiguration,
    OpenCodeAgent,
    /// A `.kleene.yaml`.
    Expectations,
}

pub(crate) fn role_of(snapshot: &Snapshot, path: &Path) -> Option<Role> {
    let (folder, name) = (folder_of(path), file_name(path));
    Some(match (file_name(folder), name) {
        (_, "CLAUDE.md" | "CLAUDE.local.md") => Role::Memory,
        _ if extension(path) == "md" => return role_of_markdown(snapshot, path),
        (".claude", "mcp.json" | ".mcp.json") => Role::StrayServers,
        (".claude", _) if is_host_settings(path) => Role::Settings,
        (MANIFEST_FOLDER, ".mcp.json") if listing(snapshot, path).is_none() => Role::StrayServers,
        (_, ".mcp.json") => Role::Servers,
        (_, "opencode.json" | "opencode.jsonc") => Role::OpenCodeConfiguration,
        (MANIFEST_FOLDER, "plugin.json") => Role::Manifest,
        ("hooks", "hooks.json") if is_meant_as_plugin(snapshot, folder_of(folder)) => Role::PluginHooks,
        _ if is_settings_file(snapshot, path) => Role::Expectations,
        _ if let Some((role, _)) = listing(snapshot, path) => role,
        (_, "hooks.json") if folder.ends_with(".claude") || folder.ends_with(".claude/hooks") => Role::StrayHooks,
        _ if plugin_beside(snapshot, path).is_some() => Role::StrayPluginHooks,
        _ => return None,
    })
}

/// The plugin in which a file lies just beside the place for hooks.
fn plugin_beside<'a>(snapshot: &Snapshot, path: &'a Path) -> Option<&'a Path> {
    const PLACES: [&str; 4] =
        [".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json", "hooks/hook.json", "hooks.json"];
    let place = PLACES.into_iter().find(|place| file_name(path).starts_with("hook") && path.ends_with(place))?;
    let plugin = path.ancestors().nth(place.split('/').count())?;
    // Other hosts keep the hooks of their plugins at the top.
    let is_another_hosts = || place == "hooks.json" && is_plugin_of_others(snapshot, plugin);
    (PluginFolder::at(snapshot, plugin).is_some() && !is_another_hosts()).then_some(plugin)
}

fn is_plugin_of_others(snapshot: &Snapshot, plugin: &Path) -> bool {
    let manifests = ["plugin.json", GEMINI_MANIFEST, ".github/plugin/plugin.json", ".plugin/plugin.json"];
    has_other_manifest(snapshot, plugin) || manifests.iter().any(|name| snapshot.is_file(&plugin.join(name)))
}

/// What a plugin's manifest names a file as, and that plugin's folder.
fn listing<'a>(snapshot: &Snapshot, path: &'a Path) -> Option<(Role, &'a Path)> {
    (extension(path) == "json").then_some(())?;
    PluginFolder::around(snapshot, folder_of(path)).iter().find_map(|plugin| {
        let role = plugin.descriptions.iter().find_map(|it| {
            let lists = [(Role::PluginHooks, &it.hooks), (Role::Servers, &it.servers)];
            lists.into_iter().find(|(_, files)| files.iter().any(|file| file == path)).map(|(role, _)| role)
        })?;
        Some((role, path.ancestors().find(|folder| *folder == plugin.folder)?))
    })
}

fn role_of_markdown(snapshot: &Snapshot, path: &Path) -> Option<Role> {
    if is_in(path, ".opencode") {
        let folder = path.ancestors().find(|folder| file_name(folder_of(folder)) == ".opencode")?;
        return ["agent", "agents", "mode", "modes"].contains(&file_name(folder)).then_some(Role::OpenCodeAgent);
    }
    let kind = kind_of(path)?;
    is_configuring(snapshot.front_matter(path)?.yaml.root()).then_some(())?;
    let audience = Audience::of(snapshot, path, kind);
    // Claude Code ignores the hooks of a plugin's agent, which `component/ignored_field` says.
    let reads_them = |it: &Reader| it.host == Host::ClaudeCode && (kind, it.route) != (Kind::Agent, Route::Plugin);
    let is_claudes = kind == Kind::Skill || !audience.finders.is_empty();
    (is_claudes && audience.minds(Host::ClaudeCode) && audience.readers.iter().any(reads_them) && !audience.is_kept())
        .then_some(Role::FrontMatter)
}

fn is_configuring(fields: Node<'_>) -> bool {
    let has_pattern = |rules: Node<'_>| rules.text().is_some_and(|text| text.contains(['(', ':', '/']));
    fields.get("hooks").is_some_and(|hooks| !hooks.is_null())
        || fields.get("allowed-tools").is_some_and(|list| list.leaves().any(has_pattern))
}

fn kind_of(path: &Path) -> Option<Kind> {
    match () {
        () if file_name(path) == SKILL_FILE => Some(Kind::Skill),
        () if is_in(path, "agents") => Some(Kind::Agent),
        () => is_in(path, "commands").then_some(Kind::Command),
    }
}

fn is_in(path: &Path, folder: &str) -> bool {
    // Every page comes here, and text is quicker to search than a path is to split.
    path.to_str().is_some_and(|text| text.contains(folder)) && path.iter().any(|step| step == folder)
}

pub(crate) struct ConfigFile<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) role: Role,
    pub(crate) text: Text,
    front_matter: Option<Arc<FrontMatter>>,
    data: Option<Arc<Document>>,
    pub(super) judged: OnceCell<Vec<Judged>>,
}

impl<'a> ConfigFile<'a> {
    pub(crate) fn read(snapshot: &'a Snapshot, path: &'a Path) -> Option<ConfigFile<'a>> {
        let (role, text) = (role_of(snapshot, path)?, snapshot.text(path)?);
        let mut file =
            ConfigFile { snapshot, path, role, text, front_matter: None, data: None, judged: OnceCell::new() };
        let json = |dialect| snapshot.json(path).filter(|it| it.is_sound(dialect)).map(|it| it.tree().clone());
        match role {
            Role::Memory => {}
            Role::FrontMatter | Role::OpenCodeAgent => {
                file.front_matter = snapshot.front_matter(path).filter(|it| it.yaml.is_whole() && !it.is_late());
            }
            Role::Expectations => file.data = snapshot.sound_yaml(path),
            Role::OpenCodeConfiguration => file.data = json(Dialect::Lenient),
            _ => file.data = json(Dialect::Strict),
        }
        Some(file)
    }

    /// `None` if it does not parse.
    pub(crate) fn fields(&self) -> Option<Node<'_>> {
        self.data.as_deref().or(self.front_matter.as_ref().map(|it| &it.yaml)).map(Document::root)
    }

    /// Those under `mcpServers`.
    pub(crate) fn servers(&self) -> impl Iterator<Item = Entry<'_>> {
        self.fields().and_then(|fields| fields.get("mcpServers")).into_iter().flat_map(Node::entries)
    }

    /// The project or the plugin that it configures.
    pub(crate) fn base(&self) -> &'a Path {
        let folder = folder_of(self.path);
        match self.role {
            Role::OpenCodeConfiguration | Role::OpenCodeAgent => project_of(self.path),
            Role::PluginHooks | Role::Servers if let Some((_, plugin)) = listing(self.snapshot, self.path) => plugin,
            Role::FrontMatter if let Some(finder) = self.finder() => {
                self.path.ancestors().find(|above| *above == finder.base).unwrap_or(folder)
            }
            Role::StrayPluginHooks => plugin_beside(self.snapshot, self.path).unwrap_or(folder),
            Role::StrayHooks if file_name(folder) == "hooks" => folder_of(folder_of(folder)),
            _ if [".claude", "hooks", MANIFEST_FOLDER].contains(&file_name(folder)) => folder_of(folder),
            _ => folder,
        }
    }

    /// How Claude Code finds a skill, an agent or a command.
    pub(crate) fn finder(&self) -> Option<Finder> {
        let audience = Audience::of(self.snapshot, self.path, kind_of(self.path)?);
        let is_claudes = |it: &&Finder| it.reader.host == Host::ClaudeCode && it.miss.is_none();
        audience.finders.iter().find(is_claudes).cloned()
    }

    pub(crate) fn is_of_plugin(&self) -> bool {
        match self.role {
            Role::FrontMatter => self.finder().is_some_and(|finder| finder.reader.route == Route::Plugin),
            role => matches!(role, Role::PluginHooks | Role::Manifest),
        }
    }

    /// The syntax and the programs of a plugin's other files of hooks are the business of `component/manifest`.
    pub(crate) fn has_listed_hooks(&self) -> bool {
        self.role == Role::PluginHooks && self.path != self.base().join("hooks").join("hooks.json")
    }

    pub(crate) fn is_agent(&self) -> bool {
        self.role == Role::FrontMatter && kind_of(self.path) == Some(Kind::Agent)
    }

    /// The paths in a template are for the project that it is copied to.
    pub(crate) fn is_in_template(&self) -> bool {
        relative(self.base(), &root_of(self.snapshot, self.path)).split('/').any(holds_samples)
    }

    /// Other hosts read an `.mcp.json` too, each in a form of its own.
    pub(crate) fn is_for_other_hosts(&self) -> bool {
        self.role == Role::Servers
            && !is_meant_as_plugin(self.snapshot, self.base())
            && is_only_for_others(self.snapshot, self.path, Host::ClaudeCode)
    }

    pub(crate) fn is_kept(&self) -> bool {
        let home = self.path.ancestors().find(|folder| Host::owning(file_name(folder)).is_some());
        [self.base()].into_iter().chain(home).any(|folder| kept_folder(self.snapshot, folder).is_some())
    }
}
