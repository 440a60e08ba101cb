use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use kleene_lint::fix::{Fix, Safety};
use kleene_lint::{Severity, Sink, check};
use kleene_project::files_by_name::FilesByName;
use kleene_project::hosts::Kind;
use kleene_project::paths::{file_name, folder_of, is_markdown, relative};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Resolution, Start, WrittenPath, end_in_checkout, follow};
use kleene_project::root::root_of;
use kleene_project::skills::{enclosing_skill, is_named_as_documentation};
use kleene_project::standing::{Audience, Standing};
use kleene_syntax::link::{Destination, encoded};
use kleene_syntax::markdown::Link;
use kleene_syntax::unicode_form::differ_only_in_form;
use kleene_syntax::wording::{code, did_you_mean};
use kleene_syntax::words::has_name;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::content::Content;
use crate::model::links::{may_have_broken_link, opening};
use crate::model::outputs::Outputs;
use crate::model::peers::SkillIndex;
use crate::model::resolve::judged;
use crate::model::{place, repeats};

check! {
    /// A link in a skill's Markdown to a file that is not there.
    ///
    /// The agent is told to read something that it cannot open. Letter case counts on every system, since
    /// a link that works on macOS can fail on Linux. A path may start from the linking file, from the
    /// skill's folder, or from `{baseDir}`, `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`. Links in code,
    /// placeholders and web addresses are left alone. So is an absolute path, unless it ends in a file of the repository, which is info.
    ///
    /// It is info between quotation marks, for a file that the page has the agent write, and where it leads to a skill that the repository has in another place, or to a file of a skill that its paragraph names.
    /// It is also info in a README, in a page that the SKILL.md does not name, and in a copy. In a template, it is
    /// reported only if it climbs to a path that the repository has elsewhere, as info. A page
    /// beside the SKILL.md counts as one if its links mostly lead nowhere, if a broken one leads out of the skill or
    /// into a folder that is not there and its file is nowhere near, if a broken one is a bare `./name`, or if its front matter gives a web address. So is a link out of the repository,
    /// or to a file that git ignores, since those differ from one checkout to the next. In a skill that no host loads from here, so is
    /// a link to a file that lies outside every skill, since a build may copy it in.
    ///
    /// A broken link that more than ten pages of a skill repeat, as the header of an exported site does, is a warning on the
    /// first three alone.
    ///
    /// In a skill that was installed from elsewhere, it is a warning only if the SKILL.md misses a file of its own
    /// folder, which shows that the copy is not whole.
    ///
    /// ```markdown bad
    /// //- skills/ship/SKILL.md
    /// Follow [the checklist](references/Checklist.md).
    /// //- skills/ship/references/checklist.md
    /// ```
    ///
    /// ```markdown good
    /// //- skills/ship/SKILL.md
    /// Follow [the checklist](references/checklist.md).
    /// //- skills/ship/references/checklist.md
    /// ```
    code: "skill/broken_link",
    severity: Warning,
    reads: Content,
    when: may_have_broken_link,
}

const HOST_PAGES: &[&str] = &["issues", "pulls", "pull", "wiki", "releases", "discussions", "actions"];

