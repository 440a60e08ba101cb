use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{extension, file_name, folder_of, relative};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};
use crate::model::memory::{content_of, only_shows};

check! {
    /// An `@import` in a `CLAUDE.md` leads nowhere.
    ///
    /// Claude Code leaves the words as they are, so the text never reaches the model. The path starts at the folder of
    /// the file that has it, which for `.claude/CLAUDE.md` is not the project's root.
    ///
    /// A path counts if it leads to a Markdown or text file, into a folder that is there, or to a file from the root.
    /// An address, a handle, a package such as `@scope/name`, anything in code, and a path in the home folder do not. A file that git ignores,
    /// or one outside the repository, may be personal or generated, so that is info. So is a file in `.claude/rules`, which Claude Code loads by itself,
    /// and one that the `CLAUDE.md` above `.claude` imports too.
    ///
    /// The imports of an imported file start at that file's folder, and Claude Code follows four in a row. What is lost
    /// there is reported once, at the import in the `CLAUDE.md`. It is a warning for a missing Markdown or text file whose
    /// import has a line of its own, and otherwise info.
    ///
    /// ```text bad
    /// //- .claude/CLAUDE.md
    /// @notes/style.md
    /// //- notes/style.md
    /// ```
    ///
    /// ```text good
    /// //- .claude/CLAUDE.md
    /// @../notes/style.md
    /// //- notes/style.md
    /// ```
    code: "config/missing_import",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Memory && file.text.contains('@') && !file.is_in_template(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let (snapshot, folder, root) = (file.snapshot, folder_of(file.path), root_of(file.snapshot, file.path));
    let from = |base| Resolver::new(snapshot, file.path, PathSort::InPlugin(base));
    for span in imports(&file.text) {
        let written = &file.text[span];
        if !from(folder).resolve(written).is_broken()
            || written.contains(".local.")
            || only_shows(snapshot, file.path, &file.text, span)
        {
            continue;
        }
        let elsewhere = [file.base(), &root]
            .into_iter()
            .find_map(|base| from(base).resolve_among(written, &|it| snapshot.is_file(it)).found());
        let fault =
            format!("{} does not exist from this file's folder, so its text never reaches the model.", code(written));
        let is_in_a_folder =
            || written.rsplit_once('/').is_some_and(|(above, _)| from(folder).resolve(above).found().is_some());
        match elsewhere {
            Some(path) if path.starts_with(file.base().join(".claude/rules")) => {
                let message = format!(
                    "{} does not exist from this file's folder, so this imports nothing. Claude Code loads its rules by itself, so remove the `@`.",
                    code(written)
                );
                sink.report(span, message).severity(Severity::Info);
            }
            Some(path) => {
                let right = relative(&path, folder);
                let fix = Fix::change_to(&right).preferred().edit(file.path, [TextEdit::replace(span, &right)]);
                let finding = sink.report(span, format!("{fault} Write {}.", code(format!("@{right}")))).offer([fix]);
                let of_project = snapshot.text(&file.base().join("CLAUDE.md")).filter(|_| folder != file.base());
                if of_project.is_some_and(|text| text.contains(&format!("@{written}"))) {
                    finding.severity(Severity::Info);
                }
            }
            None if pattern!(r"\.(mdx?|txt)$").is_match(written) || is_in_a_folder() => {
                let finding = sink.report(span, format!("{fault} Correct the path, or remove it."));
                if is_not_versioned(snapshot, file.path, &from(folder).expected(written)) {
                    finding.severity(Severity::Info);
                }
            }
            None => {}
        }
    }
    check_imported(file, &root, sink);
}

/// How many imports in a row Claude Code follows.
const MOST_HOPS: usize = 4;

/// An import in an imported file that brings nothing.
struct Loss {
    /// The import in the `CLAUDE.md` that leads there.
    origin: Span,
    path: PathBuf,
    span: Span,
    /// The file that it was meant to bring, if that is there.
    meant: Option<PathBuf>,
    is_too_deep: bool,
}

fn check_imported(file: &ConfigFile<'_>, root: &Path, sink: &mut Sink<'_>) {
    let (snapshot, losses) = (file.snapshot, losses_below(file, root));
    let is_sure = |loss: &Loss| {
        let Some(text) = snapshot.text(&loss.path).filter(|_| !loss.is_too_deep) else { return false };
        let expected =
            Resolver::new(snapshot, &loss.path, PathSort::InPlugin(folder_of(&loss.path))).expected(&text[loss.span]);
        content_of(&text[text.line_at(loss.span.start())]).strip_prefix('@') == Some(&text[loss.span])
            && (loss.meant.is_some() || !is_not_versioned(snapshot, file.path, &expected))
    };
    for losses in losses.chunk_by(|a, b| a.origin == b.origin) {
        let sure = losses.iter().find(|loss| is_sure(loss));
        let Loss { origin, path, span, meant, is_too_deep } = sure.unwrap_or(&losses[0]);
        let Some(text) = snapshot.text(path) else { continue };
        let (fault, advice) = match meant {
            Some(meant) if *is_too_deep => (
                format!("is past the {MOST_HOPS} imports in a row that Claude Code follows"),
                format!("Import {} here.", code(relative(meant, folder_of(file.path)))),
            ),
            Some(meant) => (
                "does not exist from that file's folder".to_owned(),
                format!("Write {} there.", code(format!("@{}", relative(meant, folder_of(path))))),
            ),
            None => (
                "does not exist from that file's folder".to_owned(),
                "Correct the path there, or remove it.".to_owned(),
            ),
        };
        let place = format!("{}:{}", relative(path, root), text.line_of(span.start()) + 1);
        let message = format!(
            "{} at {} {fault}, so its text never reaches the model. {advice}",
            code(format!("@{}", &text[*span])),
            code(place)
        );
        let finding =
            sink.report(*origin, message).severity(if sure.is_some() { Severity::Warning } else { Severity::Info });
        for loss in losses {
            finding.related_in(&loss.path, loss.span, "This imports nothing");
        }
    }
}

/// In the order of their origins. Each file is reached by its shortest way, and one that is loaded anyway is not lost.
fn losses_below(file: &ConfigFile<'_>, root: &Path) -> Vec<Loss> {
    let snapshot = file.snapshot;
    let (mut loaded, mut losses) = (BTreeSet::from([file.path.to_owned()]), Vec::new());
    let mut pending = VecDeque::from([(file.path.to_owned(), None, 0, true)]);
    while let Some((path, origin, hops, is_judged)) = pending.pop_front() {
        let Some(text) = snapshot.text(&path).filter(|text| text.contains('@')) else { continue };
        let from = |base| Resolver::new(snapshot, &path, PathSort::InPlugin(base));
        // In a file of code, an `@` is not meant as an import.
        let is_prose = |span: &Span| ["md", "txt"].contains(&extension(Path::new(&text[*span])));
        for span in imports(&text).filter(is_prose).filter(|&span| !only_shows(snapshot, &path, &text, span)) {
            let (written, origin) = (&text[span], origin.unwrap_or(span));
            let find = |base| from(base).resolve_among(written, &|it| snapshot.is_file(it)).found();
            let loss = |meant, is_too_deep| Loss { origin, path: path.clone(), span, meant, is_too_deep };
            match find(folder_of(&path)) {
                Some(next) if hops == MOST_HOPS => losses.push(loss(Some(next), true)),
                Some(next) => {
                    // From where the paths of a linked file start is not known.
                    let is_in_place =
                        next.starts_with(root) && folder_of(&snapshot.real_path_in(root, &next)) == folder_of(&next);
                    if loaded.insert(next.clone()) && is_in_place {
                        // Another `CLAUDE.md` has findings of its own.
                        let is_judged = is_judged && !["CLAUDE.md", "CLAUDE.local.md"].contains(&file_name(&next));
                        pending.push_back((next, Some(origin), hops + 1, is_judged));
                    }
                }
                None if hops > 0 && is_judged && !written.contains(".local.") => {
                    losses.push(loss(find(file.base()).or_else(|| find(root)), false))
                }
                None => {}
            }
        }
    }
    let rules = file.base().join(".claude/rules");
    losses.retain(|loss| loss.meant.as_ref().is_none_or(|it| !loaded.contains(it) && !it.starts_with(&rules)));
    losses.sort_by_key(|loss| loss.origin.start());
    losses
}

/// The path of each. What follows one is not a part of its match, since the next may start there.
fn imports(text: &str) -> impl Iterator<Item = Span> {
    let found = pattern!(r"(?:^|\s|\*\*)@([a-z0-9_.][a-z0-9_./-]*\.[a-z0-9]+)").captures_iter(text);
    let paths = found.filter_map(|it| Some(Span::from(it.get(1)?.range())));
    paths.filter(|path| {
        let after = &text[path.end()..];
        after.starts_with("**") || !after.starts_with(['_', '/', '*', '{', '<', '[', '-'])
    })
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix, expect};

    #[test]
    fn a_path_from_the_root_is_mended() {
        let memory = |path: &str| format!("//- .claude/CLAUDE.md\nSee @{path}.\n//- package.json\n");
        check_fix(&CHECK, "Change", &memory("package.json"), &memory("../package.json"));
    }

    #[test]
    fn a_file_that_git_ignores_may_be_there_for_others() {
        let memory = |severity: &str| format!("//- CLAUDE.md\nSee @me/a.md\n#    ^^^^^^^ {severity}: not exist\n");
        check(&CHECK, &(memory("info") + "//- .gitignore\nme/\n"));
        check(&CHECK, &(memory("warning") + "//- .gitignore\n*.md\n!a.md\n"));
    }

    #[test]
    fn a_file_outside_the_repository_may_be_there_for_others() {
        expect(&CHECK, "//- app/.git\n//- app/CLAUDE.md\n@../shared.md\n", "info");
    }

    #[test]
    fn an_address_or_a_handle_is_no_import() {
        expect(
            &CHECK,
            "//- CLAUDE.md\nAsk @ada or ada@example.md, use @scope/kit.js, @app.get, `@a.md` and @~/b.md.\n",
            "",
        );
        expect(&CHECK, "//- CLAUDE.md\n@docs/gone.md\n", "never reaches the model");
    }

    #[test]
    fn a_rule_is_loaded_without_its_import() {
        expect(&CHECK, "//- .claude/CLAUDE.md\n@.claude/rules/a.md\n//- .claude/rules/a.md\n", "info");
    }

    #[test]
    fn it_is_info_if_the_projects_own_file_imports_the_same() {
        expect(&CHECK, "//- .claude/CLAUDE.md\n@a.md\n//- CLAUDE.md\n@a.md\n//- a.md\n", "info");
    }

    #[test]
    fn imports_in_a_row_are_each_found() {
        assert_eq!(super::imports("@a.md\n@b.md @c.md @d.md/e\r\n@f.md").count(), 4);
    }

    #[test]
    fn any_file_counts_in_a_folder_that_is_there() {
        let memory = |path: &str| format!("//- src/consts.hpp\n//- CLAUDE.md\n@{path}\n");
        expect(&CHECK, &memory("src/const.hpp"), "does not exist");
        expect(&CHECK, &memory("acme/const.js"), "");
    }

    #[test]
    fn what_an_imported_file_loses_is_reported_once() {
        let importing = |text: &str| format!("//- CLAUDE.md\n@docs/a.md\n//- docs/b.md\n//- docs/a.md\n{text}\n");
        for (text, words) in [
            ("@docs/b.md\n@gone.md", "warning docs/a.md `@docs/b.md` at `docs/a.md:1`"),
            ("@docs/b.md", "Write `@b.md` there"),
            ("See @gone.md for more.", "info"),
            ("@b.md @a.md @../CLAUDE.md `@gone.md` @app.get", ""),
            ("@b.md\n@docs/b.md", ""),
        ] {
            expect(&CHECK, &importing(text), words);
        }
        expect(&CHECK, "//- CLAUDE.md\n@web/CLAUDE.md\n//- web/CLAUDE.md\n@gone.md\n", "from this file's folder");
    }

    #[test]
    fn the_fifth_import_in_a_row_is_lost_unless_a_shorter_way_leads_there() {
        let chain: String = (1..=4).map(|it| format!("//- {it}.md\n@{}.md\n", it + 1)).collect();
        expect(&CHECK, &format!("{chain}//- 5.md\n//- CLAUDE.md\n@1.md\n"), "Import `5.md` here");
        expect(&CHECK, &format!("{chain}//- 5.md\n//- CLAUDE.md\n@1.md\n@3.md\n"), "");
    }
}
