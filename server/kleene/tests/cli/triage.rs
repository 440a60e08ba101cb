//! Which findings are listed, `--format concise` and `--statistics`.

use serde_json::{Value, json};

use crate::{MAPPING, Workspace, broken, clean};

/// Two errors, a warning, and three infos of two codes.
fn mixed() -> Workspace {
    let workspace = broken();
    workspace.write(".kleene.yaml", "checks:\n  intent/trigger_misroute: info\n  intent/ambiguous_match: info\n");
    workspace
}

/// How many excerpts of errors, warnings and infos there are.
fn excerpts(workspace: &Workspace, flags: &[&str]) -> [usize; 3] {
    let text = workspace.run(&[&["check"], flags].concat()).stdout;
    ["error[", "warning[", "info["].map(|start| text.lines().filter(|line| line.starts_with(start)).count())
}

/// The count, code and severity in each row of a table.
fn rows(text: &str) -> Vec<String> {
    let rows = text.lines().map(|line| line.split_whitespace().take(3).collect::<Vec<_>>());
    rows.filter(|words| words.len() == 3 && words[1].starts_with("intent/")).map(|words| words.join(" ")).collect()
}

#[test]
fn infos_are_counted_by_code_and_the_summary_says_how_to_see_them() {
    let workspace = mixed();
    let text = workspace.run(&["check"]).stdout;
    assert_eq!(excerpts(&workspace, &[]), [2, 1, 0]);
    assert_eq!(rows(&text), ["2 intent/trigger_misroute info", "1 intent/ambiguous_match info"]);
    assert!(text.contains("\n3 findings are not listed. Use --show info to see all"), "{text}");
    let totals = |text: &str| text.lines().last().unwrap().to_owned();
    assert!(totals(&text).starts_with("Checked 5 files: 2 errors, 1 warning, 3 info."), "{text}");

    let all = workspace.run(&["check", "--show", "info"]).stdout;
    assert!(rows(&all).is_empty() && !all.contains("not listed") && totals(&all) == totals(&text), "{all}");
}

#[test]
fn what_is_asked_for_or_fails_the_run_is_listed() {
    let workspace = mixed();
    assert_eq!(excerpts(&workspace, &["--show", "info"]), [2, 1, 3]);
    assert_eq!(excerpts(&workspace, &["--show", "error"]), [2, 0, 0]);
    assert_eq!(excerpts(&workspace, &["--fail-on", "info"]), [2, 1, 3]);
    assert_eq!(excerpts(&workspace, &["--show", "error", "--fail-on", "warning"]), [2, 1, 0]);
    assert_eq!(excerpts(&workspace, &["--select", "intent"]), [2, 1, 0]);
    assert_eq!(excerpts(&workspace, &["--select", "intent,intent/ambiguous_match"]), [2, 1, 1]);
    let status = |least| workspace.run(&["check", "--select", "intent/ambiguous_match", "--fail-on", least]).status;
    assert_eq!([status("warning"), status("info")], [0, 1]);
}

