//! Whose file a path in backticks means: the skill's own, another skill's, or that of a project which it works on.

use std::path::{Path, PathBuf};

use kleene_project::files_by_name::FilesByName;
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Start, WrittenPath, follow};
use kleene_project::root::root_of;
use kleene_project::skills::enclosing_skill;
use kleene_syntax::english::closed_class;
use kleene_syntax::markdown::CodeSpan;
use kleene_syntax::pattern;
use kleene_syntax::words::{has_name, is_name_part, name_parts, runs};

use super::bundled::{Bundled, COMMON_FOLDERS, SKILL_FOLDERS, bundled, first_folder, is_said_to_be_here, with_ticks};
use super::content::Content;
use super::context::Position;
use super::peers::SkillIndex;

/// Whether it means a file of another skill, or of the project.
pub(crate) fn is_elsewhere(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
    let files = content.snapshot.get::<FilesByName>(&root_of(content.snapshot, content.path));
    files.may_have(file_name(Path::new(path.rest)))
        && (content.in_named_skill(path).is_some()
            || is_shorthand(content, &files, path)
            || is_lent(content, code, path))
}

/// Whether the path ends that of another file, and is written from a folder that is understood: the file is in no skill,
/// and so the project's own, or the page has more of its path elsewhere.
fn is_shorthand(content: &Content<'_>, files: &FilesByName, path: WrittenPath<'_>) -> bool {
    let (snapshot, tail) = (content.snapshot, path.rest.trim_start_matches("./"));
    let is_spelt_out = |file: &Path| {
        let folder = file.ancestors().nth(Path::new(tail).iter().count());
        folder.is_some_and(|folder| content.text.contains(&format!("{}/{tail}", file_name(folder))))
    };
    let is_it = |file: &PathBuf| {
        file.ends_with(tail) && (enclosing_skill(snapshot, folder_of(file)).is_none() || is_spelt_out(file))
    };
    path.start == Start::Relative && files.named(file_name(Path::new(tail))).any(is_it)
}

/// Whether a skill that has the file is named just before it, where even a name of one word is a name.
fn is_lent(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
    let before = content.text_before(code.span, code.setting);
    let index = || content.snapshot.get::<SkillIndex>(&root_of(content.snapshot, content.path));
    let has_it = |skill: &PathBuf| follow(content.snapshot, folder_of(skill), path.rest).found().is_some();
    let words: Vec<&str> = runs(before, is_name_part).collect();
    path.start == Start::Relative && words.iter().rev().take(4).any(|word| index().named(word).iter().any(has_it))
}

pub(crate) fn is_certainly_its_own(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
    let (element, folder) = (with_ticks(content, code), first_folder(path).unwrap_or_default());
    let is_in_the_skill_file = file_name(content.path) == SKILL_FILE;
    let position = content.position_of(element, code.setting);
    let sentence = content.sentence_around(element, code.setting);
    let is_plain = matches!(position, Position::Alone | Position::Entry) || sentence.can_be_read();
    let is_listed = position != Position::InSentence;
    // Only skills have such a folder. Any other may be that of a project which the skill works on.
    let is_a_reference = folder.starts_with("reference") && !path.rest.starts_with("./");
    let is_labelled = position == Position::Alone
        && content.snapshot.is_folder(&content.folder.join(folder))
        && content.text.as_str()[..element.start()].trim_end_matches([' ', '*']).ends_with(':');
    let is_shown = content.is_quoted(element, code.setting)
        || (content.is_about_skills() && !is_a_reference)
        || is_in_another_skill(content, path)
        || follows_a_skills_name(content, code)
        || has_another_owner(content, code);
    // Outside a plugin, the plugin that is meant may be any.
    if path.start == Start::PluginRoot {
        return !PluginFolder::around(content.snapshot, &content.folder).is_empty();
    }
    path.start != Start::Relative
        || is_said_to_be_here(content, code)
        || !is_shown
            && (sentence.points_to_it()
                || is_labelled
                || (is_in_the_skill_file && is_plain && (is_a_reference || (is_listed && folder != "scripts"))))
}

