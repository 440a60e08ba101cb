//! The test harness, with this family alone.

kleene_lint::harness!(crate::Configuration);

pub(crate) const SETTINGS: &str = "//- .claude/settings.json\n";

/// Settings with these lists under `permissions`.
pub(crate) fn with_rules(lists: &str) -> String {
    format!("{SETTINGS}{{\"permissions\": {{{lists}}}}}\n")
}

/// Settings with one group of hooks.
pub(crate) fn with_group(event: &str, fields: &str) -> String {
    format!("{SETTINGS}{{\"hooks\": {{\"{event}\": [{{{fields}}}]}}}}\n")
}

/// Settings with one hook.
pub(crate) fn with_command(event: &str, command: &str) -> String {
    let command = kleene_syntax::yaml::double_quoted(command);
    with_group(event, &format!(r#""hooks": [{{"type": "command", "command": {command}}}]"#))
}

/// A line for each finding of a check: its severity, what it underlines and its message.
pub(crate) fn said(check: &kleene_lint::Check, files: &str) -> String {
    let found = Fixture::new(files).all_diagnostics().into_iter().filter(|found| found.code() == check.code);
    found.map(|it| format!("{} {} {}\n", it.severity().name(), &it.place.text[it.place.span], it.message())).collect()
}

/// There is one finding with these words, or none if they are empty.
#[track_caller]
pub(crate) fn expect(check: &kleene_lint::Check, files: &str, words: &str) {
    let said = said(check, files);
    assert!(said.lines().count() == usize::from(!words.is_empty()) && said.contains(words), "{files}\n{said}");
}
