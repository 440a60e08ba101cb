use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use kleene_lint::fix::Fix;
use kleene_lint::names::PathUse;
use kleene_lint::{Severity, Sink, check};
use kleene_project::files_by_name::FilesByName;
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Resolution, Start, WrittenPath, follow};
use kleene_project::root::root_of;
use kleene_project::skills::enclosing_skill;
use kleene_syntax::link::without_place;
use kleene_syntax::markdown::CodeSpan;
use kleene_syntax::unicode_form::differ_only_in_form;
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::words::{is_name_part, name_parts, runs};
use kleene_syntax::{Span, TextEdit, pattern};
use memchr::{memchr, memchr_iter};
use rustc_hash::FxHashSet;

use crate::model::content::Content;
use crate::model::context::Position;
use crate::model::peers::SkillIndex;
use crate::model::resolve::judged;

check! {
    /// A bundled file that a skill names in backticks, but does not have.
    ///
    /// The agent is told to read or run something that is not there. A path counts as bundled if it starts
    /// with a variable such as `{baseDir}`, with a usual folder such as `scripts/`, or with a folder in which
    /// the skill has files of that kind, or if "in this directory" follows it.
    ///
    /// It is not reported if it ends the path of one of the project's own files, belongs to another skill that the
    /// file names, or reads as an example or an output.
    /// That last test is a heuristic on the English words around it.
    ///
    /// The project that a skill works on has folders such as `scripts/` too. So a path is a warning only where its place
    /// shows that it is the skill's own: the reader is told to open or run it, it follows a label, or the
    /// SKILL.md lists it or has it under `references/`. In a page that shows how to write skills or plugins, only the
    /// first of those counts. A script that is only listed or talked about is info. So is a path between
    /// quotation marks, one inside a sentence that is not in Latin script, one that the page has the agent write, one that git ignores, one of another skill, and one in a page that the
    /// SKILL.md does not name or that was copied from the web. If the skill has no `scripts/` and the page names paths
    /// of the project that it works on, a script may be that project's too, and is info.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Run `scripts/tag.sh` first.
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Run `scripts/tag.sh` first, and save its log to `assets/tag.log`.
    /// //- skills/ship/scripts/tag.sh
    /// ```
    code: "skill/missing_file",
    severity: Warning,
    reads: Content,
    when: may_miss_a_file,
}

const SKILL_FOLDERS: &[&str] = &["scripts", "references", "reference"];
/// Skills have these too, but so do the projects that skills work on.
const COMMON_FOLDERS: &[&str] = &["assets", "templates", "examples", "resources"];
/// Even where a skill has one of these, a path in it is more often one of the project, or made at run time.
const PROJECT_FOLDERS: &[&str] = &["src", "app", "lib", "test", "tests", "docs", "config", "data", "output", "logs"];
/// The end of a code span, and the words that may place it in the skill.
const IN_THIS: &str = "` in this ";