fn run(content: &Content<'_>, sink: &mut Sink<'_>) {
    let resolver = content.resolver(PathSort::Link);
    let is_from_elsewhere = LazyCell::new(|| !content.is_own_page() || is_from_elsewhere(content));
    let outputs = LazyCell::new(|| Outputs::of(content));
    for link in &content.markdown().links {
        let Some(destination) = Destination::of(link) else { continue };
        let Some(path) = judged(&destination.path) else {
            check_absolute(content, link, &destination.path, sink);
            continue;
        };
        let written = code(&destination.path);
        let (message, fix) = match resolver.resolve(&destination.path) {
            Resolution::Found(_) | Resolution::Unsure => continue,
            Resolution::InOtherCase(right) => {
                let (what, remedy) = match differ_only_in_form(&destination.path, &right) {
                    true => ("Unicode form", "Match the form."),
                    false => ("letter case", "Match the case."),
                };
                let message = format!(
                    "{written} is spelt {} on disk, so this link fails where {what} counts, as on Linux. {remedy}",
                    code(&right)
                );
                (message, retarget(content, link, &right).map(Fix::safe))
            }
            Resolution::Missing if !is_meant(content, link, path) || sink.only_counts() => continue,
            Resolution::Missing if is_in_project(content, path) => {
                let message = format!(
                    "{written} exists only from the project's root, so this link fails in an editor or a browser. Start it from this file."
                );
                let fix = content.suggest(path).and_then(|right| retarget(content, link, &right));
                let finding = sink.report(link.span, message).severity(Severity::Info);
                finding.data("target", destination.path.as_str()).offer(fix);
                continue;
            }
            Resolution::Missing => {
                let suggestion = content.suggest(path);
                let advice = if suggestion.is_some() {
                    did_you_mean(suggestion.as_deref())
                } else {
                    " Add the file, or mend or remove the link.".to_owned()
                };
                let message =
                    format!("{written} does not exist, so an agent that follows this link finds nothing.{advice}");
                (message, suggestion.and_then(|right| retarget(content, link, &right)))
            }
        };
        let is_minor = fix.as_ref().is_none_or(|fix| fix.safety != Safety::Safe)
            && (*is_from_elsewhere
                || content.is_for_a_copy(path)
                || outputs.has(&link.destination)
                || costs_little(content, link, path)
                || repeats::is_reported_elsewhere(content, &destination.path)
                || (fix.is_none() && (content.is_not_shipped(&destination.path) || may_be_built_in(content, path))));
        let severity = if is_minor { Severity::Info } else { Severity::Warning };
        sink.report(link.span, message).severity(severity).data("target", destination.path.as_str()).offer(fix);
    }
}

/// A link that goes by way of the author's own checkout.
fn check_absolute(content: &Content<'_>, link: &Link, written: &str, sink: &mut Sink<'_>) {
    let root = root_of(content.snapshot, content.path);
    let is_broken = || content.resolver(PathSort::Link).resolve(written).is_broken();
    let Some(end) = end_in_checkout(content.snapshot, &root, written).filter(|_| is_broken()) else { return };
    let right = relative(&root.join(end), folder_of(content.path));
    let message = format!("{} holds for one checkout at most. Write {}.", code(written), code(encoded(&right)));
    let finding = sink.report(link.span, message).severity(Severity::Info);
    finding.data("target", written).offer(retarget(content, link, &right));
}

/// Pages beside a SKILL.md are often templates, or copies from another place. Such a page gives itself away: most of its
/// links lead nowhere, or one of those leads where the skill would keep no file, or to a page of a site.
fn is_from_elsewhere(content: &Content<'_>) -> bool {
    if file_name(content.path) == SKILL_FILE {
        return false;
    }
    let resolver = content.resolver(PathSort::Link);
    let paths = content.markdown().links.iter().filter_map(Destination::of).map(|destination| destination.path);
    let (broken, sound): (Vec<String>, Vec<String>) =
        paths.filter(|it| judged(it).is_some()).partition(|it| resolver.resolve(it).is_broken());
    let has_a_place = |written: &String| {
        let target = resolver.expected(written);
        let has_its_folder = target.starts_with(&content.folder) && content.snapshot.is_folder(folder_of(&target));
        let has_moved = || judged(written).is_some_and(|path| content.suggest(path).is_some());
        // A site leaves the endings off its pages.
        let is_of_a_site = written.strip_prefix("./").is_some_and(|name| !name.contains(['.', '/']));
        // Any project has a README, so that one is near says nothing.
        !is_of_a_site && !is_named_as_documentation(file_name(&target)) && (has_its_folder || has_moved())
    };
    (broken.len() >= 3 && broken.len() > sound.len()) || !broken.iter().all(has_a_place)
}

