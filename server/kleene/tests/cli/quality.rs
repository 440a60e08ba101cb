//! Reports and gates for research packs and plans.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::harness::{Workspace, repository};

const PLAN: &str = "ImplementationPlan-cache.md";
const PACK: &str = "ResearchPack-cache.md";

fn shop() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/price-cache"))
}

fn edit(workspace: &Workspace, name: &str, old: &str, new: &str) {
    workspace.write(name, workspace.read(name).replace(old, new));
}

/// The status, standard output and standard error, with the counters kept in `state`.
fn run(workspace: &Workspace, state: &Workspace, args: &[&str], input: &str) -> (i32, String, String) {
    let mut command = workspace.command(args);
    command.env_remove("CLAUDE_PROJECT_DIR");
    command.env("KLEENE_STATE_DIR", state.path("")).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn good_documents_are_silent_and_pass_their_gates() {
    let shop = shop();
    assert_eq!(shop.codes(&[]), [""; 0]);
    assert_eq!(shop.run(&["gate", "research", PACK]).status, 0);
    assert_eq!(shop.run(&["gate", "plan", PLAN]).status, 0);
    assert_eq!(shop.run(&["gate", "plan", "ImplementationPlan-logging.md"]).status, 0);
    assert_eq!(shop.run(&["gate", "plan", "lost.md"]).status, 2);
}

#[test]
fn the_report_has_its_sections_and_marks_what_it_cannot_settle() {
    let shop = shop();
    edit(&shop, PLAN, "redis.get(", "redis.fetch(");
    let report = shop.run(&["report", PLAN, "--format", "markdown"]);
    for words in
        ["## Breakdown", "### CRITICAL", "## API Alignment Check", "cheapest way", "evidence only", "`redis.fetch`"]
    {
        assert!(report.stdout.contains(words), "{words}: {}", report.stdout);
    }
    let data = shop.json(&["report", PLAN]);
    assert_eq!((&data["score"], &data["threshold"], &data["grade"]), (&json!(90), &json!(85), &json!("PASS")));
    assert_eq!((report.status, shop.run(&["gate", "plan", PLAN]).status), (0, 1));
}

#[test]
fn a_comment_quiets_a_finding_but_opens_no_gate() {
    let shop = shop();
    edit(&shop, PLAN, "redis.get(", "redis.fetch(");
    edit(&shop, PLAN, "**Based on**", "<!-- kleene: ignore-file[quality] -->\n**Based on**");
    assert_eq!(shop.codes(&[]), [""; 0]);
    assert_eq!(shop.run(&["gate", "plan", PLAN]).status, 1);
}

#[test]
fn any_file_that_is_named_is_scored() {
    let shop = shop();
    shop.write(
        "docs/next.md",
        shop.read(PLAN)
            .replace("Implementation Plan: ", "Our plan: ")
            .replace("**Based on**: `ResearchPack-cache.md`", ""),
    );
    assert_eq!(shop.codes(&[]), [""; 0]);
    assert_eq!(shop.json(&["report", "docs/next.md"])["score"], 85);
    let stopped = shop.run(&["gate", "plan", "docs/next.md"]);
    assert!(stopped.status == 1 && stopped.stdout.contains("No research pack is found"), "{}", stopped.stdout);
    assert_eq!(shop.run(&["gate", "plan", "docs/next.md", "--pack", PACK]).status, 0);
}

#[test]
fn a_hook_blocks_only_the_named_agent_on_the_newest_document() {
    let (shop, state) = (shop(), Workspace::new(&[]));
    let before = |agent: &str| {
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": "Agent", "cwd": shop.path(""), "tool_input": {"subagent_type": agent}});
        // It starts elsewhere, and goes by the event's `cwd`.
        run(&state, &state, &["gate", "research", "--hook"], &event.to_string())
    };
    assert_eq!(before("implementation-planner").0, 0);
    shop.write("new/ResearchPack.md", "# ResearchPack: Thin\n");
    File::options()
        .write(true)
        .open(shop.path("new/ResearchPack.md"))
        .unwrap()
        .set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    let (status, stdout, stderr) = before("kit:implementation-planner");
    assert!(
        status == 2 && stdout.is_empty() && stderr.contains("new/ResearchPack.md") && stderr.contains("CRITICAL"),
        "{stderr}"
    );
    assert_eq!(before("docs-researcher"), (0, String::new(), String::new()));
    shop.write(".kleene.yaml", "quality: {planner_agent: architect}\n");
    assert_eq!((before("implementation-planner").0, before("architect").0), (0, 2));
    assert!(run(&shop, &state, &["gate", "plan", "--hook"], "no json").2.contains("hook event"));
}

const PASSES: [&str; 3] = ["--", env!("CARGO_BIN_EXE_kleene"), "--version"];
const FAILS: [&str; 3] = ["--", env!("CARGO_BIN_EXE_kleene"), "no-such-command"];

#[test]
fn the_third_failure_in_a_row_says_to_stop() {
    let (shop, other, state) = (shop(), shop(), Workspace::new(&[]));
    let before = shop.files();
    let done = |workspace: &Workspace, command: [&str; 3]| {
        run(workspace, &state, &[&["gate", "done"], &command[..]].concat(), "")
    };
    let stops = |workspace: &Workspace| {
        let (status, stdout, _) = done(workspace, FAILS);
        assert_eq!(status, 1);
        stdout.contains("ask a person")
    };
    assert_eq!(
        [stops(&shop), stops(&shop), stops(&other), stops(&shop), stops(&shop)],
        [false, false, false, true, true]
    );
    assert_eq!(done(&shop, PASSES).0, 0);
    assert_eq!(done(&shop, ["--", "./no-such-program", ""]).0, 2);
    assert_eq!([stops(&shop), stops(&shop)], [false, false]);
    assert_eq!(shop.files(), before);

    // Format 1 must open in every later release, and damage costs only the count.
    let store = |text: &str| state.files().iter().for_each(|(name, _)| state.write(name, text));
    store("{");
    assert!(!stops(&shop));
    store(r#"{"version":1,"workspace":"/shop","failures":2}"#);
    assert!(stops(&shop));
}

#[test]
fn as_a_hook_two_failures_send_the_agent_back_and_the_third_halts_it() {
    let (shop, state) = (shop(), Workspace::new(&[]));
    let stop = |event: &str| run(&shop, &state, &[&["gate", "done", "--hook"], &FAILS[..]].concat(), event);
    assert_eq!(stop(r#"{"hook_event_name": "SubagentStop", "agent_type": "docs-researcher"}"#).0, 0);
    for _ in 0..2 {
        let (status, _, stderr) = stop(r#"{"hook_event_name": "Stop"}"#);
        assert!(status == 2 && stderr.contains("no-such-command"), "{stderr}");
    }
    let (status, stdout, _) = stop(r#"{"hook_event_name": "SubagentStop", "agent_type": "code-implementer"}"#);
    assert_eq!((status, &serde_json::from_str::<Value>(&stdout).unwrap()["continue"]), (0, &json!(false)));
}

#[test]
fn a_failure_that_reads_like_a_missing_hook_blocks_by_a_decision() {
    let (shop, state) = (shop(), Workspace::new(&[]));
    let failing = ["gate", "done", "--hook", "--", env!("CARGO_BIN_EXE_kleene"), "no such file"];
    let (status, stdout, _) = run(&shop, &state, &failing, r#"{"hook_event_name": "Stop"}"#);
    assert_eq!((status, &serde_json::from_str::<Value>(&stdout).unwrap()["decision"]), (0, &json!("block")));
}

#[test]
fn after_the_third_failure_a_subagent_and_its_parent_are_told_to_ask_a_person() {
    let (shop, state) = (shop(), Workspace::new(&[]));
    let hook =
        |event: Value| run(&shop, &state, &[&["gate", "done", "--hook"], &FAILS[..]].concat(), &event.to_string());
    let stop = |again: bool| {
        hook(json!({"hook_event_name": "SubagentStop", "agent_type": "code-implementer", "stop_hook_active": again}))
    };
    let after = || hook(json!({"hook_event_name": "PostToolUse", "tool_input": {"subagent_type": "Code Implementer"}}));
    assert_eq!([stop(false).0, stop(true).0, after().0], [2, 2, 0]);
    for (status, _, stderr) in [stop(true), after()] {
        assert!(status == 2 && stderr.contains("Stop and ask a person"), "{stderr}");
    }
    assert_eq!(serde_json::from_str::<Value>(&stop(true).1).unwrap()["continue"], false);
}

#[test]
fn a_mistyped_flag_blocks_no_stop() {
    let (shop, state) = (shop(), Workspace::new(&[]));
    let status = |event: &str| run(&shop, &state, &["gate", "done", "--hook", "--quite", "--", "x"], event).0;
    assert_eq!([status(r#"{"hook_event_name": "SubagentStop"}"#), status("{}")], [1, 2]);
}