/// Whether the text between two backticks reads as a bundled path that is broken, or is said to be "in this" folder.
fn may_miss_a_file(content: &Content<'_>) -> bool {
    let (text, resolver) = (content.text.as_str(), content.resolver(PathSort::Mention));
    let is_missed = |written: &str| {
        is_bundled(content, WrittenPath::read(written))
            && judged(written).is_some()
            && resolver.resolve(written).is_broken()
    };
    let mut ticks = memchr_iter(b'`', text.as_bytes());
    let Some(mut last) = ticks.next() else { return false };
    ticks.any(|end| {
        let start = std::mem::replace(&mut last, end);
        let (before, code) = (&text[..start], &text[start + 1..end]);
        let is_fence = (before == "``" || before.ends_with("\n``")) && code.contains('\n');
        let path = || memchr(b'/', code.as_bytes()).and_then(|_| first_path(code));
        text[end..].starts_with(IN_THIS) || (!is_fence && path().is_some_and(is_missed))
    })
}

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let resolver = content.resolver(PathSort::Mention);
    let outputs = LazyCell::new(|| outputs(content));
    let may_run_foreign_scripts = LazyCell::new(|| may_run_foreign_scripts(content));
    let shows_how_to_write = LazyCell::new(|| shows_how_to_write(content));
    for Bundled { code_span, token, path } in bundled(content) {
        let written = &content.text[token];
        let resolution = resolver.resolve(written);
        if !resolution.is_broken()
            || !is_meant(content, code_span, path)
            || is_elsewhere(content, code_span, path)
            || sink.only_counts()
        {
            continue;
        }
        let is_misspelt = matches!(resolution, Resolution::InOtherCase(_));
        let (message, right) = match resolution {
            Resolution::InOtherCase(right) => (
                format!(
                    "{} is spelt otherwise on disk, so it is not found where {} counts, as on Linux.",
                    code(written),
                    if differ_only_in_form(written, &right) { "Unicode form" } else { "letter case" }
                ),
                Some(right),
            ),
            _ => (
                format!("{} does not exist, so an agent that is sent to it finds nothing.", code(written)),
                content.suggest(path),
            ),
        };
        let may_be_made =
            || outputs.contains(written) || (right.is_none() && (is_state(path) || content.is_not_shipped(written)));
        let may_be_foreign =
            || path.start == Start::Relative && first_folder(path) == Some("scripts") && *may_run_foreign_scripts;
        let may_be_a_lesson = || {
            *shows_how_to_write
                && !content.sentence_around(with_ticks(content, code_span), code_span.setting).points_to_it()
        };
        let is_own = || {
            is_certainly_its_own(content, code_span, path)
                && content.is_own_page()
                && !may_be_foreign()
                && !may_be_a_lesson()
        };
        let is_certain = is_misspelt || (is_own() && !may_be_made());
        let advice = if right.is_some() {
            did_you_mean(right.as_deref())
        } else {
            " Add the file, or remove the mention.".to_owned()
        };
        let fix = right.filter(|right| !right.contains('`')).map(|right| {
            let fix = Fix::change_to(&right).edit(content.path, [TextEdit::replace(token, &right)]);
            if right.to_lowercase() == written.to_lowercase() { fix.safe() } else { fix }
        });
        let severity = if is_certain { Severity::Warning } else { Severity::Info };
        sink.report(token, message + &advice).severity(severity).data("target", written).offer(fix);
    }
}

/// What some sentence has the agent write, which is then absent wherever the page names it.
fn outputs<'a>(content: &'a Content<'_>) -> FxHashSet<&'a str> {
    let is_written = |it: &Bundled<'_>| {
        content.sentence_around(with_ticks(content, it.code_span), it.code_span.setting).names_an_output()
    };
    // A block that starts with a path in a comment gives the text of that file.
    let given = content.markdown().code_blocks.iter().filter_map(|block| {
        let first = content.text[block.span].lines().nth(1)?.trim();
        Some(first.strip_prefix("//").or(first.strip_prefix('#'))?.trim_start())
    });
    bundled(content).filter(is_written).map(|it| &content.text[it.token]).chain(given).collect()
}

/// Whether the skill bundles no script, and the page speaks of the tree of some project.
fn may_run_foreign_scripts(content: &Content<'_>) -> bool {
    let has_folder = |folder: &str| content.snapshot.is_folder(&content.folder.join(folder));
    let is_foreign =
        |folder: &str| !SKILL_FOLDERS.contains(&folder) && !COMMON_FOLDERS.contains(&folder) && !has_folder(folder);
    let written = content.markdown().code_spans.iter().filter_map(|code| first_path(&content.text[code.span]));
    let mut folders = written.filter_map(judged).filter(|path| path.start == Start::Relative).filter_map(first_folder);
    !has_folder("scripts") && folders.any(is_foreign)
}

/// Whether the page shows the files of another skill or of a plugin, as a guide to writing them does.
fn shows_how_to_write(content: &Content<'_>) -> bool {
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

/// Skills keep their settings and caches in files of data at their top, which the user or the first run makes.
fn is_state(path: WrittenPath<'_>) -> bool {
    first_folder(path).is_none() && pattern!(r"\.(jsonl?|ya?ml|toml|env|db|log)$").is_match(path.rest)
}

/// The paths that this check judges, and where each leads.
pub(crate) fn paths(content: &Content<'_>) -> Vec<PathUse> {
    let resolver = content.resolver(PathSort::Mention);
    let resolved = |Bundled { token, path, .. }| PathUse {
        span: token,
        target: resolver.resolve(&content.text[token]).found().or_else(|| content.in_named_skill(path)),
    };
    bundled(content).map(resolved).collect()
}

/// A path in backticks that is meant as one of the skill's own.
struct Bundled<'a> {
    code_span: &'a CodeSpan,
    token: Span,
    path: WrittenPath<'a>,
}

