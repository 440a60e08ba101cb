use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::OUTPUT_STYLES;
use kleene_project::paths::is_markdown;
use kleene_syntax::wording::code;
use kleene_syntax::words::name_parts;
use kleene_syntax::yaml::edit::replace_text;

use crate::model::file::{ConfigFile, Role};

check! {
    /// `outputStyle` means one of the project's styles, but does not give its name.
    ///
    /// Claude Code knows a style by its `name`, letter for letter, and by the name of its file only if it has none. It
    /// takes no path. With any other text it uses no style, and does not say so. A text that resembles none of the
    /// project's styles is left alone, since the user or a plugin may have such a one.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"outputStyle": "terse"}
    /// //- .claude/output-styles/terse.md
    /// ---
    /// name: Few Words
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"outputStyle": "Few Words"}
    /// //- .claude/output-styles/terse.md
    /// ---
    /// name: Few Words
    /// ---
    /// ```
    code: "config/output_style",
    severity: Warning,
    reads: ConfigFile,
    when: |file| file.role == Role::Settings,
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(value) = file.fields().and_then(|fields| fields.get("outputStyle")) else { return };
    let Some(written) = value.filled_text().filter(|name| !is_from_elsewhere(name)) else { return };
    let files = file.snapshot.walk(&file.base().join(".claude").join("output-styles")).unwrap_or_default();
    let styles: Vec<_> = files.iter().filter(|it| is_markdown(it)).map(|it| (stem(it), name_of(file, it))).collect();
    if styles.iter().any(|(_, name)| name == written) {
        return;
    }
    let wanted = name_parts(stem(Path::new(written)));
    let is_wanted = |text: &str| !wanted.is_empty() && name_parts(text) == wanted;
    let Some((_, name)) = styles.iter().find(|(stem, name)| is_wanted(stem) || is_wanted(name)) else { return };
    let message = format!("Claude Code knows this style only as {}, so it uses none. Write that name.", code(name));
    let finding = sink.report(value.span(), message);
    file.offer(finding, format!("Change to {}", code(name)), vec![replace_text(value, name)], Fix::preferred);
}

/// A plugin's style has the plugin's prefix.
fn is_from_elsewhere(name: &str) -> bool {
    name.contains(':') || OUTPUT_STYLES.iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn name_of(file: &ConfigFile<'_>, style: &Path) -> String {
    let front_matter = file.snapshot.front_matter(style);
    let name = front_matter.as_ref().and_then(|it| it.yaml.root().get("name")?.filled_text());
    name.unwrap_or(stem(style)).to_owned()
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, check_fix, expect};

    fn choosing(style: &str, front_matter: &str) -> String {
        format!("{SETTINGS}{{\"outputStyle\": \"{style}\"}}\n//- .claude/output-styles/terse.md\n{front_matter}Go.\n")
    }

    #[test]
    fn a_style_goes_by_its_name() {
        const NAMED: &str = "---\nname: Few Words\n---\n";
        for written in ["terse", "few-words", ".claude/output-styles/terse.md"] {
            check_fix(&CHECK, "Change", &choosing(written, NAMED), &choosing("Few Words", NAMED));
        }
        check_fix(&CHECK, "Change", &choosing("Terse", ""), &choosing("terse", ""));
    }

    #[test]
    fn a_style_from_elsewhere_is_left_alone() {
        expect(&CHECK, &choosing("Mine", ""), "");
        expect(&CHECK, &choosing("Explanatory", "---\nname: explanatory!\n---\n"), "");
        expect(&CHECK, &choosing("kit:terse", "---\nname: Kit Terse\n---\n"), "");
    }
}