/// A link between quotation marks is shown and not followed. A skill that lies elsewhere is still found by its name, and
/// so is a file of a skill that the link's own paragraph names.
fn costs_little(content: &Content<'_>, link: &Link, path: WrittenPath<'_>) -> bool {
    let skill =
        path.rest.strip_suffix(SKILL_FILE).filter(|_| path.rest.starts_with("../")).map(|it| file_name(Path::new(it)));
    let index = || content.snapshot.get::<SkillIndex>(&root_of(content.snapshot, content.path));
    let is_lent = |file: PathBuf| {
        let lender = enclosing_skill(content.snapshot, folder_of(&file));
        lender.is_some_and(|it| has_name(&content.text[link.setting.block], file_name(&it)))
    };
    content.is_quoted(opening(content, link), link.setting)
        || (!path.rest.starts_with("..") && content.in_named_skill(path).is_some_and(is_lent))
        || skill.is_some_and(|name| !index().named(name).is_empty())
        || file_name(content.path).starts_with("README")
}

/// Whether no host loads the skill from here, and the file is outside every skill, from where a build may copy it in.
fn may_be_built_in(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let (snapshot, tail) = (content.snapshot, Path::new(path.rest.trim_start_matches("./")));
    let is_shared = |file: &PathBuf| file.ends_with(tail) && enclosing_skill(snapshot, folder_of(file)).is_none();
    tail.iter().count() > 1
        && Audience::of(snapshot, &content.folder.join(SKILL_FILE), Kind::Skill).standing == Standing::Offered
        && snapshot.get::<FilesByName>(&root_of(snapshot, content.path)).named(file_name(tail)).any(is_shared)
}

/// Whether a link that leads nowhere was meant to lead somewhere from here.
fn is_meant(content: &Content<'_>, link: &Link, path: WrittenPath<'_>) -> bool {
    let file = Path::new(path.rest);
    // `[title](url)` is a pattern to fill in, and `../../issues` is a page of the code host.
    let top = path.rest.trim_start_matches("../").split('/').next().unwrap_or_default();
    let is_page = file.starts_with("../..") && HOST_PAGES.contains(&top) && !is_markdown(file);
    let opening = opening(content, link);
    // `[0, 2](Mon/Wed)` is a list with its gloss.
    let is_a_list = pattern!(r"^\[\d+(, ?\d+)+\]").is_match(&content.text.as_str()[opening.start()..]);
    let looks_like_a_file = (file.extension().is_some() || (path.rest.contains('/') && !is_a_list)) && !is_page;
    // `handlers[kind](event.data)` is code that was left out of backticks.
    let is_call = content.text.as_str()[..opening.start()].ends_with(|c: char| c.is_ascii_alphanumeric())
        && !path.rest.contains('/')
        && !is_markdown(file);
    let is_example = || content.is_about_skills() && content.sentence_around(opening, link.setting).shows_an_example();
    looks_like_a_file
        && !is_call
        && (!content.is_for_a_copy(path) || leads_past_its_file(content, path))
        && !is_example()
}

/// Whether it climbs to a path that the repository has in another place, which shows that it is meant for here.
fn leads_past_its_file(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let tail = Path::new(path.rest.trim_start_matches("../"));
    let files = || content.snapshot.get::<FilesByName>(&root_of(content.snapshot, content.path));
    path.rest.starts_with("../")
        && tail.iter().count() > 1
        && files().named(file_name(tail)).any(|it| it.ends_with(tail))
}

/// Whether it resolves from the project that the skill is installed in, where the agent works.
fn is_in_project(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let host_folder = place::skills_folder_of(content.snapshot, content.path).map(folder_of);
    let project = host_folder.filter(|folder| file_name(folder).starts_with('.')).map(folder_of);
    path.start == Start::Relative
        && !path.rest.starts_with("..")
        && project.is_some_and(|project| follow(content.snapshot, project, path.rest).found().is_some())
}

