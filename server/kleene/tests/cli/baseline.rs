//! Baselines.

use crate::harness::Workspace;

const SKILL: &str = "skills/a/SKILL.md";
const HEADER: &str = "---\nname: a\ndescription: Does a job.\n---\n";
const WRITE: &[&str] = &["check", "--write-baseline", "known.json"];

fn lines(workspace: &Workspace, args: &[&str]) -> Vec<u64> {
    workspace.findings(args).iter().map(|finding| finding["start"]["line"].as_u64().unwrap()).collect()
}

#[test]
fn every_family_stays_hidden_when_its_lines_move() {
    let workspace = Workspace::copy_of(&crate::repository().join("test-workspaces"));
    let found = workspace.findings(&[]).len();
    assert_eq!(workspace.run(WRITE).status, 0);
    for (name, bytes) in
        workspace.files().into_iter().filter(|(name, _)| name.ends_with(".yaml") || name.contains("/S-"))
    {
        workspace.write(&name, format!("\n\n{}", String::from_utf8(bytes).unwrap()).replace('\n', "\r\n"));
    }
    let report = workspace.json(&["check", "--baseline", "known.json"]);
    assert_eq!((report["findings"].to_string(), report["in_baseline"].as_u64()), ("[]".to_owned(), Some(found as u64)));
    assert!(found > 30);
}

#[test]
fn a_second_fault_of_the_same_kind_is_the_one_reported() {
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}Old [a](gone.md)\n")), (".kleene.yaml", "")]);
    workspace.run(WRITE);
    workspace.write(".kleene.yaml", "baseline: known.json\n");
    workspace.write(SKILL, format!("{HEADER}New [a](gone.md)\n\nOld [a](gone.md)\n"));
    assert_eq!(lines(&workspace, &[]), [5]);
    workspace.write(SKILL, format!("{HEADER}Old [a](other.md)\n"));
    assert_eq!(lines(&workspace, &[]), [5]);
}

#[test]
fn version_1_stays_readable() {
    let stored = r#"{"version": 1, "findings": [{"path": "../skills/a/SKILL.md", "code": "skill/broken_link", "text": "gone.md", "message": "`gone.md` is worded otherwise.", "line": "b06d0955", "above": "4105f7aa"}]}"#;
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}[a](gone.md)\n")), ("ci/known.json", stored)]);
    assert!(
        workspace
            .run(&["check", "--baseline", "ci/known.json"])
            .stdout
            .contains("no findings. 1 finding is in the baseline")
    );
}

#[test]
fn writing_for_some_files_or_checks_keeps_the_rest() {
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}[a](gone.md) $1\n")), ("skills/b/SKILL.md", "")]);
    workspace.run(WRITE);
    let whole = workspace.read("known.json");
    workspace.run(&[WRITE, &["skills/a", "--select", "skill/broken_link"]].concat());
    assert_eq!(workspace.read("known.json"), whole);
}

#[test]
fn a_file_that_is_no_baseline_of_ours_is_neither_used_nor_replaced() {
    for (text, cause) in [("{\"version\": 2}", "Upgrade Kleene"), ("{\"name\": \"kit\"}", "not a baseline")] {
        let workspace =
            Workspace::new(&[(SKILL, HEADER), ("known.json", text), (".kleene.yaml", "baseline: known.json\n")]);
        for args in [WRITE, &["check", "--baseline", "known.json"]] {
            let run = workspace.run(args);
            assert!(
                run.status == 2 && run.stderr.contains(cause) && workspace.read("known.json") == text,
                "{}",
                run.stderr
            );
        }
        assert_eq!(workspace.codes(&[]), ["syntax/settings"]);
    }
}

#[test]
fn a_new_fault_does_not_take_the_place_of_a_mended_one() {
    let mapping = |first: &str, second: &str| {
        format!(
            "intent_flags: {{ a: {{ keywords: [a] }} }}\nrules:\n- name: r\n  conditions: {{ a: T }}\n  action: {first}\n- name: s\n  action: {second}\n"
        )
    };
    let plan = |first: u8, second: u8| {
        format!(
            "execution_order:\n- scenario_gate: {{ scenario_ids: [A], count: {first} }}\n- scenario_gate: {{ scenario_ids: [B], count: {second} }}\n"
        )
    };
    let workspace = Workspace::new(&[
        ("skills/.keep", ""),
        ("intent-mapping.yaml", &mapping("nope", "show_menu")),
        ("plan.yaml", &plan(2, 1)),
    ]);
    workspace.run(WRITE);
    workspace.write("intent-mapping.yaml", mapping("show_help", "nope"));
    workspace.write("plan.yaml", plan(1, 9));
    assert_eq!(workspace.codes(&["--baseline", "known.json"]), ["intent/action_target", "design/V9"]);
}