/// "The `b-kit` skill has `references/b.md`" or "`b-kit` → `references/b.md`", where the repository does not have that skill.
fn follows_a_skills_name(content: &Content<'_>, code: &CodeSpan) -> bool {
    let names = pattern!(
        r"`\$([a-z0-9]+-[a-z0-9-]+)`|([a-z0-9-]+)/skill\.md|skill[*\s]+`([a-z0-9:-]+)`|`([a-z0-9:-]+)`[*\s]+skill\b|`([a-z0-9]+-[a-z0-9-]+)`(?:[^`.]*\([^()]*|[^`.|:]{0,20}`)$"
    );
    let mut found = names.captures_iter(content.text_before(code.span, code.setting));
    found.any(|name| name.extract::<1>().1[0] != file_name(&content.folder))
}

/// "The `b` plugin's `references/b.md`". A possessive says whose it is, and a skill calls itself "this" or by its name.
fn has_another_owner(content: &Content<'_>, code: &CodeSpan) -> bool {
    let lead = content.text_before(code.span, code.setting);
    // Most have none, and the pattern is slow to build.
    if !lead.contains("'s ") && !lead.contains("’s ") {
        return false;
    }
    let possessive = pattern!(r"((?:\S+ )?)(\S+)['’]s (?:own )?(?:`[^`]+`,? (?:and |or )?)*`+$");
    let Some(found) = possessive.captures(lead) else { return false };
    let [before, owner] = found.extract::<2>().1.map(str::to_lowercase);
    let is_itself =
        before == "this " || (before == "the " && owner == "skill") || has_name(&owner, file_name(&content.folder));
    // "It's" and "there's" own nothing.
    !is_itself && closed_class(&owner).is_none()
}

/// Whether a skill beside this one has the file, and the two have names of one family.
fn is_in_another_skill(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let (parent, own) = (folder_of(&content.folder), name_parts(file_name(&content.folder)));
    let is_kin = |name: &str| name_parts(name).iter().filter(|part| own.contains(part)).count() > 1;
    let siblings = content.snapshot.list(parent);
    let mut kin = siblings.iter().filter(|entry| entry.name.to_str().is_some_and(is_kin));
    kin.any(|entry| follow(content.snapshot, &parent.join(&entry.name), path.rest).found().is_some())
}

/// Whether the skill bundles no script, so that `scripts/` may be a folder of the project that it works on. It is the
/// skill's in a SKILL.md that names no other folder, and in a page that misses one of the skill's references too.
pub(crate) fn may_run_foreign_scripts(content: &Content<'_>) -> bool {
    let has_folder = |folder: &str| content.snapshot.is_folder(&content.folder.join(folder));
    let is_foreign =
        |folder: &str| !SKILL_FOLDERS.contains(&folder) && !COMMON_FOLDERS.contains(&folder) && !has_folder(folder);
    let code = content.markdown().code_spans.iter().map(|code| &content.text[code.span]);
    let starts = code.flat_map(|code| pattern!(r"(?:^|\s)(?:\./)?([a-z0-9_.-]+)/").captures_iter(code));
    let mut folders = starts.map(|start| start.extract::<1>().1[0]).filter(|folder| *folder != "..");
    let resolver = content.resolver(PathSort::Mention);
    let is_lost_reference = |it: Bundled<'_>| {
        first_folder(it.path) == Some("references") && resolver.resolve(&content.text[it.token]).is_broken()
    };
    !has_folder("scripts")
        && (file_name(content.path) != SKILL_FILE || folders.any(is_foreign))
        && !bundled(content).any(is_lost_reference)
}

/// Whether the page shows the files of another skill or of a plugin, as a guide to writing them does.
pub(crate) fn shows_how_to_write(content: &Content<'_>) -> bool {
    let shows_front_matter = || {
        let mut blocks =
            content.markdown().code_blocks.iter().map(|block| content.text[block.span].lines().skip(1).map(str::trim));
        blocks.any(|mut lines| {
            lines.next() == Some("---")
                && lines.next().is_some_and(|it| it.starts_with("name:") || it.starts_with("description:"))
        })
    };
    let draws_several_skills = content.text.matches("─ SKILL.md").nth(1).is_some();
    content.text.contains("plugin.json") || draws_several_skills || shows_front_matter()
}
