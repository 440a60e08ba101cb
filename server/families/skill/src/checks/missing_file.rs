use std::cell::LazyCell;

use kleene_lint::fix::Fix;
use kleene_lint::names::PathUse;
use kleene_lint::{Severity, Sink, check};
use kleene_project::resolve::{PathSort, Resolution, Start, WrittenPath};
use kleene_syntax::markdown::CodeSpan;
use kleene_syntax::unicode_form::differ_only_in_form;
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::{TextEdit, pattern};

use crate::model::bundled::{Bundled, COMMON_FOLDERS, bundled, first_folder, may_miss_a_file, with_ticks};
use crate::model::content::Content;
use crate::model::outputs::Outputs;
use crate::model::ownership::{is_certainly_its_own, is_elsewhere, may_run_foreign_scripts, shows_how_to_write};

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
    /// quotation marks, one inside a sentence that is not in Latin script, one that the page has the agent write, one that git ignores, one of another skill or owner, and one in a page that the
    /// SKILL.md does not name or that was copied from the web. If the skill has no `scripts/`, a script may be one of the
    /// project that it works on. That is a warning only in a SKILL.md that names no folder of such a project, or
    /// where a file under `references/` is missing too.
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

/// Even where a skill has one of these, a path in it is more often one of the project, or made at run time.
const PROJECT_FOLDERS: &[&str] = &["src", "app", "lib", "test", "tests", "docs", "config", "data", "output", "logs"];

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let resolver = content.resolver(PathSort::Mention);
    let outputs = LazyCell::new(|| Outputs::of(content));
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
        let may_be_made = || {
            outputs.has(written) || (right.is_none() && (is_state(content, written) || content.is_not_shipped(written)))
        };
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

/// Skills keep their settings and caches in files of data at their top, which the user or the first run makes. A
/// database or a log is made so in any folder.
fn is_state(content: &Content<'_>, written: &str) -> bool {
    let is_at_the_top = first_folder(WrittenPath::read(written)).is_none()
        || content.resolver(PathSort::Mention).expected(written).parent() == Some(&content.folder);
    let is_data = is_at_the_top && pattern!(r"\.(jsonl?|ya?ml|toml|env)$").is_match(written);
    is_data || [".db", ".log"].iter().any(|ending| written.ends_with(ending))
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
            "Read `kit/SKILL.md` and `references/b.md`.\n#                        ^^^^^^^^^^^^^^^ info: not exist",
            "Use `$b-kit` and see `references/b.md`.\n#                     ^^^^^^^^^^^^^^^ info: not exist",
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
            ("Set `out: runs/first`.", "info"),
            ("See `references/a.md` on `src/a`.\n#    ^^^^^^^^^^^^^^^ warning: not exist", "warning"),
            ("It calls `/ads:plan` and `https://ads.test/a`.", "warning"),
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

    #[test]
    fn in_a_skill_without_scripts_a_page_may_mean_any() {
        let page = |severity: &str| {
            format!("//- skills/a/b.md\nRun `scripts/b.py`.\n#    ^^^^^^^^^^^^ {severity}: not exist\n")
        };
        check(&CHECK, &with_body(&format!("See b.md.\n{}", page("info"))));
        check(&CHECK, &with_body(&format!("See b.md.\n{}//- skills/a/scripts/a.py\n", page("warning"))));
    }

    #[test]
    fn a_possessive_says_whose_file_it_is() {
        for (owner, severity) in
            [("Vite's", "info"), ("The `kit` plugin’s", "info"), ("This skill's", "warning"), ("It's", "warning")]
        {
            let indent = " ".repeat(owner.chars().count() + 1);
            let line = format!("{owner} `references/b.md`.\n#{indent}^^^^^^^^^^^^^^^ {severity}: not exist\n");
            check(&CHECK, &with_body(&line));
        }
    }

    #[test]
    fn a_command_may_make_the_file() {
        for (command, severity) in [("dump > references/b.md", "info"), ("> references/b.md", "warning")] {
            let line = format!("Read `references/b.md`.\n#     ^^^^^^^^^^^^^^^ {severity}: not exist\n");
            check(&CHECK, &with_body(&format!("```sh\n{command}\n```\n{line}")));
        }
    }

    #[test]
    fn a_file_that_git_ignores_at_the_root_may_be_there_for_others() {
        for (ignored, severity) in [("/references/me.md", "info"), ("/references/you.md", "warning")] {
            let line = format!("Read `references/me.md`.\n#     ^^^^^^^^^^^^^^^^ {severity}: not exist\n");
            check(&CHECK, &with_body(&format!("{line}//- .git\n//- references/all.md\n//- .gitignore\n{ignored}\n")));
        }
    }

    #[test]
    fn a_database_is_made_by_a_run() {
        let line = "Open `{baseDir}/data/a.db`.\n#     ^^^^^^^^^^^^^^^^^^^ info: not exist\n";
        check(&CHECK, &with_body(line));
    }

    #[test]
    fn a_cache_at_the_top_may_be_named_from_the_plugin() {
        let skill = "//- skills/a/SKILL.md\nRead `${CLAUDE_PLUGIN_ROOT}/skills/a/seen.json`.\n";
        let fixture = crate::testing::Fixture::new(&format!("//- .claude-plugin/plugin.json\n{{}}\n{skill}"));
        let found = fixture.diagnostics("skills/a/SKILL.md");
        let own = found.iter().filter(|it| it.code() == CHECK.check.code);
        assert_eq!(own.map(|it| it.severity().name()).collect::<Vec<_>>(), ["info"]);
    }
}