#[test]
fn a_message_may_lose_names_and_a_parser_may_stop_elsewhere() {
    let manifest = ".claude-plugin/plugin.json";
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}[a](gone.md)\n")), (manifest, "{\n\"name\": \"a\n}\n")]);
    workspace.run(WRITE);
    let mut stored: serde_json::Value = serde_json::from_str(&workspace.read("known.json")).unwrap();
    stored["findings"][0]["message"] = "This is not valid JSON, so the whole file is lost: other words.".into();
    (stored["findings"][0]["text"], stored["findings"][0]["line"]) = ("}".into(), "0".into());
    stored["findings"][1]["message"] = "`gone.md` of `a`, and `gone.md` again.".into();
    workspace.write("known.json", stored.to_string());
    assert_eq!(lines(&workspace, &["--baseline", "known.json"]), [0; 0]);

    stored["findings"][1]["message"] = "`other.md` of `a`.".into();
    workspace.write("known.json", stored.to_string());
    assert_eq!(lines(&workspace, &["--baseline", "known.json"]), [5]);
}

/// Records the findings as release 0.1.0 did, which knew no `wording`, and gives each entry this message.
fn write_in_earlier_wording(workspace: &Workspace, message: &str) {
    workspace.run(WRITE);
    edit_entries(workspace, |entry| {
        entry.as_object_mut().unwrap().remove("wording");
        entry["message"] = message.into();
    });
}

fn edit_entries(workspace: &Workspace, edit: impl Fn(&mut serde_json::Value)) {
    let mut stored: serde_json::Value = serde_json::from_str(&workspace.read("known.json")).unwrap();
    stored["findings"].as_array_mut().unwrap().iter_mut().for_each(edit);
    workspace.write("known.json", stored.to_string());
}

#[test]
fn an_entry_in_an_earlier_wording_hides_the_finding_at_its_place() {
    for message in ["No names at all.", "`other` names, for `codex` and `claude`.", "`gone.md` and `codex`."] {
        let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}Known:\n[a](gone.md)\n"))]);
        write_in_earlier_wording(&workspace, message);
        let shown = |body: &str| {
            workspace.write(SKILL, format!("{HEADER}{body}"));
            lines(&workspace, &["--baseline", "known.json"])
        };
        assert_eq!(shown("\nMoved:\n[a](gone.md)\n"), [0; 0], "{message}");
        assert_eq!(shown("Known:\n[a](lost.md)\n"), [6], "{message}");
        assert_eq!(shown("Known:\n[a](gone.md)\nNew:\n[a](gone.md)\n"), [8], "{message}");
        edit_entries(&workspace, |entry| entry["text"] = "gone.md | a related place".into());
        assert_eq!(shown("New:\n[a](gone.md)\nKnown:\n[a](gone.md)\n"), [6], "{message}");
    }
}

#[test]
fn a_finding_stays_hidden_when_its_severity_changes() {
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}[a](gone.md)\n"))]);
    write_in_earlier_wording(&workspace, "Other words.");
    for severity in ["error", "info"] {
        workspace.write(".kleene.yaml", format!("checks: {{skill/broken_link: {severity}}}\n"));
        assert_eq!(workspace.findings(&[])[0]["severity"], severity);
        assert_eq!(lines(&workspace, &["--baseline", "known.json"]), [0; 0]);
    }
}

#[test]
fn an_entry_keeps_its_wording_when_others_are_renewed() {
    let workspace = Workspace::new(&[(SKILL, &format!("{HEADER}[a](gone.md)\n")), ("skills/b/SKILL.md", "")]);
    write_in_earlier_wording(&workspace, "Other words.");
    workspace.run(&[WRITE, &["skills/b"]].concat());
    assert_eq!(lines(&workspace, &["--baseline", "known.json"]), [0; 0]);
}

#[test]
fn a_family_that_kept_its_wording_still_tells_faults_by_their_names() {
    let workspace = crate::broken();
    write_in_earlier_wording(&workspace, "`another` fault.");
    assert_eq!(workspace.codes(&["--baseline", "known.json"]), workspace.codes(&[]));
}