fn bundled<'a>(content: &'a Content<'_>) -> impl Iterator<Item = Bundled<'a>> {
    // The target of a link is what counts, and `broken_link` judges that.
    content.markdown().code_spans.iter().filter(|code_span| !code_span.is_in_link).filter_map(|code_span| {
        let token = path_in(content, code_span)?;
        let path = judged(&content.text[token])?;
        let is_the_skills = is_said_to_be_here(content, code_span) || is_bundled(content, path);
        is_the_skills.then_some(Bundled { code_span, token, path })
    })
}

fn path_in(content: &Content<'_>, code: &CodeSpan) -> Option<Span> {
    let source =
        Some(&content.text[code.span]).filter(|source| source.contains('/') || is_said_to_be_here(content, code))?;
    let path = first_path(source)?;
    Some(Span::at(code.span.start() + source.find(path)?, path.len()))
}

/// The path that some code is, or the program that it runs. A command's arguments may be files to write.
fn first_path(code: &str) -> Option<&str> {
    const RUNNERS: &[&str] = &[
        "python", "python3", "bash", "sh", "zsh", "node", "bun", "deno", "uv", "run", "npx", "tsx", "ruby", "pwsh",
        "source", "cat",
    ];
    let word = code.split_whitespace().find(|word| !word.starts_with('-') && !RUNNERS.contains(word))?;
    let path =
        Some(word).filter(|word| word.contains('.')).map(|word| without_place(word.trim_matches(['"', '\''])))?;
    let has_extension = Path::new(path)
        .extension()
        .is_some_and(|ending| ending.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric) && !ending.is_empty());
    // With a quotation mark inside, it is not the path that the shell makes of it.
    (has_extension && !path.contains(['`', '"'])).then_some(path)
}

/// "See `x.md` in this directory".
fn is_said_to_be_here(content: &Content<'_>, code: &CodeSpan) -> bool {
    let place = content.text.as_str()[code.span.end()..].strip_prefix(IN_THIS);
    place.is_some_and(|place| ["directory", "folder", "skill"].iter().any(|word| place.starts_with(word)))
}

fn first_folder(path: WrittenPath<'_>) -> Option<&str> {
    path.rest.trim_start_matches("./").split_once('/').map(|(folder, _)| folder)
}

fn is_bundled(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let has_its_like = |folder: &str| {
        let entries = content.snapshot.list(&content.folder.join(folder));
        entries.iter().any(|entry| Path::new(&entry.name).extension() == Path::new(path.rest).extension())
    };
    match first_folder(path) {
        Some(folder) if folder.is_empty() || folder.starts_with('.') => false,
        _ if path.start != Start::Relative => true,
        Some(folder) => SKILL_FOLDERS.contains(&folder) || COMMON_FOLDERS.contains(&folder) || has_its_like(folder),
        None => false,
    }
}

/// Whether it means a file of another skill, or of the project.
fn is_elsewhere(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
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

fn with_ticks(content: &Content<'_>, code: &CodeSpan) -> Span {
    // The closing ones, since an escaped backtick may stand before those that open it.
    let ticks = content.text.as_str()[code.span.end()..].bytes().take_while(|&byte| byte == b'`').count();
    Span::new(code.span.start() - ticks, code.span.end() + ticks)
}

fn is_certainly_its_own(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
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
        || follows_a_skills_name(content, code);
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
        r"skill[*\s]+`([a-z0-9:-]+)`|`([a-z0-9:-]+)`[*\s]+skill\b|`([a-z0-9]+-[a-z0-9-]+)`(?:[^`.]*\([^()]*|[^`.|:]{0,20}`)$"
    );
    let mut found = names.captures_iter(content.text_before(code.span, code.setting));
    found.any(|name| name.extract::<1>().1[0] != file_name(&content.folder))
}

/// Whether a skill beside this one has the file, and the two have names of one family.
fn is_in_another_skill(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let (parent, own) = (folder_of(&content.folder), name_parts(file_name(&content.folder)));
    let is_kin = |name: &str| name_parts(name).iter().filter(|part| own.contains(part)).count() > 1;
    let siblings = content.snapshot.list(parent);
    let mut kin = siblings.iter().filter(|entry| entry.name.to_str().is_some_and(is_kin));
    kin.any(|entry| follow(content.snapshot, &parent.join(&entry.name), path.rest).found().is_some())
}

