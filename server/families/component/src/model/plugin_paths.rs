//! The local paths in `plugin.json`, `marketplace.json` and `hooks/hooks.json`.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::names::PathUse;
use kleene_project::manifests::source_folder;
use kleene_project::paths::folder_of;
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::file::File;
use super::place::ComponentKind;

pub(crate) const PATH_KEYS: [&str; 7] =
    ["commands", "agents", "skills", "hooks", "mcpServers", "outputStyles", "lspServers"];

/// Where Claude Code looks without being told.
const USUAL_PLACES: [&str; 7] =
    ["commands", "agents", "skills", "output-styles", "hooks/hooks.json", ".mcp.json", ".lsp.json"];

pub(crate) fn is_found_anyway(snapshot: &Snapshot, plugin: &Path, value: Node<'_>) -> bool {
    let is_usual = |path: &str| USUAL_PLACES.iter().any(|place| Path::new(path).starts_with(place));
    // Of the skills, it finds only those directly in their folder.
    let leads_to_nested = |path: &str| {
        let (listed, skills) = (plugin.join(path), plugin.join("skills"));
        let folders = snapshot.list(&listed).iter().map(|it| listed.join(&it.name)).collect::<Vec<_>>();
        let skill = [&listed].into_iter().chain(&folders).find(|it| snapshot.is_file(&it.join(SKILL_FILE)));
        skill.is_some_and(|skill| skill.starts_with(&skills) && *skill != skills && folder_of(skill) != skills)
    };
    let path = value.text().and_then(|text| text.strip_prefix("./"));
    value.is_null() || path.is_some_and(|path| is_usual(path) && !leads_to_nested(path))
}

pub(crate) struct PluginPath<'a> {
    /// The value that is the path, or the command that holds it.
    pub(crate) node: Node<'a>,
    /// Such as `commands`.
    pub(crate) key: &'static str,
    pub(crate) written: PathUse,
    /// Where the host looks for it.
    pub(crate) expected: PathBuf,
}

pub(crate) fn plugin_paths<'a>(snapshot: &Snapshot, file: &'a File) -> Vec<PluginPath<'a>> {
    let is_of_plugin = file.place.kind == ComponentKind::Manifest && file.place.host.is_claude();
    let Some(root) = file.fields().filter(|_| is_of_plugin) else { return Vec::new() };
    let (base, mut reader) = (&file.place.base, PathCollector { snapshot, file: &file.path, paths: Vec::new() });
    match file.place.stem.as_str() {
        "plugin.json" => reader.add_plugin(root, base),
        "marketplace.json" => reader.add_marketplace(root, base),
        _ => {}
    }
    for command in root.get("hooks").into_iter().flat_map(Node::leaves) {
        reader.add_program(command, base);
    }
    reader.paths
}

/// The `pluginRoot` of a marketplace, and each `source` that leads to a folder. No check has more to say of these.
pub(crate) fn plugin_folders(snapshot: &Snapshot, file: &File) -> Vec<PathUse> {
    let Some(root) = file.fields().filter(|_| file.place.stem == "marketplace.json") else { return Vec::new() };
    let sources = root.get("plugins").into_iter().flat_map(Node::items).filter_map(|plugin| plugin.get("source"));
    let sources = sources.filter_map(|node| Some((node, source_folder(snapshot, &file.path, root, node.text()?)?)));
    let resolver = Resolver::new(snapshot, &file.path, PathSort::InPlugin(&file.place.base));
    let shelf = root.get("metadata").and_then(|metadata| metadata.get("pluginRoot"));
    let shelf = shelf.and_then(|node| Some((node, resolver.resolve(node.text()?).found()?)));
    sources.chain(shelf).map(|(node, folder)| PathUse::in_scalar(node, Some(folder))).collect()
}

struct PathCollector<'a, 's> {
    snapshot: &'s Snapshot,
    file: &'a Path,
    paths: Vec<PluginPath<'a>>,
}

impl<'a> PathCollector<'a, '_> {
    fn add_plugin(&mut self, plugin: Node<'a>, folder: &Path) {
        let values = PATH_KEYS.into_iter().filter_map(|key| Some((key, plugin.get(key)?)));
        let paths = values.flat_map(|(key, value)| value.items().chain([value]).map(move |it| (key, it)));
        let commands = plugin.get("commands").into_iter().flat_map(Node::entries);
        for (key, value) in paths.chain(commands.filter_map(|it| Some(("commands", it.value.get("source")?)))) {
            if let Some(text) = value.filled_text().filter(|text| !text.contains(['$', '*', ':'])) {
                self.add(key, value, Span::at(0, text.len()), text, folder);
            }
        }
    }

    fn add_marketplace(&mut self, root: Node<'a>, base: &Path) {
        for plugin in root.get("plugins").into_iter().flat_map(Node::items) {
            let Some(source) = plugin.get("source") else { continue };
            let Some(text) = source.text().filter(|text| !text.contains(':')) else { continue };
            match source_folder(self.snapshot, self.file, root, text) {
                Some(folder) => self.add_plugin(plugin, &folder),
                None => self.add("source", source, Span::at(0, text.len()), text, base),
            }
        }
    }

    /// Only a program or its script: other arguments may name what is yet to be made.
    fn add_program(&mut self, command: Node<'a>, plugin: &Path) {
        let found = pattern!(r#"^(?:(?:(?:ba|z)?sh|python[\d.]*|node|bun|deno|uv|tsx|ruby|perl|pwsh|source|exec|cat) (?:run )?(?:-[ux] )?)?"?(\$\{?CLAUDE_PLUGIN_ROOT\}?"?/([^\s"'*?\[\](){}$`\\:;&|<>=]+))("|\s|$)"#)
            .captures(command.text().unwrap_or_default());
        if let Some((whole, program)) = found.and_then(|found| found.get(1).zip(found.get(2))) {
            self.add("command", command, whole.range().into(), program.as_str(), plugin);
        }
    }

    /// `part` is of the node's text.
    fn add(&mut self, key: &'static str, node: Node<'a>, part: Span, path: &str, plugin: &Path) {
        let resolver = Resolver::new(self.snapshot, self.file, PathSort::InPlugin(plugin));
        let written = PathUse { span: node.span_of(part), target: resolver.resolve(path).found() };
        self.paths.push(PluginPath { node, key, written, expected: resolver.expected(path) });
    }
}
