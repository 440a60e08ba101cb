//! Which files are components, by where they are.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_project::manifests::Marketplace;
use kleene_project::paths::{extension, file_name, folder_of, relative};
use kleene_project::plugin::MANIFEST_FOLDER;
use kleene_project::root::root_of;
use kleene_project::settings::{Preset, Settings};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ComponentHost {
    ClaudeCode,
    ClaudePlugin,
    OpenCode,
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
        (self.host == ComponentHost::OpenCode) == (other.host == ComponentHost::OpenCode)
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
    let ending = extension(path);
    // Every file comes here, and text is quicker to split than a path.
    let parts = path.as_os_str().as_encoded_bytes().split(|&byte| std::path::is_separator(byte.into()));
    parts.filter(|part| (4..10).contains(&part.len())).find_map(|part| kind_in(str::from_utf8(part).ok()?, ending))?;
    // The outermost comes first: `commands/agents/new.md` is a command.
    let mut folders: Vec<(&Path, ComponentKind)> =
        path.ancestors().skip(1).filter_map(|folder| Some((folder, kind_in(file_name(folder), ending)?))).collect();
    folders.reverse();
    folders.into_iter().find_map(|(folder, kind)| {
        let (base, root) = (folder_of(folder), root_of(snapshot, path));
        let is_hosted = matches!(kind, ComponentKind::Agent | ComponentKind::Command);
        let is_direct = folder == folder_of(path);
        // Not the file's own settings: a directive in it must not decide whether it is read at all.
        let options = &Settings::of_folder(snapshot, base).options;
        let is_preset_folder = base == root.join(options.preset_folder.as_deref().unwrap_or("src"))
            && file_name(folder).ends_with(['s', 'g']);
        let is_preset = is_preset_folder
            && (is_hosted || is_direct)
            && options.preset.map_or_else(|| is_idumb(snapshot, &root), |preset| preset == Preset::Idumb);
        let host = match file_name(base) {
            _ if is_preset => ComponentHost::OpenCode,
            ".opencode" if is_hosted || (kind == ComponentKind::Tool && is_direct) => ComponentHost::OpenCode,
            _ if !is_hosted || !file_name(folder).ends_with('s') => return None,
            ".claude" => ComponentHost::ClaudeCode,
            _ if is_plugin(snapshot, base, &root) => ComponentHost::ClaudePlugin,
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

fn kind_in(folder: &str, ending: &str) -> Option<ComponentKind> {
    Some(match (folder, ending) {
        ("agent" | "agents", "md") => ComponentKind::Agent,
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
        ("hooks", "hooks.json") if is_plugin(snapshot, above, &root_of(snapshot, path)) => {
            Some((ComponentHost::ClaudePlugin, above))
        }
        _ => None,
    }
}

/// A plugin that a marketplace lists needs no manifest of its own.
fn is_plugin(snapshot: &Snapshot, folder: &Path, root: &Path) -> bool {
    let has_manifest = |folder: &Path| folder.starts_with(root) && snapshot.is_folder(&folder.join(MANIFEST_FOLDER));
    has_manifest(folder)
        || (file_name(folder_of(folder)) == "plugins" && has_manifest(folder_of(folder_of(folder))))
        || folder.ancestors().skip(1).any(|above| has_manifest(above) && is_listed(snapshot, above, folder))
}

fn is_listed(snapshot: &Snapshot, marketplace: &Path, plugin: &Path) -> bool {
    let listed = snapshot.get::<Marketplace>(&marketplace.join(MANIFEST_FOLDER).join("marketplace.json"));
    listed.0.iter().any(|listed| listed.folder == plugin)
}

fn is_idumb(snapshot: &Snapshot, root: &Path) -> bool {
    let is_own_agent = |name: &Path| file_name(name).starts_with("idumb-") && file_name(name).ends_with(".md");
    snapshot.is_folder(&root.join(".idumb"))
        || snapshot.list(&root.join("src").join("agents")).iter().any(|entry| is_own_agent(Path::new(&entry.name)))
}
