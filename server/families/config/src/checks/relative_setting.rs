use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};
use crate::model::script::has_drive;

check! {
    /// `claudeMdExcludes` or `autoMemoryDirectory` has a relative path, which does nothing there.
    ///
    /// Claude Code holds each pattern of `claudeMdExcludes` against a file's absolute path, so `web/CLAUDE.md` excludes
    /// nothing, and `**/web/CLAUDE.md` does. It ignores an `autoMemoryDirectory` that starts at the project or at a
    /// variable, and keeps its memory in the usual place.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"claudeMdExcludes": ["web/CLAUDE.md"]}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"claudeMdExcludes": ["**/web/CLAUDE.md"]}
    /// ```
    code: "config/relative_setting",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Settings,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(fields) = file.fields() else { return };
    check_excludes(file, fields, sink);
    if let Some(folder) = fields.get("autoMemoryDirectory")
        && folder.text().is_some_and(|path| is_relative(path) || path.starts_with('$'))
    {
        let message = "Claude Code ignores this path, and keeps its memory in the usual place. Write an absolute one, or one that starts with `~/`.";
        sink.report(folder.span(), message);
    }
}

fn is_relative(path: &str) -> bool {
    (path.starts_with(|c: char| c.is_alphanumeric() || "._".contains(c)) || path.starts_with("*/")) && !has_drive(path)
}

fn check_excludes(file: &ConfigFile<'_>, fields: Node<'_>, sink: &mut Sink<'_>) {
    let patterns = || fields.get("claudeMdExcludes").into_iter().flat_map(Node::items);
    let anchored = |text: &str| {
        let inside = if text.ends_with('/') { "**" } else { "" };
        format!("**/{}{inside}", text.trim_start_matches("./"))
    };
    let is_idle = |text: &&str| is_relative(text) && patterns().all(|other| other.text() != Some(&anchored(text)));
    let idle: Vec<(Node<'_>, &str)> = patterns().filter_map(|it| Some((it, it.text().filter(is_idle)?))).collect();
    let Some(&(first, text)) = idle.first() else { return };
    // After `**/`, a pattern that names no folder would match in every one.
    let names_folder = |text: &str| {
        text.trim_start_matches("./").split_once('/').is_some_and(|(top, _)| !["*", "**", ".."].contains(&top))
    };
    let example = if names_folder(text) { anchored(text) } else { "**/folder/CLAUDE.md".to_owned() };
    let message = format!(
        "Claude Code holds these patterns against absolute paths, so {} excludes nothing. Start each with `**/`, as in {}.",
        code(text),
        code(example)
    );
    let finding = sink.report(first.span(), message);
    // The user's home has a `.claude` too.
    if idle.iter().all(|(_, text)| names_folder(text) && !text.contains(".claude/")) {
        let edits = idle.iter().map(|&(pattern, text)| replace_text(pattern, &anchored(text))).collect();
        file.offer(finding, "Start each with `**/`".to_owned(), edits, |fix| fix);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, check_fix, expect, fix_titles};

    fn excluding(patterns: &str) -> String {
        format!("{SETTINGS}{{\"claudeMdExcludes\": [{patterns}]}}\n")
    }

    #[test]
    fn one_fix_anchors_every_pattern() {
        let mended = excluding(r#""**/web/CLAUDE.md", "/a/**", "**/b/**""#);
        check_fix(&CHECK, "Start", &excluding(r#""./web/CLAUDE.md", "/a/**", "b/**""#), &mended);
        expect(&CHECK, &excluding(r#""C:/a/**", "{a,b}/**", "b/**", "**/b/**""#), "");
    }

    #[test]
    fn no_fix_excludes_the_files_of_every_folder() {
        for pattern in [r#""CLAUDE.md""#, r#""*/CLAUDE.md""#, r#""../CLAUDE.md""#, r#"".claude/rules/**""#] {
            expect(&CHECK, &excluding(pattern), "excludes nothing");
            assert_eq!(fix_titles(&CHECK, &excluding(pattern)), [""; 0]);
        }
    }

    #[test]
    fn memory_is_kept_at_an_absolute_path() {
        for (path, words) in [(".claude/memory", "usual place"), ("~/memory", ""), ("/srv/memory", ""), ("", "")] {
            expect(&CHECK, &format!("{SETTINGS}{{\"autoMemoryDirectory\": \"{path}\"}}\n"), words);
        }
    }

    #[test]
    fn a_folder_needs_a_pattern_for_its_files() {
        let settings = |it: &str| format!("//- .claude/settings.json\n{{\"claudeMdExcludes\": [\"{it}\"]}}\n");
        check_fix(&CHECK, "Start", &settings("web/"), &settings("**/web/**"));
    }
}
