use kleene_lint::complaint::Complaint;
use kleene_lint::finding::DoesNotParse;
use kleene_lint::{Sink, check};
use kleene_project::hosts::settings::SETTINGS;
use kleene_syntax::json::Dialect;

use crate::model::file::{ConfigFile, Role};

check! {
    /// Claude Code skips a whole file of settings or of MCP servers, for one fault in it.
    ///
    /// A comment, a trailing comma, an unknown `defaultMode` or a known key with a value of the wrong type is enough.
    /// Every denial and every hook in the file then stops working, and nothing says so. That holds for most keys, down to
    /// those of `sandbox` and `attribution`. Kleene is silent on the few that cost only themselves, such as `theme`, and
    /// on any key that it does not know.
    ///
    /// There is a fix only if the allows that it brings to life let no call through that is stopped now.
    ///
    /// ```text bad
    /// //- .claude/settings.json
    /// {"permissions": {"deny": "Read(.env)"}}
    /// ```
    ///
    /// ```text good
    /// //- .claude/settings.json
    /// {"permissions": {"deny": ["Read(.env)"]}}
    /// ```
    code: "config/invalid_settings",
    severity: Error,
    reads: ConfigFile,
    when: |file| (matches!(file.role, Role::Settings | Role::Servers) || file.has_listed_hooks()) && !file.text.as_str().trim().is_empty(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let Some(document) = file.snapshot.json(file.path) else { return };
    if let Some(error) = document.error(Dialect::Strict) {
        let message =
            format!("This is not valid JSON: {}. Claude Code skips this whole file. Mend the syntax.", error.fault);
        sink.report(file.text.trim(file.text.line_at(error.offset)), message).detail(DoesNotParse);
    }
    let Some(settings) = file.fields().filter(|_| file.role == Role::Settings) else { return };
    for mismatch in SETTINGS.mismatches(settings).iter().filter(|mismatch| mismatch.is_refused()) {
        let Complaint { span, fault, advice, fix } = Complaint::of(file.path, mismatch);
        let finding = sink.report(span, format!("{fault} {} {advice}", file.whole_loss()));
        if let Some((title, edits)) = fix.and_then(|fix| fix.into_edits()) {
            file.offer(finding, title, edits, |fix| fix.preferred().uncovering());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{SETTINGS, expect, fix_titles, with_rules};

    #[test]
    fn it_says_what_goes_with_the_file() {
        expect(&CHECK, &with_rules(r#""deny": ["Read(a)", "Read(b)"], "defaultMode": "ask""#), "and with it 2 denials");
        expect(
            &CHECK,
            &format!("{SETTINGS}{{\"env\": {{\"KEY\": \"secret\"}},}}\n"),
            r#"{"env": {"KEY": ********},} This is not valid"#,
        );
    }

    #[test]
    fn only_a_key_that_costs_the_file_is_reported() {
        let settings = |fields: &str| format!("{SETTINGS}{{{fields}}}\n");
        expect(&CHECK, &settings(r#""sandbox": {"excludedCommands": "git"}"#), "must be a list of texts");
        expect(&CHECK, &settings(r#""cleanupPeriodDays": 0"#), "from 1 up");
        expect(&CHECK, &settings(r#""theme": 1, "effortLevel": "max", "sandbox": {"mine": 1}, "mine": 1"#), "");
    }

    #[test]
    fn false_does_not_become_a_signature() {
        let files = format!("{SETTINGS}{{\"attribution\": {{\"commit\": false}}}}\n");
        expect(&CHECK, &files, "for none");
        assert_eq!(fix_titles(&CHECK, &files), [""; 0]);
    }

    #[test]
    fn no_fix_brings_an_allow_to_life() {
        let titles =
            |list: &str| fix_titles(&CHECK, &with_rules(&format!(r#""{list}": ["Bash"], "defaultMode": "Plan""#)));
        assert_eq!((titles("deny").len(), titles("allow").len()), (1, 0));
    }
}
