use std::collections::BTreeSet;
use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::paths::{extension, folder_of, relative};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::model::file::{ConfigFile, Role};
use crate::model::memory::{content_of, only_shows};

check! {
    /// A `CLAUDE.md` names a file with `@`, and the file is there, but Claude Code does not import it.
    ///
    /// An import is `@` and a path, with white space before it, and after it white space or an ASCII mark. There is no
    /// `@import` keyword, and a line inside an HTML block is not read. Claude Code also passes over files with endings
    /// that it does not take for text, such as `.mdc` and `.mdx`.
    ///
    /// A path takes no quotes, a leading `/` is that of the file system, a backslash only escapes a space, and a name that starts with a letter outside ASCII needs `./`. A folder or
    /// a pattern imports nothing, which is info. These are reported only on a line of their own.
    ///
    /// This is a warning for a line that holds nothing else. In a sentence the path may only be a pointer, so that is info.
    ///
    /// ```text bad
    /// //- CLAUDE.md
    /// @import notes/style.md
    /// //- notes/style.md
    /// ```
    ///
    /// ```text good
    /// //- CLAUDE.md
    /// @notes/style.md
    /// //- notes/style.md
    /// ```
    code: "config/idle_import",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Memory && file.text.contains('@') && !file.is_in_template(),
}

/// Each is in the record. Of any other ending nothing is said.
const PASSED_OVER: [&str; 7] = ["mdc", "mdx", "jsonc", "prisma", "tf", "ipynb", "pdf"];

/// Why the host does not import a file.
struct Hindrance {
    reason: String,
    advice: &'static str,
    edit: Option<TextEdit>,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let (snapshot, text) = (file.snapshot, &file.text);
    let resolver = Resolver::new(snapshot, file.path, PathSort::InPlugin(folder_of(file.path)));
    let imported: BTreeSet<&str> =
        text.split(['\n', '\r']).filter_map(|line| line.trim_end().strip_prefix('@')).collect();
    for found in pattern!(r"(?:^|[^\w\\])(@(?:[a-z]+ +)??)([\w./-]+\.\w+)").captures_iter(text) {
        let [Some(mark), Some(path)] = [1, 2].map(|group| found.get(group).map(|it| Span::from(it.range()))) else {
            continue;
        };
        let Some(Hindrance { reason, advice, edit }) = hindrance(text, mark, path) else { continue };
        let exists = resolver.resolve_among(&text[path], &|it| snapshot.is_file(it)).found().is_some();
        if !exists || only_shows(snapshot, file.path, text, path) || (mark.len() > 1 && imported.contains(&text[path]))
        {
            continue;
        }
        let whole = mark.cover(path);
        let is_alone = content_of(&text[text.line_at(whole.start())]) == &text[whole];
        let message = format!("{reason}, so the text of {} never reaches the model. {advice}", code(&text[path]));
        sink.report(whole, message)
            .severity(if is_alone { Severity::Warning } else { Severity::Info })
            .offer(edit.map(|edit| Fix::new(advice.trim_end_matches('.')).edit(file.path, [edit])));
    }
    for line in (0..text.line_count()).map(|line| text.line(line)) {
        let content = content_of(&text[line]);
        if let Some(written) = content.strip_prefix('@') {
            let span = Span::at(line.start() + text[line].trim_end().len() - content.len(), content.len());
            check_spelling(file, span, written, &imported, sink);
        }
    }
}

/// `written` is all that follows the `@` on its line.
fn check_spelling(file: &ConfigFile<'_>, span: Span, written: &str, imported: &BTreeSet<&str>, sink: &mut Sink<'_>) {
    let (snapshot, folder) = (file.snapshot, folder_of(file.path));
    let written =
        ["import ", "include "].iter().find_map(|it| written.strip_prefix(it)).unwrap_or(written).trim_start();
    let meant = written.trim_matches(['"', '\'']).replace("\\ ", " ").replace('\\', "/");
    let base = if meant.starts_with('/') { file.base() } else { folder };
    let find = |path: &str| Resolver::new(snapshot, file.path, PathSort::InPlugin(base)).resolve(path).found();
    // Neither the alias `@/lib/` nor the start of a sentence.
    let is_one_path = !meant.starts_with('/') && !meant.contains(' ');
    let meant = meant.trim_start_matches('/');
    let is_shown = || only_shows(snapshot, file.path, &file.text, span);
    if let Some(above) =
        meant.split_once("/*").map(|(above, _)| above).or(meant.strip_suffix('/')).filter(|_| is_one_path)
    {
        // Claude Code loads its rules by itself.
        if find(above).is_some_and(|it| !it.starts_with(file.base().join(".claude/rules"))) && !is_shown() {
            let message = "Claude Code imports no folder and no pattern, so none of these files reaches the model. Import each by its name.";
            sink.report(span, message).severity(Severity::Info);
        }
    // With another ending, `@/lib/a.ts` is more likely the alias of a module.
    } else if importable(meant) != written && ["md", "txt"].contains(&extension(Path::new(meant))) {
        let Some(path) = find(meant).filter(|it| snapshot.is_file(it)) else { return };
        let right = importable(&relative(&path, folder));
        if !imported.contains(right.as_str()) && !is_shown() {
            let right = format!("@{right}");
            let message = format!(
                "Claude Code does not find a path that is written so, and the text of {} never reaches the model. Write {}.",
                code(meant),
                code(&right)
            );
            sink.report(span, message)
                .offer([Fix::change_to(&right).edit(file.path, [TextEdit::replace(span, &right)])]);
        }
    }
}

