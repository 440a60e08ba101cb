//! Which files are components, by where they are.

use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_project::hosts::folders::{GEMINI_MANIFEST, MODES};
use kleene_project::hosts::{Host, Kind};
use kleene_project::manifests::{PluginFolder, is_meant_as_plugin};
use kleene_project::paths::{ancestors, extension, file_name, folder_of, relative};
use kleene_project::plugin::{MANIFEST_FOLDER, SKILL_FILE};
use kleene_project::root::root_of;
use kleene_project::settings::{Preset, Settings};
use kleene_project::skills::enclosing_skill;
use kleene_project::standing::aliases_of_folder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ComponentKind {
    Agent,
    Command,
    Tool,
    Workflow,
    Schema,
    Config,
    /// A host's own JSON file.
    Manifest,
}

impl ComponentKind {
    pub(crate) fn name(self) -> &'static str {
        ["agent", "command", "tool", "workflow", "schema", "config", "manifest"][self as usize]
    }

    /// What it is to a host, if one reads its front matter.
    pub(crate) fn hosted(self) -> Option<Kind> {
        match self {
            ComponentKind::Agent => Some(Kind::Agent),
            ComponentKind::Command => Some(Kind::Command),
            _ => None,
        }
    }
}

/// The host that a file is written for. Others may read it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ComponentHost {
    ClaudeCode,
    ClaudePlugin,
    OpenCode,
    Copilot,
    Gemini,
}

impl ComponentHost {
    pub(crate) fn program(self) -> Host {
        match self {
            ComponentHost::ClaudeCode | ComponentHost::ClaudePlugin => Host::ClaudeCode,
            ComponentHost::OpenCode => Host::OpenCode,
            ComponentHost::Copilot => Host::Copilot,
            ComponentHost::Gemini => Host::Gemini,
        }
    }

