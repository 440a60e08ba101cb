//! What Claude Code refuses or loses of a `plugin.json` or a `marketplace.json` that is valid JSON.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::Severity;
use kleene_lint::complaint::Complaint;
use kleene_lint::fix::{Change, Fix};
use kleene_project::hosts::Kind;
use kleene_project::hosts::plugin_shapes::{
    MARKETPLACE, MARKETPLACE_ENTRY, PLUGIN, SOURCE_KINDS, is_option_name, is_reserved,
};
use kleene_project::hosts::shape::{Fault, Mismatch, Shape};
use kleene_project::manifests::{plugin_manifest, plugin_root, source_folder};
use kleene_project::paths::{file_name, folder_of, is_markdown, relative};
use kleene_project::plugin::{MANIFEST_FOLDER, SKILL_FILE};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::skills::is_named_as_documentation;
use kleene_syntax::wording::{code, or};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Node, double_quoted};
use kleene_syntax::{Span, TextEdit, json, pattern};
use rustc_hash::FxHashMap;

use super::file::File;
use super::plugin_paths::{PATH_KEYS, is_found_anyway};

pub(crate) struct ManifestFault {
    pub(crate) complaint: Complaint,
    pub(crate) consequence: &'static str,
    pub(crate) severity: Severity,
    /// The further places with the same fault. The fix mends them too.
    pub(crate) repeats: Vec<Span>,
    /// What faults have in common if they are one.
    cause: String,
}

impl ManifestFault {
    fn repeat(&mut self, Complaint { span, fix, .. }: Complaint) {
        self.repeats.push(span);
        let Some((all, fix)) = self.complaint.fix.as_mut().zip(fix) else { return };
        if let ([Change::Edit { edits, .. }], [Change::Edit { edits: more, .. }]) =
            (&mut all.changes[..], &fix.changes[..])
        {
            edits.extend(more.iter().cloned());
            all.title = "Mend each of them".to_owned();
        }
    }
}

const PLUGIN_LOST: &str = "Claude Code loads nothing of the plugin.";
const MARKETPLACE_LOST: &str = "Claude Code does not add the marketplace.";
const FOUND_ANYWAY: &str = "Claude Code reports an error for it, but finds the skill in `skills/` by itself.";
const FOUND_WITHOUT: &str = "Claude Code reports an error for it, but finds the skills in `skills/` by itself.";
const INSTALLED_EMPTY: &str = "Claude Code installs a plugin with nothing in it.";
const NOT_INSTALLED: &str = "Claude Code cannot install this plugin.";
const PART_LOST: &str = "Claude Code loads nothing from it.";
const VERSION_IGNORED: &str = "Claude Code installs it under that of the `plugin.json`.";
const FIELD_DROPPED: &str = "The plugin loads without it.";

pub(crate) fn manifest_faults(snapshot: &Snapshot, file: &File, root: Node<'_>) -> Vec<ManifestFault> {
    let mut search = Search { snapshot, manifest: &file.path, base: &file.place.base, faults: Vec::new() };
    match file.place.stem.as_str() {
        "plugin.json" => search.plugin(&PLUGIN, root, Some(&file.place.base), PLUGIN_LOST),
        "marketplace.json" => search.marketplace(root),
        _ => {}
    }
    search.faults
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    manifest: &'a Path,
    base: &'a Path,
    faults: Vec<ManifestFault>,
}

