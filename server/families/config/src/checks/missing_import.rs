use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{folder_of, relative};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};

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
        if !from(folder).resolve(written).is_broken() || written.contains(".local.") || file.only_shows(span) {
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
}

/// The path of each. What follows one is not a part of its match, since the next may start there.
fn imports(text: &str) -> impl Iterator<Item = Span> {
    let found = pattern!(r"(?:^|\s|\*\*)@([a-z0-9_.][a-z0-9_./-]*\.[a-z0-9]+)").captures_iter(text);
    let paths = found.filter_map(|it| Some(Span::from(it.get(1)?.range())));
    paths.filter(|path| !text[path.end()..].starts_with(['_', '/', '*', '{', '<', '[', '-']))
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
}