/// Changes the path of a link, and keeps what follows it.
fn retarget(content: &Content<'_>, link: &Link, path: &str) -> Option<Fix> {
    let written = Some(&content.text[link.span]).filter(|written| **written == link.destination)?;
    let span = Span::at(link.span.start(), written.find(['#', '?', ':']).unwrap_or(written.len()));
    let is_in_brackets = content.text.as_str()[..span.start()].ends_with('<');
    let written =
        if is_in_brackets && !path.contains(['#', '?', '%', '<', '>']) { path.to_owned() } else { encoded(path) };
    Some(Fix::change_to(path).edit(content.path, [TextEdit::replace(span, written)]))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, with_body};

    #[test]
    fn links_that_lead_nowhere() {
        check(
            &CHECK,
            &with_body(
                r#"
[a](references/gone.md#top) ![b](assets/Logo%20A.png) [c][c] [d]({baseDir}/gone/)
#   ^^^^^^^^^^^^^^^^^^^^^^ warning: Add the file
#                                ^^^^^^^^^^^^^^^^^^^ warning: is spelt `assets/logo a.png`
#                                                                ^^^^^^^^^^^^^^^ warning: does not exist

[c]: guide.md
#    ^^^^^^^^ warning: Did you mean `references/guide.md`?
//- skills/a/assets/logo a.png
//- skills/a/references/guide.md
[up](../../../README.md) [b](../../../b/) [c](../../issues) [d](guide.md) [e](../SKILL.md) [f](../assets)
#    ^^^^^^^^^^^^^^^^^^ info: does not exist
#                            ^^^^^^^^^^^ info: Did you mean `../../b/`?
//- skills/b/SKILL.md
"#,
            ),
        );
    }

    #[test]
    fn what_is_not_reported() {
        check(
            &CHECK,
            &with_body(
                r#"
`List[T](x.md)` [a](url) [b](<path>.md) [b](specs/TICKET-ID.md) [c](https://x.example/a.md) [d](/docs/a.md) [e](mailto:a@x.example)
[f](${CLAUDE_SKILL_DIR}/references/) [g](${CLAUDE_PLUGIN_ROOT}/skills/a/SKILL.md) [h](references/a.md:12)
<!-- [i](gone.md) -->
Call handlers[kind](event.data) on [0, 2](Mon/Wed).

````md
```
[j](gone.md)
```
````
//- skills/a/references/a.md
[From the skill's folder](references/a.md)
//- skills/a/assets/readme.md
[For the generated project](CONTRIBUTING.md)
//- skills/a/examples/readme.md
[Of a sample project](docs/api.md)
"#,
            ),
        );
    }

    #[test]
    fn the_case_fix_keeps_the_anchor_and_the_encoding() {
        let files = |link: &str| with_body(&format!("[a]({link}#Top)\n//- skills/a/docs/my guide.md\n"));
        check_fix(&CHECK, "Change to", &files("./Docs/My%20Guide.md"), &files("./docs/my%20guide.md"));
    }

    #[test]
    fn a_path_from_the_projects_root_is_only_advice() {
        check(
            &CHECK,
            "//- .claude/skills/a/SKILL.md\n[a](src/a.rs)\n#   ^^^^^^^^ info: project's root\n//- src/a.rs\n",
        );
    }

    #[test]
    fn a_skill_may_be_its_own_plugin() {
        check(&CHECK, &with_body("[a](${CLAUDE_PLUGIN_ROOT}/a.md)\n//- skills/a/a.md\n"));
    }

    #[test]
    fn a_link_that_no_agent_depends_on_is_info() {
        for body in [
            "Write \"see [a](gone.md)\".\n#              ^^^^^^^ info: not exist\n",
            "[b](../b/SKILL.md)\n#   ^^^^^^^^^^^^^ info: not exist\n//- more/b/SKILL.md\n",
            "Save it to [a](out.md).\n#              ^^^^^^ info: not exist\n\nSee [a](out.md).\n#       ^^^^^^ info: not exist\n",
            "//- skills/a/notes.md\n[a](gone.md)\n#   ^^^^^^^ info: not exist\n",
            "`copy.md`\n//- skills/a/copy.md\n---\nfrom: https://x.example/a\n---\n[a](gone.md)\n#   ^^^^^^^ info: not exist\n",
            "`copy.md`\n//- skills/a/copy.md\n[a](a.md) [b](b.md) [c](c.md)\n#   ^^^^ info: not exist\n#             ^^^^ info: not exist\n#                       ^^^^ info: not exist\n",
            "//- skills/a/code/README.md\n[a](gone.md)\n#   ^^^^^^^ info: not exist\n",
        ] {
            check(&CHECK, &with_body(body));
        }
    }

    #[test]
    fn a_link_to_what_is_not_in_the_repository_is_info() {
        check(&CHECK, &with_body("[a](mine/c.md)\n#   ^^^^^^^^^ info: not exist\n//- skills/a/.gitignore\nmine/\n"));
        check(&CHECK, "//- a/.git\n//- a/skills/b/SKILL.md\n[a](../../../c.md)\n#   ^^^^^^^^^^^^^ info: not exist\n");
    }

    #[test]
    fn an_installed_skill_is_held_only_to_being_whole() {
        let links = "[a](a.md) [b](../b/b.md) `page.md`\n#   ^^^^ warning: not exist\n#             ^^^^^^^^^ info: not exist\n";
        let page = "//- .agents/skills/s/page.md\n[c](c.md)\n#   ^^^^ info: not exist\n";
        let lock = "//- skills-lock.json\n{\"skills\": {\"s\": {}}}\n";
        let skill = |start: &str| format!("//- .agents/skills/s/SKILL.md\n{start}{links}{page}");
        check(&CHECK, &(skill("") + lock));
        check(&CHECK, &(skill("").replace(".agents/", "") + lock));
        check(&CHECK, &skill("---\nlicense: MIT\n---\n"));
        check(&CHECK, &skill("").replace("info", "warning"));
    }

    #[test]
    fn a_name_leads_to_the_one_page_that_has_it() {
        let files = |link: &str| with_body(&format!("[a]({link})\n//- skills/a/rules/tone.md\n"));
        check_fix(&CHECK, "Change to", &files("./tone.md"), &files("rules/tone.md"));
        let page = "`b.md`\n//- skills/a/b.md\n[c](../c/SKILL.md)\n#   ^^^^^^^^^^^^^ info: Add the file\n";
        check(&CHECK, &with_body(page));
    }

    #[test]
    fn a_page_with_a_link_to_no_place_of_the_skill_was_written_for_another() {
        for (other, severity) in [
            ("../scripts/b.py", "warning"),
            ("../../../docs/b.md", "info"),
            ("api/b.md", "info"),
            ("./b", "info"),
            ("../README.md", "info"),
        ] {
            let page = format!("//- skills/a/references/a.md\n[c](c.md)\n[b]({other})\n//- skills/a/scripts/a.py\n");
            let found = Fixture::new(&with_body(&format!("See `references/a.md`.\n{page}")))
                .diagnostics("skills/a/references/a.md");
            assert_eq!(found.iter().map(|it| it.severity().name()).collect::<Vec<_>>(), [severity; 2], "{other}");
        }
    }

    #[test]
    fn a_build_may_copy_a_shared_file_into_a_skill_that_is_only_offered() {
        for (folder, severity) in [("src/skills", "info"), (".claude/skills", "warning")] {
            let skill =
                format!("//- {folder}/a/SKILL.md\n[a](references/a.md)\n#   ^^^^^^^^^^^^^^^ {severity}: not exist\n");
            check(&CHECK, &format!("{skill}//- shared/references/a.md\n"));
        }
    }

    #[test]
    fn a_link_of_a_web_site_gets_its_ending() {
        let files = |link: &str| with_body(&format!("[a]({link})\n//- skills/a/guide/tasks.md\n"));
        check_fix(&CHECK, "Change to", &files("./guide/tasks"), &files("./guide/tasks.md"));
    }

    #[test]
    fn a_file_of_a_skill_that_the_paragraph_names_is_info() {
        for (words, severity) in [("of the b skill.", "info"), ("now.\n\nThen use b.", "warning")] {
            let (first, rest) = words.split_once('.').unwrap();
            let body = format!("[a](refs/a.md) {first}.\n#   ^^^^^^^^^ {severity}: not exist\n{rest}\n");
            check(&CHECK, &with_body(&format!("{body}//- skills/b/SKILL.md\n//- skills/b/refs/a.md\n")));
        }
    }

    #[test]
    fn of_a_link_on_every_page_only_the_first_are_warnings() {
        for (count, warnings) in [(10, 10), (11, 3)] {
            let names: Vec<String> = (0..count).map(|it| format!("p{it}.md")).collect();
            let pages: String =
                names.iter().map(|name| format!("//- skills/a/{name}\n[a](all.md \"All\")\n")).collect();
            let found = Fixture::new(&with_body(&format!("See {}.\n{pages}", names.join(", ")))).all_diagnostics();
            assert_eq!(found.iter().filter(|it| it.severity().name() == "warning").count(), warnings);
        }
    }

    #[test]
    fn a_bar_is_a_placeholder_only_by_itself() {
        check(&CHECK, &with_body("[a](type-bar.md) [b](docs/bar.md)\n#   ^^^^^^^^^^^ warning: not exist\n"));
    }

    #[test]
    fn a_command_may_make_the_file_from_the_root() {
        for (made, severity) in [("src/a.ts", "info"), ("src/b.ts", "warning")] {
            let link = format!("See [it](../../../src/a.ts).\n#        ^^^^^^^^^^^^^^^^^ {severity}: not exist\n");
            let page = format!("```sh\ngit show next:a.ts > {made}\n```\n{link}");
            check(&CHECK, &format!("//- .git\n//- src/index.ts\n//- .claude/skills/a/SKILL.md\n{page}"));
        }
    }

    #[test]
    fn a_link_through_one_checkout_is_made_relative() {
        let skill = |path: &str| format!("//- .git\n//- docs/a.md\n//- skills/a/SKILL.md\nSee [it]({path}).\n");
        check_fix(&CHECK, "Change", &skill("/home/ada/app/docs/a.md"), &skill("../../docs/a.md"));
        for path in ["/docs/a.md", "/home/ada/app/docs/b.md"] {
            check(&CHECK, &skill(path));
        }
    }

    #[test]
    fn a_folder_may_have_the_name_of_a_page_of_the_code_host() {
        for (path, found) in [("docs/actions/a.json", 1), ("wiki/a.md", 1), ("actions/workflows/ci.yml", 0)] {
            let skill = format!("//- .git\n//- skills/a/SKILL.md\nSee [it](../../{path}).\n");
            let all = crate::testing::Fixture::new(&skill).diagnostics("skills/a/SKILL.md");
            assert_eq!(all.iter().filter(|it| it.code() == CHECK.check.code).count(), found, "{path}");
        }
    }

    #[test]
    fn a_link_in_a_template_counts_if_its_file_is_elsewhere() {
        let page = "[a](../data/a.md) [b](../data/b.md)\n#   ^^^^^^^^^^^^ info: does not exist\n";
        crate::testing::check(
            &CHECK,
            &format!("//- kit/data/a.md\n//- skills/a/SKILL.md\n//- skills/a/templates/t.md\n{page}"),
        );
    }
}
