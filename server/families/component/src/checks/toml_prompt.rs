use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::wording::code;

use crate::model::toml_file::TomlFile;

check! {
    /// The prompt of a command of Gemini CLI has a `!{` or an `@{` that is never closed.
    ///
    /// Gemini CLI puts the output of a command, or a file, in the place of these. It counts the braces after one, in
    /// quotes too, and refuses the command if they do not pair up.
    ///
    /// ```text bad
    /// //- .gemini/commands/review.toml
    /// prompt = "Review !{git diff"
    /// ```
    ///
    /// ```text good
    /// //- .gemini/commands/review.toml
    /// prompt = "Review !{git diff}"
    /// ```
    code: "component/toml_prompt",
    severity: Error,
    reads: TomlFile,
    when: |file| file.place.host == Host::Gemini && !file.is_astray(),
}

fn run(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let Some(prompt) = file.fields().and_then(|fields| fields.entry("prompt")) else { return };
    let text = prompt.value.text().unwrap_or_default();
    if let Some(rest) = ["@{", "!{"].into_iter().find_map(|opener| unclosed(text, opener)) {
        let start: String = rest.lines().next().unwrap_or_default().chars().take(40).collect();
        let message = format!(
            "The braces of {} do not pair up. Gemini CLI refuses the command. Close each with `}}`.",
            code(start)
        );
        sink.report(prompt.key.span(), message).data("hosts", file.hosts());
    }
}

/// The text from the first opener that is never closed.
fn unclosed<'a>(text: &'a str, opener: &str) -> Option<&'a str> {
    let (mut start, mut depth) = (0, 0_usize);
    for (at, brace) in text.match_indices(['{', '}']) {
        match brace {
            "}" => depth = depth.saturating_sub(1),
            _ if depth > 0 => depth += 1,
            _ if text[..=at].ends_with(opener) => (start, depth) = (at - 1, 1),
            _ => {}
        }
    }
    (depth > 0).then(|| &text[start..])
}

#[cfg(test)]
mod tests {
    use super::unclosed;

    #[test]
    fn braces_count_only_after_an_opener() {
        assert_eq!(unclosed("{ !{a {b}} } !{c {d}", "!{"), Some("!{c {d}"));
        assert_eq!(unclosed("{ é!{echo {{args}}} {", "!{"), None);
    }
}