impl Search<'_> {
    fn add(&mut self, cause: &str, complaint: Complaint, consequence: &'static str) -> &mut ManifestFault {
        match self.faults.iter().position(|it| it.cause == cause && it.consequence == consequence) {
            Some(first) => {
                self.faults[first].repeat(complaint);
                &mut self.faults[first]
            }
            None => {
                let (severity, cause) = (Severity::Error, cause.to_owned());
                self.faults.push_mut(ManifestFault { complaint, consequence, severity, repeats: Vec::new(), cause })
            }
        }
    }

    fn marketplace(&mut self, root: Node<'_>) {
        for mismatch in MARKETPLACE.mismatches(root) {
            self.add(&cause_of(&mismatch), Complaint::of(self.manifest, &mismatch), MARKETPLACE_LOST);
        }
        self.reserved_name(root);
        self.namesakes(root);
        for entry in root.get("plugins").into_iter().flat_map(Node::items) {
            let source = entry.get("source");
            let local = source.and_then(json::string);
            let folder = local.and_then(|local| source_folder(self.snapshot, self.manifest, root, local));
            self.plugin(&MARKETPLACE_ENTRY, entry, folder.as_deref(), NOT_INSTALLED);
            match source {
                Some(source) if local.is_some() => self.local_source(root, source, folder.as_deref()),
                Some(source) => self.remote_source(source),
                None => {}
            }
            self.source_beside_plugin(entry, folder.as_deref());
            self.hooks_by_path(entry);
            match folder {
                Some(folder) if self.snapshot.is_file(&plugin_manifest(&folder)) => {
                    self.second_manifest(entry);
                    self.second_version(entry, &folder);
                }
                Some(folder) => self.stray_manifest(entry, &folder),
                None => {}
            }
        }
    }

    /// `folder` is that of the plugin, if it is here.
    fn plugin(&mut self, shape: &'static Shape, fields: Node<'_>, folder: Option<&Path>, refusal: &'static str) {
        let mut refused: Vec<Span> = Vec::new();
        for mismatch in shape.mismatches(fields) {
            let mut complaint = Complaint::of(self.manifest, &mismatch);
            if let Some(fix) = folder.and_then(|folder| self.mended_path(&mismatch, folder)) {
                (complaint.advice, complaint.fix) = (format!("{}.", fix.title), Some(fix));
            }
            refused.push(mismatch.value.span());
            match mismatch.is_refused() {
                true => _ = self.add(&cause_of(&mismatch), complaint, refusal),
                false => self.add(&cause_of(&mismatch), complaint, FIELD_DROPPED).severity = Severity::Info,
            }
        }
        self.options(fields, refusal);
        for (key, list) in PATH_KEYS.into_iter().filter_map(|key| Some((key, fields.get(key)?))) {
            for path in list.items().chain([list]).filter(|path| !refused.contains(&path.span())) {
                if key == Kind::Skill.plural() && self.is_idle_pattern(path, list, folder) {
                    let fault = format!("{} is a pattern, and not a path.", code(path.text().unwrap_or_default()));
                    let complaint = Complaint { span: path.span(), fault, advice: "Remove it.".to_owned(), fix: None };
                    self.add("idle pattern", complaint, FOUND_WITHOUT).severity = Severity::Info;
                } else {
                    self.path(key, path, folder);
                }
            }
        }
    }

    /// What a shape cannot say of `userConfig`.
    fn options(&mut self, fields: Node<'_>, refusal: &'static str) {
        for option in fields.get("userConfig").into_iter().flat_map(Node::entries) {
            let mut add = |cause: &str, span: Span, fault: &str, advice: &str| {
                let fault = format!("The option {} {fault}.", code(option.name()));
                self.add(cause, Complaint { span, fault, advice: advice.to_owned(), fix: None }, refusal);
            };
            if option.value.is_mapping() && !is_option_name(option.name()) {
                let advice = "Use ASCII letters, digits and `_`, with no digit first.";
                add("option name", option.key.span(), "has a name that no variable could have", advice);
            }
            let Some(choices) = option.value.entry("options").filter(|it| it.value.is_sequence()) else { continue };
            let is_required = option.value.get("required").is_some_and(|it| Shape::Only(true).takes(it));
            match option.value.get("default") {
                Some(default)
                    if default.text().is_some() && choices.value.items().all(|it| it.text() != default.text()) =>
                {
                    add(
                        "option default",
                        default.span(),
                        "has a `default` that its `options` lack",
                        "Choose one of them.",
                    );
                }
                None if !is_required => {
                    let advice = "Add one, or `\"required\": true`.";
                    add("option choice", choices.key.span(), "has `options` but no `default`", advice);
                }
                _ => {}
            }
        }
    }

    /// Whether a pattern under `skills` stands only for what the host finds by itself.
    fn is_idle_pattern(&self, path: Node<'_>, list: Node<'_>, folder: Option<&Path>) -> bool {
        let is_usual = |text: &str| pattern!(r"^\./skills/\*\*?(/|/SKILL\.md)?$").is_match(text);
        let Some(text) = json::string(path).filter(|text| is_usual(text)) else { return false };
        let Some(skills) = folder.map(|folder| folder.join(Kind::Skill.plural())) else { return false };
        // An entry for the marketplace's own folder gets only the skills that it names, if it names any.
        let is_selection =
            self.manifest != plugin_manifest(self.base) && folder == Some(self.base) && list.items().len() > 1;
        let is_nested = |file: &PathBuf| file_name(file) == SKILL_FILE && folder_of(folder_of(file)) != skills;
        let wants_nested = text.contains("**") && self.snapshot.walk(&skills).unwrap_or_default().iter().any(is_nested);
        !is_selection && !wants_nested
    }

    /// A path that has the right form.
    fn path(&mut self, key: &str, path: Node<'_>, folder: Option<&Path>) {
        let Some(text) = json::string(path).filter(|text| text.starts_with("./")) else { return };
        let (fault, advice, fix) = if text.contains('*') {
            let files = folder.map(|folder| self.matching(folder, text)).unwrap_or_default();
            ("is a pattern, and not a path", "List each file.", self.listing(path, &files))
        } else if leaves_its_folder(text) {
            ("leads out of the plugin", "Move the files into the plugin.", None)
        } else if let Some(skill) = text.strip_suffix(SKILL_FILE).filter(|_| key == Kind::Skill.plural()) {
            let fix = Fix::change_to(skill).safe().edit(self.manifest, [replace_text(path, skill)]);
            ("is a file, and not a skill's folder", "Name the folder.", Some(fix))
        } else {
            return;
        };
        let complaint =
            Complaint { span: path.span(), fault: format!("{} {fault}.", code(text)), advice: advice.to_owned(), fix };
        if pattern!(r"^\./skills/[^/*]+/SKILL\.md$").is_match(text) && key == Kind::Skill.plural() {
            self.add(fault, complaint, FOUND_ANYWAY).severity = Severity::Info;
        } else {
            self.add(fault, complaint, PART_LOST);
        }
    }

    /// For a path in a wrong form that leads to something.
    fn mended_path(&self, mismatch: &Mismatch<'_>, folder: &Path) -> Option<Fix> {
        let (key, path) = (mismatch.steps.first()?.as_str(), mismatch.value);
        let text =
            json::string(path).filter(|_| PATH_KEYS.contains(&key) && matches!(mismatch.fault, Fault::Expected(_)))?;
        let resolver = Resolver::new(self.snapshot, self.manifest, PathSort::InPlugin(folder));
        let target = resolver.resolve(text.trim_start_matches('/')).found().filter(|it| it.starts_with(folder))?;
        let inside = format!("./{}", relative(&target, folder));
        if !self.snapshot.is_folder(&target) || ["skills", "commands", "outputStyles"].contains(&key) {
            let fix =
                Fix::change_to(&inside).preferred().uncovering().edit(self.manifest, [replace_text(path, &inside)]);
            return (inside != text && target != folder).then_some(fix);
        }
        let files = (key == Kind::Agent.plural()).then(|| self.matching(folder, &format!("{inside}/*.md")))?;
        self.listing(path, &files)
    }

    /// The Markdown files for a pattern such as `./agents/*.md`.
    fn matching(&self, plugin: &Path, pattern: &str) -> Vec<String> {
        let Some(inside) = pattern.strip_suffix("/*.md") else { return Vec::new() };
        let resolver = Resolver::new(self.snapshot, self.manifest, PathSort::InPlugin(plugin));
        let files = resolver.resolve(inside).found().and_then(|folder| self.snapshot.walk(&folder));
        let is_meant = |file: &&PathBuf| is_markdown(file) && !is_named_as_documentation(file_name(file));
        files
            .iter()
            .flat_map(|all| all.iter())
            .filter(is_meant)
            .map(|it| format!("./{}", relative(it, plugin)))
            .collect()
    }

    fn listing(&self, path: Node<'_>, files: &[String]) -> Option<Fix> {
        let items = files.iter().map(|file| double_quoted(file)).collect::<Vec<_>>().join(", ");
        let is_item = !path.document().text().as_str()[..path.span().start()].trim_end().ends_with(':');
        let edit = TextEdit::replace(path.span(), if is_item { items } else { format!("[{items}]") });
        (!files.is_empty()).then(|| Fix::new("List each file").preferred().uncovering().edit(self.manifest, [edit]))
    }

    fn local_source(&mut self, marketplace: Node<'_>, source: Node<'_>, folder: Option<&Path>) {
        let text = source.text().unwrap_or_default();
        let is_bare_name = plugin_root(marketplace).is_some() && !text.is_empty() && !text.contains(['/', ':']);
        let has_parent_step = text.split('/').any(|step| step == "..");
        if !has_parent_step && (text == "." || text.starts_with("./") || is_bare_name) {
            return;
        }
        let inside = folder.filter(|it| it.starts_with(self.base) && *it != self.base && !text.is_empty());
        let inside = inside.map(|folder| format!("./{}", relative(folder, self.base)));
        let fix = inside
            .map(|it| Fix::change_to(&it).preferred().uncovering().edit(self.manifest, [replace_text(source, &it)]));
        let advice = match &fix {
            Some(fix) => format!("{}.", fix.title),
            None => "Write such a path, or a map such as `{\"source\": \"url\", \"url\": \"…\"}`.".to_owned(),
        };
        let fault = format!("The source {} is not a path that starts with `./` and has no `..`.", code(text));
        self.add("local source", Complaint { span: source.span(), fault, advice, fix }, NOT_INSTALLED);
    }

    /// A source that names a plugin's manifest, or an empty folder above the plugin, in place of its folder.
    fn source_beside_plugin(&mut self, entry: Node<'_>, folder: Option<&Path>) {
        let Some(source) = entry.get("source") else { return };
        let Some(text) = json::string(source).filter(|text| text.starts_with('.') && !text.contains("..")) else {
            return;
        };
        let named = self.base.join(text.trim_start_matches("./"));
        let (fault, consequence, meant) = match folder {
            None if self.snapshot.is_file(&named) => {
                let is_plugin = |it: &&Path| self.snapshot.is_file(&plugin_manifest(it));
                let meant = named.ancestors().take_while(|it| it.starts_with(self.base)).find(is_plugin);
                ("is a file, and not a plugin's folder", NOT_INSTALLED, meant.map(Path::to_owned))
            }
            Some(folder) if let Some(meant) = self.plugin_meant(entry, folder) => {
                ("is not the folder of the plugin", INSTALLED_EMPTY, Some(meant))
            }
            _ => return,
        };
        let meant =
            meant.map(|it| if it == self.base { "./".to_owned() } else { format!("./{}", relative(&it, self.base)) });
        let fix = meant
            .map(|it| Fix::change_to(&it).preferred().uncovering().edit(self.manifest, [replace_text(source, &it)]));
        let advice = fix.as_ref().map_or("Name the folder.".to_owned(), |fix| format!("{}.", fix.title));
        let complaint =
            Complaint { span: source.span(), fault: format!("The source {} {fault}.", code(text)), advice, fix };
        self.add(fault, complaint, consequence);
    }

    /// The plugin of an entry's name, where the entry and its folder give the host nothing to load.
    fn plugin_meant(&self, entry: Node<'_>, folder: &Path) -> Option<PathBuf> {
        const CONTENTS: [&str; 7] = ["skills", "agents", "commands", "hooks", "output-styles", ".mcp.json", SKILL_FILE];
        let has_contents = self.snapshot.list(folder).iter().any(|it| CONTENTS.iter().any(|name| it.name == *name));
        let lists_contents = PATH_KEYS.iter().any(|key| entry.get(key).is_some());
        if has_contents || lists_contents || self.snapshot.is_file(&plugin_manifest(folder)) {
            return None;
        }
        if file_name(folder) == MANIFEST_FOLDER {
            return Some(folder_of(folder).to_owned());
        }
        let name = json::string(entry.get("name")?)?;
        let is_meant = |plugin: &PathBuf| {
            let manifest = self.snapshot.json(&plugin_manifest(plugin));
            manifest.is_some_and(|it| it.root().get("name").and_then(json::string) == Some(name))
        };
        [folder.join(name), folder.join("plugins").join(name), folder.join("plugin")].into_iter().find(is_meant)
    }

    fn remote_source(&mut self, source: Node<'_>) {
        let Some((kind, name)) = source.get("source").and_then(|kind| Some((kind, json::string(kind)?))) else {
            return;
        };
        let complaint = |fault: String, advice: String| Complaint { span: kind.span(), fault, advice, fix: None };
        match SOURCE_KINDS.iter().find(|known| known.0 == name) {
            Some((_, key)) if source.get(key).is_some() => {}
            Some((_, key)) => {
                let fault = format!("A source of the kind {} has no {}.", code(name), code(key));
                self.add(name, complaint(fault, "Add one.".to_owned()), NOT_INSTALLED);
            }
            None => {
                let fault = format!("{} is no kind of source that Kleene knows.", code(name));
                let advice = format!("Use a path, or {}.", or(SOURCE_KINDS.map(|known| code(known.0))));
                // A newer version may know more remote kinds, but a local source is always a plain path.
                let is_local = source.entries().all(|entry| ["source", "path"].contains(&entry.name()));
                let severity = if is_local { Severity::Error } else { Severity::Warning };
                self.add(name, complaint(fault, advice), NOT_INSTALLED).severity = severity;
            }
        }
    }

    fn reserved_name(&mut self, marketplace: Node<'_>) {
        let owner = marketplace.get("owner").and_then(|owner| owner.get("name")?.text()).unwrap_or_default();
        let Some(name) = marketplace.get("name").filter(|name| name.text().is_some_and(is_reserved)) else { return };
        if !owner.contains("Anthropic") {
            let fault = format!("The name {} is reserved for Anthropic.", code(name.text().unwrap_or_default()));
            let complaint = Complaint { span: name.span(), fault, advice: "Choose another.".to_owned(), fix: None };
            self.add("reserved", complaint, MARKETPLACE_LOST);
        }
    }

    /// An entry that only repeats an earlier one loses nothing.
    fn namesakes(&mut self, marketplace: Node<'_>) {
        let mut sources = FxHashMap::default();
        for entry in marketplace.get("plugins").into_iter().flat_map(Node::items) {
            let Some((name, source)) = entry.get("name").zip(entry.get("source")) else { continue };
            let source: Vec<_> = source.leaves().filter_map(Node::text).map(|it| it.trim_end_matches('/')).collect();
            if let Some(text) = name.text().filter(|&text| *sources.entry(text).or_insert(source.clone()) != source) {
                let fault = format!("An earlier entry has the name {} too.", code(text));
                let complaint =
                    Complaint { span: name.span(), fault, advice: "Rename one of them.".to_owned(), fix: None };
                self.add("namesake", complaint, NOT_INSTALLED);
            }
        }
    }

    /// A `plugin.json` at the top of a plugin must be valid for it to be installed, though nothing is loaded from it.
    fn stray_manifest(&mut self, entry: Node<'_>, folder: &Path) {
        let path = folder.join("plugin.json");
        let Some((stray, source)) = self.snapshot.json(&path).zip(entry.get("source")) else { return };
        let name = code(relative(&path, self.base));
        let complaint = |fault: String, advice: String| Complaint { span: source.span(), fault, advice, fix: None };
        let mismatches = PLUGIN.mismatches(stray.root());
        if !stray.is_sound(json::Dialect::Strict) {
            let complaint = complaint(format!("{name} is not valid JSON."), "Mend it, or remove it.".to_owned());
            self.add("broken stray manifest", complaint, NOT_INSTALLED);
        } else if let Some(mismatch) = mismatches.iter().find(|it| it.is_refused()) {
            let Complaint { fault, advice, .. } = Complaint::of(&path, mismatch);
            let complaint = complaint(format!("{name} is no valid manifest. {fault}"), advice);
            self.add("invalid stray manifest", complaint, NOT_INSTALLED);
        } else if let Some(key) = self.key_of_lost_part(entry, stray.root(), folder) {
            let fault = format!("{name} lists {}, but lies outside `{MANIFEST_FOLDER}`.", code(key));
            self.add("stray manifest", complaint(fault, "Move it there.".to_owned()), PART_LOST);
        }
    }

    /// The key under which a stray manifest lists what nothing else leads to.
    fn key_of_lost_part(&self, entry: Node<'_>, stray: Node<'_>, folder: &Path) -> Option<&'static str> {
        let resolver = Resolver::new(self.snapshot, self.manifest, PathSort::InPlugin(folder));
        let is_there =
            |text: &str| text.len() > 2 && text.starts_with("./") && resolver.resolve(text).found().is_some();
        let is_lost =
            |value: Node<'_>| !is_found_anyway(self.snapshot, folder, value) && value.text().is_some_and(is_there);
        PATH_KEYS
            .into_iter()
            .find(|key| entry.get(key).is_none() && stray.get(key).is_some_and(|it| it.leaves().any(is_lost)))
    }

    /// An entry that is behind its plugin only shows an old number. One that is ahead announces what nobody gets.
    fn second_version(&mut self, entry: Node<'_>, folder: &Path) {
        let Some(manifest) = self.snapshot.sound_json(&plugin_manifest(folder)) else { return };
        let Some((node, own)) = entry.get("version").zip(manifest.root().get("version").and_then(json::string)) else {
            return;
        };
        let Some(listed) = json::string(node).filter(|&listed| listed != own) else { return };
        let is_ahead = rank_of(listed) > rank_of(own);
        let fault = format!("This entry has version {}, but its `plugin.json` has {}.", code(listed), code(own));
        let complaint =
            Complaint { span: node.span(), fault, advice: "Keep the version there alone.".to_owned(), fix: None };
        let (cause, severity) = if is_ahead { ("ahead", Severity::Warning) } else { ("behind", Severity::Info) };
        self.add(cause, complaint, VERSION_IGNORED).severity = severity;
    }

    fn hooks_by_path(&mut self, entry: Node<'_>) {
        let paths = entry.get("hooks").into_iter().flat_map(|hooks| hooks.items().chain([hooks]));
        // A plugin's usual file is read anyway.
        let is_lost =
            |path: &Node<'_>| json::string(*path).is_some_and(|it| it.starts_with("./") && it != "./hooks/hooks.json");
        for path in paths.filter(is_lost) {
            let fault = "In a marketplace, `hooks` takes the hooks themselves, and no path.".to_owned();
            let advice = "Name the file in the plugin's `plugin.json`, or move it to `hooks/hooks.json`.".to_owned();
            self.add("hooks", Complaint { span: path.span(), fault, advice, fix: None }, PART_LOST);
        }
    }

    /// With `"strict": false`, an entry that lists components is the plugin's whole manifest.
    fn second_manifest(&mut self, entry: Node<'_>) {
        let Some(strict) = entry.get("strict").filter(|&strict| Shape::Only(false).takes(strict)) else { return };
        if let Some(key) = ["skills", "agents", "commands", "hooks"].into_iter().find(|key| entry.get(key).is_some()) {
            let fault =
                format!("This entry is not strict and lists {}, but its plugin has a `plugin.json` too.", code(key));
            let fix =
                Fix::change_to("true").preferred().edit(self.manifest, [TextEdit::replace(strict.span(), "true")]);
            let advice = "Make it strict, which merges the two.".to_owned();
            self.add("strict", Complaint { span: strict.span(), fault, advice, fix: Some(fix) }, PLUGIN_LOST);
        }
    }
}