    pub(crate) fn is_claude(self) -> bool {
        self.program() == Host::ClaudeCode
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ComponentPlace {
    pub(crate) kind: ComponentKind,
    pub(crate) host: ComponentHost,
    /// The folder that holds `agents`, `commands` and the like.
    pub(crate) base: PathBuf,
    /// The path below its kind's folder, without the ending.
    pub(crate) stem: String,
    pub(crate) is_in_preset: bool,
}

impl ComponentPlace {
    pub(crate) fn shares_host(&self, other: &ComponentPlace) -> bool {
        self.host.program() == other.host.program()
    }
}

pub(crate) fn place_of(snapshot: &Snapshot, path: &Path) -> Option<ComponentPlace> {
    if let Some((host, base)) = manifest(snapshot, path) {
        return Some(ComponentPlace {
            kind: ComponentKind::Manifest,
            host,
            base: base.to_owned(),
            stem: file_name(path).to_owned(),
            is_in_preset: false,
        });
    }
    by_folder(snapshot, path).or_else(|| by_listing(snapshot, path)).or_else(|| by_link(snapshot, path))
}

/// The other paths of a folder, by the links that are where hosts look.
#[derive(PartialEq)]
struct LinksTo(Vec<PathBuf>);

impl Query for LinksTo {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> LinksTo {
        LinksTo(aliases_of_folder(snapshot, folder))
    }
}

/// A file that is itself the target of a link is checked under the link's path.
fn by_link(snapshot: &Snapshot, path: &Path) -> Option<ComponentPlace> {
    (extension(path) == "md" && file_name(path) != SKILL_FILE).then_some(())?;
    let links = snapshot.get::<LinksTo>(folder_of(path));
    links
        .0
        .iter()
        .map(|link| link.join(file_name(path)))
        .find_map(|it| by_folder(snapshot, &it).or_else(|| by_listing(snapshot, &it)))
}

fn by_folder(snapshot: &Snapshot, path: &Path) -> Option<ComponentPlace> {
    let ending = extension(path);
    // Every file comes here, and text is quicker to split than a path.
    let parts = path.as_os_str().as_encoded_bytes().split(|&byte| std::path::is_separator(byte.into()));
    parts.filter(|part| (4..10).contains(&part.len())).find_map(|part| kind_in(str::from_utf8(part).ok()?, ending))?;
    snapshot.get::<ByFolder>(path).0.clone()
}

#[derive(PartialEq)]
struct ByFolder(Option<ComponentPlace>);

impl Query for ByFolder {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> ByFolder {
        ByFolder(in_folder_of_kind(snapshot, path))
    }
}

fn in_folder_of_kind(snapshot: &Snapshot, path: &Path) -> Option<ComponentPlace> {
    let ending = extension(path);
    // The outermost comes first: `commands/agents/new.md` is a command.
    let mut folders: Vec<(&Path, ComponentKind)> =
        ancestors(path).skip(1).filter_map(|folder| Some((folder, kind_in(file_name(folder), ending)?))).collect();
    folders.reverse();
    folders.into_iter().find_map(|(folder, kind)| {
        let (base, root) = (folder_of(folder), root_of(snapshot, path));
        let is_hosted = kind.hosted().is_some();
        let is_direct = folder == folder_of(path);
        // Not the file's own settings: a directive in it must not decide whether it is read at all.
        let options = &Settings::of_folder(snapshot, base).options;
        let is_preset_folder = base == root.join(options.preset_folder.as_deref().unwrap_or("src"))
            && file_name(folder).ends_with(['s', 'g'])
            && !MODES.contains(&file_name(folder));
        let is_preset = is_preset_folder
            && (is_hosted || is_direct)
            && options.preset.map_or_else(|| is_idumb(snapshot, &root), |preset| preset == Preset::Idumb);
        let host = match file_name(base) {
            _ if is_preset => ComponentHost::OpenCode,
            ".opencode" if is_hosted || (kind == ComponentKind::Tool && is_direct) => ComponentHost::OpenCode,
            _ if !is_hosted || MODES.contains(&file_name(folder)) => return None,
            ".claude" => ComponentHost::ClaudeCode,
            ".github" if kind == ComponentKind::Agent => ComponentHost::Copilot,
            ".gemini" if kind == ComponentKind::Agent => ComponentHost::Gemini,
            _ if !file_name(folder).ends_with('s') || !base.starts_with(&root) => return None,
            MANIFEST_FOLDER if by_listing(snapshot, path).is_none() => ComponentHost::ClaudePlugin,
            _ if kind == ComponentKind::Agent && is_only_geminis(snapshot, base, path) => ComponentHost::Gemini,
            _ if is_meant_as_plugin(snapshot, base) => ComponentHost::ClaudePlugin,
            // A catalogue, whose entries are copied into a project one by one.
            _ if snapshot.is_folder(&base.join(MANIFEST_FOLDER)) => ComponentHost::ClaudeCode,
            _ => return None,
        };
        let stem = relative(&path.with_extension(""), folder);
        Some(ComponentPlace {
            kind,
            host,
            base: base.to_owned(),
            stem,
            is_in_preset: is_preset || options.preset == Some(Preset::Idumb),
        })
    })
}

/// Whether an agent is in an extension of Gemini CLI, and no plugin in that folder loads it.
fn is_only_geminis(snapshot: &Snapshot, base: &Path, agent: &Path) -> bool {
    snapshot.is_file(&base.join(GEMINI_MANIFEST))
        && PluginFolder::at(snapshot, base).is_none_or(|plugin| !plugin.loads(Kind::Agent, agent))
}

/// What the manifests above a folder list in it or around it: each path with its kind and its plugin.
#[derive(PartialEq)]
struct Listings(Vec<(PathBuf, ComponentKind, PathBuf)>);

impl Query for Listings {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> Listings {
        // In a listed folder, a skill's own files are no commands.
        let holds_it = |listed: &Path| {
            folder.starts_with(listed) && enclosing_skill(snapshot, folder).is_none_or(|it| !it.starts_with(listed))
        };
        let mut listings = Vec::new();
        for plugin in PluginFolder::around(snapshot, folder) {
            for (kind, hosted) in [(ComponentKind::Agent, Kind::Agent), (ComponentKind::Command, Kind::Command)] {
                let here = plugin.listed(hosted).filter(|listed| folder_of(listed) == folder || holds_it(listed));
                listings.extend(here.map(|listed| (listed.to_owned(), kind, plugin.folder.clone())));
            }
        }
        Listings(listings)
    }
}

fn by_listing(snapshot: &Snapshot, path: &Path) -> Option<ComponentPlace> {
    (extension(path) == "md" && file_name(path) != SKILL_FILE).then_some(())?;
    let listings = snapshot.get::<Listings>(folder_of(path));
    let (listed, kind, base) = listings.0.iter().find(|(listed, ..)| path.starts_with(listed))?;
    let stem = relative(&path.with_extension(""), if listed == path { folder_of(path) } else { listed });
    Some(ComponentPlace {
        kind: *kind,
        host: ComponentHost::ClaudePlugin,
        base: base.clone(),
        stem,
        is_in_preset: false,
    })
}

fn kind_in(folder: &str, ending: &str) -> Option<ComponentKind> {
    Some(match (folder, ending) {
        ("agent" | "agents" | "mode" | "modes", "md") => ComponentKind::Agent,
        ("command" | "commands", "md") => ComponentKind::Command,
        ("tool" | "tools", "ts" | "js") => ComponentKind::Tool,
        ("workflows", "md") => ComponentKind::Workflow,
        ("schemas", "json") => ComponentKind::Schema,
        ("config", "yaml" | "yml") => ComponentKind::Config,
        _ => return None,
    })
}

fn manifest<'p>(snapshot: &Snapshot, path: &'p Path) -> Option<(ComponentHost, &'p Path)> {
    let (folder, above) = (folder_of(path), folder_of(folder_of(path)));
    match (file_name(folder), file_name(path)) {
        (_, "opencode.json" | "opencode.jsonc") => Some((ComponentHost::OpenCode, folder)),
        (MANIFEST_FOLDER, "plugin.json" | "marketplace.json") => Some((ComponentHost::ClaudePlugin, above)),
        ("hooks", "hooks.json") if is_meant_as_plugin(snapshot, above) => Some((ComponentHost::ClaudePlugin, above)),
        _ => None,
    }
}

fn is_idumb(snapshot: &Snapshot, root: &Path) -> bool {
    let is_own_agent = |name: &Path| file_name(name).starts_with("idumb-") && file_name(name).ends_with(".md");
    snapshot.is_folder(&root.join(".idumb"))
        || snapshot.list(&root.join("src").join("agents")).iter().any(|entry| is_own_agent(Path::new(&entry.name)))
}
