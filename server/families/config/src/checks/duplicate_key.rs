use kleene_lint::{Sink, check};
use kleene_project::paths::is_json;
use kleene_syntax::wording::code;

use crate::model::file::ConfigFile;

check! {
    /// A key stands twice in one object of a host's JSON file.
    ///
    /// The host keeps the last value and says nothing, so a second `deny` or `PreToolUse` switches the first one off. A
    /// key that is repeated with the same value, or that stands for a comment as `"//"` does, loses nothing.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Bash(rm *)"], "deny": ["Bash(sudo *)"]}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Bash(rm *)", "Bash(sudo *)"]}}
    /// ```
    code: "config/duplicate_key",
    severity: Warning,
    reads: ConfigFile,
    when: |file| is_json(file.path) && file.fields().is_some(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(document) = file.snapshot.json(file.path) else { return };
    for repeat in document.repeats() {
        let key = file.text[repeat.key].trim_matches('"');
        let is_a_comment = key.is_empty() || key.starts_with(['/', '_', '#']) || key.contains("comment");
        if !is_a_comment && file.text[repeat.lost] != file.text[repeat.kept] {
            let message =
                format!("{} stands twice here, so its first value is lost. Join the two, or remove one.", code(key));
            sink.report(repeat.key, message).related(repeat.lost, "the value that is lost");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect};

    #[test]
    fn only_a_repeat_that_loses_something_is_reported() {
        expect(
            &CHECK,
            "//- opencode.json\n{\"permission\": {\"bash\": \"deny\", \"bash\": \"allow\"}}\n",
            "first value is lost",
        );
        expect(
            &CHECK,
            &format!("{SETTINGS}{{\"//\": \"a\", \"//\": \"b\", \"model\": \"c\", \"model\": \"c\"}}\n"),
            "",
        );
    }
}