#[test]
fn formats_for_programs_keep_the_infos_unless_told_otherwise() {
    let workspace = mixed();
    for (format, info) in [
        ("concise", ": info["),
        ("json", r#""severity": "info""#),
        ("sarif", r#""level": "note""#),
        ("github", "::notice "),
    ] {
        let infos = |flags: &[&str]| {
            workspace.run(&[&["check", "--format", format], flags].concat()).stdout.matches(info).count()
        };
        assert!(infos(&[]) >= 3 && infos(&["--show", "warning"]) == 0, "{format}");
    }
}

#[test]
fn concise_has_one_line_for_each_finding_and_nothing_else() {
    let workspace = mixed();
    let run = workspace.run(&["check", "--format", "concise"]);
    let line = |it: &Value| {
        let [path, severity, code, message] =
            ["path", "severity", "code", "message"].map(|key| it[key].as_str().unwrap());
        format!("{path}:{}:{}: {severity}[{code}] {message}\n", it["start"]["line"], it["start"]["column"])
    };
    assert_eq!(run.stdout, workspace.findings(&[]).iter().map(line).collect::<String>());
    assert!(run.stdout.starts_with(&format!("{MAPPING}:21:11: warning[intent/shadowed_rule] ")));
    assert!(run.status == 1 && run.stderr.starts_with("Checked 5 files: 2 errors"), "{}", run.stderr);
    assert!(workspace.run(&["check", "--format", "concise", "--diff"]).stdout.starts_with("--- a/"));
}

#[test]
#[cfg(unix)]
fn no_name_or_message_breaks_a_concise_line() {
    let mapping = "intent_flags: {}\nrules: [{ name: a, action: \"b\\nc\\u2028d\" }]\n";
    let workspace = Workspace::new(&[("x\ny/intent-mapping.yaml", mapping), ("x\ny/skills/.keep", "")]);
    let text = workspace.run(&["check", "--format", "concise", "--select", "intent/action_target"]).stdout;
    assert!(text.starts_with("x\\ny/") && text.contains("b\\nc\\u{2028}d") && text.lines().count() == 1, "{text}");
}

#[test]
fn statistics_count_each_code_the_most_severe_first() {
    let workspace = mixed();
    let expected = [
        "1 intent/action_target error",
        "1 intent/invalid_condition_value error",
        "1 intent/shadowed_rule warning",
        "2 intent/trigger_misroute info",
        "1 intent/ambiguous_match info",
    ];
    for format in ["text", "concise"] {
        let run = workspace.run(&["check", "--statistics", "--format", format]);
        assert_eq!((run.status, rows(&run.stdout)), (1, expected.map(str::to_owned).to_vec()));
        assert!(run.stdout.contains("\n1  intent/invalid_condition_value  error    1 fixable\n"), "{}", run.stdout);
        assert!(!run.stdout.contains(MAPPING), "{}", run.stdout);
    }
    assert_eq!(rows(&workspace.run(&["check", "--statistics", "--show", "error"]).stdout), expected[..2]);
    let run = clean().run(&["check", "--statistics"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "Checked 5 files: no findings.\n"));
}

#[test]
fn a_code_with_two_severities_has_a_row_for_each() {
    let workspace = mixed();
    workspace.write(".kleene.yaml", "overrides:\n- files: [skills/kit-ship/**]\n  checks: {intent: error}\n");
    let text = workspace.run(&["check", "--statistics", "--select", "intent/trigger_misroute"]).stdout;
    assert_eq!(rows(&text), ["1 intent/trigger_misroute error", "1 intent/trigger_misroute warning"]);
}

#[test]
fn statistics_only_add_a_field_to_json() {
    let workspace = mixed();
    let mut output = workspace.json(&["check", "--statistics"]);
    let statistics = output.as_object_mut().unwrap().remove("statistics").unwrap();
    assert_eq!(output, workspace.json(&["check"]));
    assert_eq!(
        statistics[1],
        json!({"code": "intent/invalid_condition_value", "severity": "error", "count": 1, "fixable": 1, "fixable_unsafe": 0})
    );
}

#[test]
fn statistics_count_what_fixes_and_the_baseline_leave() {
    let workspace = mixed();
    let fixed = workspace.run(&["check", "--statistics", "--fix"]);
    assert!(fixed.stderr.contains("Applied 1 fix") && fixed.stdout.contains("intent/action_target"));
    assert!(!fixed.stdout.contains("invalid_condition_value"), "{}", fixed.stdout);

    workspace.run(&["check", "--write-baseline", "known.json", "--ignore", "intent/shadowed_rule"]);
    let run = workspace.run(&["check", "--statistics", "--baseline", "known.json"]);
    assert_eq!((run.status, rows(&run.stdout)), (0, vec!["1 intent/shadowed_rule warning".to_owned()]));
}

#[test]
fn statistics_are_refused_before_anything_is_written_where_they_have_no_place() {
    let workspace = mixed();
    let before = workspace.files();
    for flags in ["--fix --format=sarif", "--format=github", "--diff", "--write-baseline=known.json"] {
        let run = workspace.run(&["check", "--statistics"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
        assert!(run.status == 2 && run.stderr.contains("--statistics"), "{flags}: {}", run.stderr);
    }
    assert!(workspace.files() == before);
}
