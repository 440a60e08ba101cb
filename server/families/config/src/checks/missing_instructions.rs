use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink, check};
use kleene_project::ignored::is_not_versioned;
use kleene_project::paths::{folder_of, is_markdown, relative};
use kleene_project::resolve::{PathSort, Resolution, Resolver};
use kleene_project::root::root_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};

check! {
    /// A file under `instructions` in OpenCode's configuration is not found.
    ///
    /// OpenCode passes over it without a word, so its text never reaches the model. The path starts at the project's
    /// root, even in `.opencode/opencode.json`. It does not go in `{file:…}`, which stands for the file's text.
    ///
    /// Patterns, addresses and absolute paths are left alone. It is info for a file that git ignores or that lies outside
    /// the project, and in a configuration below the repository's root, which is mostly one to be copied elsewhere.
    /// It is also info for a bare name such as `CONTRIBUTING.md`, which people list in case a project has such a file.
    ///
    /// ```text bad
    /// //- .opencode/opencode.json
    /// {"instructions": ["style.md"]}
    /// //- .opencode/style.md
    /// ```
    ///
    /// ```text good
    /// //- .opencode/opencode.json
    /// {"instructions": [".opencode/style.md"]}
    /// //- .opencode/style.md
    /// ```
    code: "config/missing_instructions",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::OpenCodeConfiguration,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let (snapshot, project) = (file.snapshot, file.base());
    let from = |base| Resolver::new(snapshot, file.path, PathSort::InPlugin(base));
    for item in file.fields().and_then(|fields| fields.get("instructions")).into_iter().flat_map(Node::items) {
        if let Some(inlined) = item.text().and_then(|it| it.strip_prefix("{file:")?.strip_suffix('}')) {
            check_inlined(file, item, inlined, sink);
            continue;
        }
        let is_plain = |path: &&str| !path.starts_with(['/', '~']) && !path.contains(['*', '?', '[', '{', ':']);
        let Some(written) = item.filled_text().filter(is_plain) else { continue };
        let resolution = from(project).resolve(written);
        if !resolution.is_broken() {
            continue;
        }
        let right = match resolution {
            Resolution::InOtherCase(right) => Some(right),
            _ => from(folder_of(file.path)).resolve(written).found().map(|path| relative(&path, project)),
        };
        let advice =
            right.as_ref().map_or("Correct the path, or remove it.".to_owned(), |it| format!("Write {}.", code(it)));
        let message = format!(
            "{} does not exist from the project's root, so its text never reaches the model. {advice}",
            code(written)
        );
        let expected = from(project).expected(written);
        let is_for_here = project == root_of(snapshot, file.path);
        let is_bare_name = !written.contains(['/', ' ']);
        let may_be_elsewhere = right.is_none() && (is_bare_name || is_not_versioned(snapshot, file.path, &expected));
        let severity = if is_for_here && !may_be_elsewhere { Severity::Warning } else { Severity::Info };
        let finding = sink.report(item.span(), message).severity(severity);
        if let Some(right) = right {
            file.offer(
                finding,
                format!("Change to {}", code(&right)),
                vec![replace_text(item, &right)],
                Fix::preferred,
            );
        }
    }
}

/// OpenCode puts the file's text in place of `{file:…}`, and then takes that text for a path.
fn check_inlined(file: &ConfigFile<'_>, item: Node<'_>, written: &str, sink: &mut Sink<'_>) {
    let beside = Resolver::new(file.snapshot, file.path, PathSort::InPlugin(folder_of(file.path)));
    let Some(page) = beside.resolve(written).found().filter(|page| is_markdown(page)) else { return };
    let right = relative(&page, file.base());
    let message = format!(
        "OpenCode takes the text of this file for a path, so it never reaches the model. Write {}.",
        code(&right)
    );
    let finding = sink.report(item.span(), message);
    file.offer(finding, format!("Change to {}", code(&right)), vec![replace_text(item, &right)], Fix::preferred);
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_fix, expect};

    fn listing(configuration: &str, path: &str) -> String {
        format!("//- .git\n//- AGENTS.md\n//- {configuration}\n{{\"instructions\": [\"{path}\"]}}\n")
    }

    #[test]
    fn a_path_from_the_configurations_own_folder_is_mended() {
        let own = |path: &str| listing(".opencode/opencode.json", path);
        check_fix(&CHECK, "Change", &own("../AGENTS.md"), &own("AGENTS.md"));
        check_fix(&CHECK, "Change", &own("{file:../AGENTS.md}"), &own("AGENTS.md"));
    }

    #[test]
    fn only_what_is_missing_for_everyone_is_a_warning() {
        expect(&CHECK, &listing("opencode.json", "docs/gone.md"), "warning");
        expect(&CHECK, &listing("opencode.json", "Answer in French."), "warning");
        expect(&CHECK, &listing("opencode.json", "CONTRIBUTING.md"), "info");
        expect(&CHECK, &(listing("opencode.json", "docs/gone.md") + "//- .gitignore\ngone.md\n"), "info");
        expect(&CHECK, &listing("mine/opencode.json", "docs/gone.md"), "info");
        for path in ["docs/*.md", "~/a.md", "https://a.example/b.md", "{env:HOME}/a.md"] {
            expect(&CHECK, &listing("opencode.json", path), "");
        }
    }
}