fn is_meant(content: &Content<'_>, code: &CodeSpan, path: WrittenPath<'_>) -> bool {
    let sentence = content.sentence_around(with_ticks(content, code), code.setting);
    if content.is_for_a_copy(path)
        || sentence.shows_an_example()
        || sentence.names_an_output()
        || (content.is_about_skills() && !sentence.points_to_it())
    {
        return false;
    }
    let may_be_the_users = |folder: &str| {
        PROJECT_FOLDERS.contains(&folder)
            || (COMMON_FOLDERS.contains(&folder) && !content.snapshot.is_folder(&content.folder.join(folder)))
    };
    let is_doubtful = sentence.is_under_examples()
        || sentence.is_about_elsewhere()
        || (first_folder(path).is_some_and(may_be_the_users) && !sentence.points_to_it());
    !is_doubtful || path.start != Start::Relative
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, with_body};

    #[test]
    fn a_file_of_a_skill_in_another_plugin_is_named_with_that_skill() {
        let other = "//- core/skills/bees/SKILL.md\n//- core/skills/bees/references/a.md\n";
        check(&CHECK, &with_body(&format!("See `/core:bees`'s `references/a.md`.\n{other}")));
        check(&CHECK, &with_body(&format!("See `references/a.md`.\n#    ^^^^^^^^^^^^^^^ warning: not exist\n{other}")));
    }

    #[test]
    fn bundled_files_that_are_not_there() {
        check(
            &CHECK,
            &with_body(
                r#"
For more examples, see `references/more.md`. The helper is `python {baseDir}/tool.py out/a.json`.
#                       ^^^^^^^^^^^^^^^^^^ warning: Add the file
#                                                                  ^^^^^^^^^^^^^^^^^ warning: not exist

Worked examples live in `references/a.md`. Moved to `references/b.md`. See `c.md` in this directory.
#                        ^^^^^^^^^^^^^^^ warning: not exist
#                                                    ^^^^^^^^^^^^^^^ warning: not exist
#                                                                           ^^^^ warning: not exist

| Language | Guide |
|---|---|
| Go | `guides/go.md` |
#       ^^^^^^^^^^^^ warning: not exist
| C | `guides/C.md` |
#      ^^^^^^^^^^^ warning: Did you mean `guides/c.md`?
//- skills/a/guides/c.md
"#,
            ),
        );
    }

    #[test]
    fn in_a_large_folder_another_case_is_still_found_once_the_search_for_slips_has_ended() {
        let files: String = (0..300).map(|it| format!("//- skills/a/references/topic-{it}.md\n")).collect();
        let slips = "See `references/topix-7.md`.\n\n".repeat(200);
        let fixture = Fixture::new(&with_body(&format!("{slips}See `references/Topic-7.md`.\n{files}")));
        let mut found = fixture.diagnostics("skills/a/SKILL.md");
        found.retain(|it| it.code() == CHECK.check.code);
        let suggests = |index: usize| found[index].message().contains("Did you mean `references/topic-7.md`?");
        assert_eq!([0, 199, 200].map(suggests), [true, false, true]);
    }

    #[test]
    fn an_escaped_backtick_does_not_belong_to_the_code_after_it() {
        check(&CHECK, &with_body("\\``scripts/b.py`\n#  ^^^^^^^^^^^^ info: not exist\n"));
    }

    #[test]
    fn a_path_that_is_only_talked_about_may_be_the_projects() {
        for line in [
            "Run `scripts/b.py` now.\n#    ^^^^^^^^^^^^ warning: not exist",
            "The engine in `scripts/b.py` reads slots.\n#              ^^^^^^^^^^^^ info: not exist",
            "- `scripts/b.py` is unchanged.\n#  ^^^^^^^^^^^^ info: not exist",
            "**Script:** `scripts/b.py`\n#            ^^^^^^^^^^^^ warning: not exist",
            "| File | Use |\n|-|-|\n| `scripts/c.py` | Tests |\n#  ^^^^^^^^^^^^ info: not exist",
            "Write \"run `scripts/b.py`\".\n#           ^^^^^^^^^^^^ info: not exist",
            "//- skills/a-b-c/SKILL.md\n//- skills/a-b-c/references/b.md\n//- skills/a-b-d/SKILL.md\nSee `references/b.md`.\n#    ^^^^^^^^^^^^^^^ info: not exist",
            "Create `scripts/b.py`. Run `scripts/b.py`.\n#                           ^^^^^^^^^^^^ info: not exist",
            "See `${CLAUDE_PLUGIN_ROOT}/b.md`.\n#    ^^^^^^^^^^^^^^^^^^^^^^^^^^ info: not exist",
            "//- skills/new-skill/SKILL.md\nUse `scripts/b.py`.\n#    ^^^^^^^^^^^^ info: not exist",
            "`c.md`\n//- skills/a/c.md\n| Good |\n|-|\n| `references/b.md` |\n#  ^^^^^^^^^^^^^^^ info: not exist",
            "The skill `b-kit` has more. See `references/b.md`.\n#                                ^^^^^^^^^^^^^^^ info: not exist",
            "See `b-kit` → `references/b.md`.\n#              ^^^^^^^^^^^^^^^ info: not exist",
            "- `references/b.md`에 적는다.\n#  ^^^^^^^^^^^^^^^ info: not exist",
            "- `references/b.md` — 규칙\n#  ^^^^^^^^^^^^^^^ warning: not exist",
            "Read `{baseDir}/config.json`.\n#     ^^^^^^^^^^^^^^^^^^^^^ info: not exist",
            "Read `references/me.md`.\n#     ^^^^^^^^^^^^^^^^ info: not exist\n//- skills/a/.gitignore\nme.md",
            "See `scripts/a.py::main.py`.",
            "- `references/b.md` has the rules.\n#  ^^^^^^^^^^^^^^^ warning: not exist",
            "//- skills/a/plan.md\nSchemas go in `references/b.md`.\n#              ^^^^^^^^^^^^^^^ info: not exist",
        ] {
            check(&CHECK, &with_body(&format!("{line}\n//- skills/a/scripts/a.py\n")));
        }
    }

    #[test]
    fn examples_outputs_and_other_peoples_files_are_left_alone() {
        check(
            &CHECK,
            &with_body(
                r#"
Never run deploy scripts (e.g., `./scripts/deploy.sh`). A `scripts/rotate.py` would help.
Save the result to `assets/report.html`. Run your project's `scripts/test.sh`. Edit `src/main.rs`.
The outputs are in `references/out.md`. A chart renders `templates/deployment.yaml`.
Use `references/Sxxxxx.md`, `references/<topic>.md`, `scripts/*.py` or `references/`. Run `scripts/shared.sh`.
The `b-kit` skill has `references/models.md`.

Move the details there:

- Settings → `references/settings.md`

```sh
scripts/fenced.sh
```

Decisions live in `docs/decisions.md`. 把结果保存到 `references/notes.md`。
//- skills/a/docs/guide.md
//- skills/a/samples/readme.md
Run `scripts/setup.sh`.
//- scripts/shared.sh
//- other/skills/b-kit/SKILL.md
//- other/skills/b-kit/references/models.md
//- skills/skill-writer/SKILL.md
`references/log.md` records the findings.
"#,
            ),
        );
    }

    #[test]
    fn beside_paths_of_a_project_a_script_may_be_that_projects() {
        for (more, severity) in [
            ("It reads `references/a.md`.\n//- skills/a/references/a.md", "warning"),
            ("It reads `src/lib/ads.ts`.", "info"),
            ("It reads `src/lib/ads.ts`.\n//- skills/a/scripts/a.py", "warning"),
        ] {
            check(
                &CHECK,
                &with_body(&format!("Run `scripts/b.py`.\n#    ^^^^^^^^^^^^ {severity}: not exist\n{more}\n")),
            );
        }
    }

    #[test]
    fn a_guide_to_writing_skills_has_paths_of_those_skills() {
        let lesson = "```markdown\n---\nname: lint\n---\n```\n";
        for line in [
            "#### `references/b.md`\n#     ^^^^^^^^^^^^^^^ info: not exist",
            "Read `references/b.md`.\n#     ^^^^^^^^^^^^^^^ warning: not exist",
        ] {
            check(&CHECK, &with_body(&format!("{lesson}{line}\n")));
        }
    }

    #[test]
    fn a_path_in_shell_quotes_or_in_short_is_not_missed() {
        check(&CHECK, &with_body("Run `\"${CLAUDE_SKILL_DIR}/\"scripts/a.sh`.\n//- skills/a/scripts/a.sh\n"));
        let other = "//- skills/b/SKILL.md\n//- skills/b/kit/scripts/c.sh\n//- skills/a/scripts/a.sh\n";
        check(&CHECK, &with_body(&format!("It is `../b/kit/scripts/c.sh`. Run `scripts/c.sh`.\n{other}")));
    }

    #[test]
    fn a_file_whose_text_the_page_gives_is_the_agents_to_write() {
        let page = "```ts\n// scripts/b.ts\nrun();\n```\nRun `scripts/b.ts`.\n#    ^^^^^^^^^^^^ info: not exist\n";
        check(&CHECK, &with_body(page));
    }
}