/// Its keys, without the places in lists and the names of options and commands.
fn cause_of(mismatch: &Mismatch<'_>) -> String {
    let is_name = |index: usize| index > 0 && ["userConfig", "commands"].contains(&mismatch.steps[index - 1].as_str());
    let steps =
        mismatch.steps.iter().enumerate().filter(|&(index, step)| !is_name(index) && step.parse::<usize>().is_err());
    let keys = steps.map(|(_, step)| step.as_str());
    let missing = if let Fault::Missing(field) = mismatch.fault { field.key } else { "" };
    keys.chain([missing]).collect::<Vec<_>>().join(".")
}

/// Its numbers, and whether it is a release. Previews of one release are not told apart.
fn rank_of(version: &str) -> (Vec<u64>, bool) {
    let release = version.split(['-', '+']).next().unwrap_or_default();
    let numbers = release.trim_start_matches('v').split('.').map(|it| it.parse().unwrap_or(0)).chain([0, 0]);
    (numbers.take(3).collect(), !version[release.len()..].starts_with('-'))
}

fn leaves_its_folder(path: &str) -> bool {
    let mut depths = path.split('/').scan(0, |depth, step| {
        *depth += match step {
            "" | "." => 0,
            ".." => -1,
            _ => 1,
        };
        Some(*depth)
    });
    depths.any(|depth: i32| depth < 0)
}