/// Claude Code takes a path only if it starts in ASCII.
fn importable(path: &str) -> String {
    let start = if path.starts_with(|c: char| c.is_ascii()) { "" } else { "./" };
    format!("{start}{}", path.replace(' ', "\\ "))
}

/// `mark` is the `@`, with any word that follows it.
fn hindrance(text: &Text, mark: Span, path: Span) -> Option<Hindrance> {
    let (before, after) = (text.before_on_line(mark.start()), &text.as_str()[path.end()..]);
    let (keyword, ending) = (text[mark][1..].trim_end(), extension(Path::new(&text[path])));
    let is_foreign = |c: char| !c.is_ascii() && !c.is_whitespace();
    let (reason, advice, edit) = match keyword {
        "" | "import" | "include" if PASSED_OVER.contains(&ending) => (
            format!("Claude Code imports no `.{ending}` file"),
            "Import a `.md` file, or tell the agent to read this one.",
            None,
        ),
        "import" | "include" => (
            format!("Claude Code has no `@{keyword}`"),
            "Write the path right after the `@`.",
            Some(TextEdit::replace(mark, "@")),
        ),
        _ if !keyword.is_empty() => return None,
        _ if before.ends_with(|c| "(:\"".contains(c) || is_foreign(c)) => (
            "An import needs a space before it".to_owned(),
            "Put a space before the `@`.",
            (!before.ends_with("](")).then(|| TextEdit::insert(mark.start(), " ")),
        ),
        _ if after.starts_with(is_foreign) => (
            "Claude Code takes what follows for a part of the path".to_owned(),
            "Put a space after the path.",
            Some(TextEdit::insert(path.end(), " ")),
        ),
        _ if is_in_html(text, mark) => {
            ("Claude Code reads no import in an HTML block".to_owned(), "Put an empty line after the tag above.", None)
        }
        _ => return None,
    };
    Some(Hindrance { reason, advice, edit })
}

/// A tag on a line of its own starts a block, which runs to the next empty line.
fn is_in_html(text: &Text, place: Span) -> bool {
    const MOST_LINES: usize = 100;
    let above = (0..text.line_of(place.start())).rev().take(MOST_LINES).map(|line| text[text.line(line)].trim());
    above.take_while(|line| !line.is_empty()).last().is_some_and(|first| pattern!(r"^<[a-z][\w-]*>$").is_match(first))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect};

    fn memory(text: &str) -> String {
        format!("//- docs/a.md\n//- docs/a.mdc\n//- CLAUDE.md\n{text}\n")
    }

    #[test]
    fn the_form_is_mended_where_an_edit_does_it() {
        for (written, right) in [
            ("@include docs/a.md", "@docs/a.md"),
            ("Rules:@docs/a.md", "Rules: @docs/a.md"),
            ("详见 @docs/a.md。", "详见 @docs/a.md 。"),
        ] {
            check_fix(&CHECK, "", &memory(written), &memory(right));
        }
    }

    #[test]
    fn only_a_line_that_holds_nothing_else_is_surely_an_import() {
        for (text, words) in [
            ("- @docs/a.mdc", "warning"),
            ("See @docs/a.mdc for more.", "info"),
            ("<rules>\n@docs/a.md\n</rules>", "HTML block"),
            ("@import docs/a.md\n@docs/a.md", ""),
            ("<rules>\n\n@docs/a.md\n\n</rules>", ""),
            ("See @docs/a.md, (see @docs/a.md) or **@docs/a.md**.", ""),
            ("Ask @ada docs/a.md or me@docs/a.mdc about `@import docs/a.md` and @import docs/gone.md", ""),
        ] {
            expect(&CHECK, &memory(text), words);
        }
    }

    #[test]
    fn a_path_is_spelt_as_the_host_reads_it() {
        for written in ["@/docs/a.md", r"@docs\a.md", "@\"docs/a.md\"", "@import \"./docs/a.md\""] {
            check_fix(&CHECK, "Change", &memory(&format!("- {written}")), &memory("- @docs/a.md"));
        }
        let spaced = |text: &str| memory(text) + "//- My docs/a.md\n";
        for written in ["@My docs/a.md", "@\"My docs/a.md\""] {
            check_fix(&CHECK, "Change", &spaced(written), &spaced(r"@My\ docs/a.md"));
        }
        for text in ["@/docs/gone.md", "@/docs/a.mdc", "```\n@/docs/a.md\n```", "@/docs/a.md\n@docs/a.md"] {
            expect(&CHECK, &memory(text), "");
        }
    }

    #[test]
    fn a_folder_or_a_pattern_may_only_be_a_pointer() {
        for (text, words) in [
            ("@docs/", "info"),
            ("@docs/**/*.md", "info"),
            ("@scope/*", ""),
            ("@/docs/", ""),
            ("@docs/* are ours", ""),
            ("See @docs/ too", ""),
        ] {
            expect(&CHECK, &memory(text), words);
        }
    }

    #[test]
    fn a_name_in_another_script_needs_its_folder() {
        let memory = |path: &str| format!("//- 规范.md\n//- CLAUDE.md\n@{path}\n");
        check_fix(&CHECK, "Change", &memory("规范.md"), &memory("./规范.md"));
    }

    #[test]
    fn an_ending_that_is_passed_over_comes_before_the_keyword() {
        expect(&CHECK, "//- a.mdc\n//- CLAUDE.md\n@import a.mdc\n", "Import a `.md` file");
    }
}
