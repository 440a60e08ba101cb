use std::path::{Path, PathBuf};

use kleene_lint::{Severity, Sink, check};
use kleene_project::manifests::{ListedPlugin, Marketplace};
use kleene_project::paths::{file_name, folder_of, relative};
use kleene_project::plugin::MANIFEST_FOLDER;
use kleene_project::root::root_of;
use kleene_project::skills::enclosing_skill;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::model::hosts::{HostOrigin, LINKED_FILE, NESTED};
use crate::model::place;
use crate::model::skill::Skill;

check! {
    /// A SKILL.md where a host does not look: nested too deep, or a symbolic link.
    ///
    /// Claude Code reads only `skills/<name>/SKILL.md`, and what a plugin's manifest lists. Codex does not
    /// follow a SKILL.md that is a link, though a linked folder works everywhere. Where the hosts were only
    /// assumed, or the skill lies inside another, nesting is a warning. In a folder that starts with `.` or
    /// `_`, it is taken as set aside on purpose, and is info unless the hosts are named.
    ///
    /// ```markdown bad
    /// //- .claude/skills/release/ship/SKILL.md
    /// ```
    ///
    /// ```markdown good
    /// //- .claude/skills/ship/SKILL.md
    /// ```
    code: "skill/location",
    severity: Error,
    reads: Skill,
}

fn run(skill: &Skill<'_>, sink: &mut Sink<'_>) {
    let (snapshot, folder) = (skill.snapshot, folder_of(skill.path));
    if snapshot.list(folder).iter().any(|entry| entry.is_link && entry.name == file_name(skill.path)) {
        skill.report(
            sink,
            skill.any_token(),
            "This SKILL.md is a symbolic link.",
            LINKED_FILE,
            "Link the skill's folder instead.",
        );
    }

    let root = root_of(snapshot, skill.path);
    let Some(skills) = place::skills_folder_of(snapshot, skill.path) else { return };
    let home = place::home_of(snapshot, skill.path).map(|(home, _)| home);
    // A repository that is itself called `skills` is not a host's folder of that name.
    let is_repository =
        skills == root && snapshot.kind(&root.join(".git")).is_some() && home.as_ref().is_none_or(|home| *home == root);
    if skills == folder_of(folder) || is_repository || is_listed(skill, &root) {
        return;
    }
    let between = relative(folder_of(folder), skills);
    let fault = format!(
        "This skill is nested in {}, and not directly in `{}/`.",
        code(format!("{between}/")),
        file_name(skills)
    );
    let finding = skill.report(
        sink,
        skill.any_token(),
        &fault,
        NESTED,
        "Move it up, or list it under `skills` in the plugin's manifest.",
    );
    if skill.hosts.origin != HostOrigin::Settings {
        let is_inside_a_skill =
            enclosing_skill(snapshot, folder_of(folder)).is_some_and(|outer| outer.starts_with(skills));
        // The host would not look in a plugin's `docs/fr/skills/` or `.cursor/skills/` at any depth.
        let is_for_others = home.is_some_and(|home| !skills.ancestors().take(2).any(|above| above == home));
        if is_for_others || between.split('/').any(|part| part.starts_with(['.', '_'])) {
            finding.severity(Severity::Info);
        } else if skill.hosts.origin == HostOrigin::Assumed || is_inside_a_skill {
            finding.severity(Severity::Warning);
        }
    }
}

/// Whether a manifest above the skill names it or its parent folder, or makes it a plugin of its own.
fn is_listed(skill: &Skill<'_>, root: &Path) -> bool {
    let (snapshot, folder) = (skill.snapshot, folder_of(skill.path));
    let names_it = |path: &PathBuf| [skill.path, folder, folder_of(folder)].contains(&path.as_path());
    let lists_it = |plugin: &ListedPlugin| plugin.folder == folder || plugin.skills.iter().any(names_it);
    folder.ancestors().take_while(|above| above.starts_with(root)).any(|above| {
        let [plugin, marketplace] =
            ["plugin.json", "marketplace.json"].map(|name| above.join(MANIFEST_FOLDER).join(name));
        // A manifest that does not parse may list it.
        let read = |file: &Path, judge: &dyn Fn(Node<'_>) -> bool| {
            snapshot.is_file(file) && snapshot.sound_json(file).is_none_or(|manifest| judge(manifest.root()))
        };
        read(&plugin, &|manifest| lists_it(&ListedPlugin::read(snapshot, &plugin, manifest, above)))
            || read(&marketplace, &|_| snapshot.get::<Marketplace>(&marketplace).0.iter().any(lists_it))
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    fn nested(folder: &str, mark: &str) -> String {
        format!("//- {folder}/a/SKILL.md\n---\nname: a\n{mark}---\n")
    }

    #[test]
    fn the_severity_follows_how_sure_the_host_is() {
        check(
            &CHECK,
            &nested(
                ".claude/skills/group",
                "#     ^ error: nested in `group/`, and not directly in `skills/`. Claude Code does not load\n",
            ),
        );
        check(&CHECK, &nested(".codex/skills/group", "#     ^ warning: Claude Code\n"));
        check(&CHECK, &nested("skills/group", "#     ^ warning: Claude Code\n"));
        check(&CHECK, &nested(".claude/skills/_archive", "#     ^ info: Claude Code\n"));
    }

    #[test]
    fn a_manifest_may_list_it() {
        let skill = nested("p/skills/group", "");
        check(&CHECK, &format!("{skill}//- p/.claude-plugin/plugin.json\n{{\"skills\": \"./skills/group/\"}}"));
        check(
            &CHECK,
            &format!(
                "{skill}//- .claude-plugin/marketplace.json\n{{\"plugins\": [{{\"source\": \"./p\", \"skills\": [\"./skills/group/a\"]}}]}}"
            ),
        );
    }

    #[test]
    fn a_listed_path_may_start_with_the_plugins_variable() {
        for start in ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"] {
            let manifest = format!("//- p/.claude-plugin/plugin.json\n{{\"skills\": \"{start}/skills/group\"}}");
            check(&CHECK, &(nested("p/skills/group", "") + &manifest));
        }
    }

    #[test]
    fn folders_that_are_not_the_plugins_own_skills() {
        let manifest = "//- .claude-plugin/marketplace.json\n{\"metadata\": {\"pluginRoot\": \"./skills\"}, \"plugins\": [{\"source\": \"group/a\"}]}";
        check(&CHECK, &(nested("skills/group", "") + manifest));
        check(&CHECK, &(nested(".cursor/skills/group", "#     ^ info: nested\n") + manifest));
    }
}
