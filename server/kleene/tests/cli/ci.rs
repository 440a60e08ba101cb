//! What a CI service needs: paths from the repository's root, fingerprints, and the example workflow.

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::harness::Workspace;

const SKILL: &str = "skills/a/SKILL.md";
const HEADER: &str = "---\nname: a\ndescription: Does a job.\n---\n";

fn output_in(workspace: &Workspace, folder: &str, format: &str, paths: &[&str]) -> String {
    let mut command = workspace.command(&[&["check", "--format", format], paths].concat());
    String::from_utf8(command.current_dir(workspace.path(folder)).output().unwrap().stdout).unwrap()
}

fn sarif_in(workspace: &Workspace, folder: &str, paths: &[&str]) -> Value {
    serde_json::from_str::<Value>(&output_in(workspace, folder, "sarif", paths)).unwrap()["runs"][0].take()
}

fn artifacts(run: &Value) -> Vec<Value> {
    let results = run["results"].as_array().unwrap().iter();
    results.map(|it| it["locations"][0]["physicalLocation"]["artifactLocation"].clone()).collect()
}

fn from_root(uri: &str) -> Value {
    json!({"uri": uri, "uriBaseId": "SRCROOT"})
}

#[test]
fn paths_start_at_the_repository_wherever_the_command_runs() {
    // A worktree has a file where a clone has a folder.
    for marker in ["repo/.git/HEAD", "repo/.git"] {
        let workspace = Workspace::new(&[(marker, ""), ("repo/my kit/.kleene.yaml", ""), ("elsewhere/.git/HEAD", "")]);
        crate::broken().files().iter().for_each(|(name, bytes)| workspace.write(&format!("repo/my kit/{name}"), bytes));
        let (run, annotations) = (sarif_in(&workspace, "repo", &[]), output_in(&workspace, "repo", "github", &[]));
        assert_eq!(artifacts(&run)[0], from_root(&format!("my%20kit/{}", crate::MAPPING)));
        let root = Url::from_directory_path(workspace.path("repo")).unwrap();
        assert_eq!(run["originalUriBaseIds"]["SRCROOT"]["uri"], root.as_str());
        assert!(annotations.starts_with(&format!("::warning file=my kit/{},", crate::MAPPING)), "{annotations}");

        let absolute = workspace.path("repo/my kit");
        for (folder, path) in
            [("repo/my kit", "."), ("", "repo"), ("elsewhere", "../repo"), ("elsewhere", absolute.to_str().unwrap())]
        {
            assert_eq!(sarif_in(&workspace, folder, &[path]), run, "{path} in {folder}");
            assert_eq!(output_in(&workspace, folder, "github", &[path]), annotations, "{path} in {folder}");
        }
    }
}

#[test]
fn the_root_holds_every_named_path_and_a_file_outside_it_has_a_whole_uri() {
    let skill = format!("{HEADER}[a](gone.md)\n");
    let workspace = Workspace::new(&[("repo/.git/HEAD", ""), ("repo/module/.git", "")]);
    ["repo", "repo/module", "plain"].iter().for_each(|folder| workspace.write(&format!("{folder}/{SKILL}"), &skill));
    let found = |folder, paths: &[&str]| artifacts(&sarif_in(&workspace, folder, paths));
    assert_eq!(found("repo/module", &[]), [from_root(SKILL)]);
    assert_eq!(found("repo", &["module", "skills"]), [from_root(&format!("module/{SKILL}")), from_root(SKILL)]);
    let outside = Url::from_file_path(workspace.path(&format!("repo/{SKILL}"))).unwrap();
    assert_eq!(found("plain", &[".", "../repo/skills"]), [json!({"uri": outside}), from_root(SKILL)]);
}

fn fingerprints(workspace: &Workspace, body: &str) -> Vec<String> {
    workspace.write(SKILL, format!("{HEADER}{body}"));
    let run = sarif_in(workspace, "", &["--select", "skill/broken_link"]);
    let results = run["results"].as_array().unwrap().iter();
    results.map(|it| it["partialFingerprints"]["kleene/v1"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_fingerprint_follows_its_line_and_no_two_are_alike() {
    let workspace = Workspace::new(&[]);
    let (first, second) = ("One [a](gone.md)\n", "Two [a](gone.md) [b](lost.md)\n");
    let before = fingerprints(&workspace, &[first, second, first].concat());
    assert_eq!(before.iter().collect::<std::collections::BTreeSet<_>>().len(), 4);

    workspace.write(".kleene.yaml", "checks: {skill/broken_link: error}\n");
    let moved = ["New [a](gone.md)\n\n", second, first, first].concat().replace('\n', "\r\n");
    let after = fingerprints(&workspace, &moved);
    assert_eq!(after[1..], [1, 2, 0, 3].map(|index| before[index].clone()));
    assert!(!before.contains(&after[0]));
}

#[test]
fn a_fingerprint_stays_the_same_in_every_release() {
    assert_eq!(fingerprints(&Workspace::new(&[]), "[a](gone.md)\n"), ["39b49d70a5a3566e:1"]);
}

#[test]
fn the_log_says_when_github_drops_annotations() {
    let annotate = |links: usize| {
        let body: String = (0..links).map(|number| format!("[a](gone{number}.md)\n")).collect();
        let run = Workspace::new(&[(SKILL, &format!("{HEADER}{body}"))]).run(&["check", "--format", "github"]);
        (run.stdout.lines().count(), run.stderr)
    };
    assert_eq!(annotate(10), (10, String::new()));
    let (lines, remark) = annotate(12);
    assert!(lines == 12 && remark.contains("leaves out 2 of these 12"), "{remark}");
}

#[test]
#[cfg(unix)]
fn the_example_workflow_fails_on_a_new_warning_only() {
    let example = std::fs::read_to_string(crate::repository().join("examples/github-actions.yml")).unwrap();
    let after = |start: &'static str| example.lines().filter_map(move |line| line.trim_start().strip_prefix(start));
    let steps: Vec<&str> = after("run: ").filter(|command| command.starts_with("kleene ")).collect();
    let [annotate, list, write_sarif] = steps[..] else { panic!("the example has other steps: {steps:?}") };

    let workspace = Workspace::new(&[(".git/HEAD", ""), (SKILL, &format!("{HEADER}[a](old.md)\n"))]);
    let temporary = Workspace::new(&[]);
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_kleene")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    // As a runner starts a step.
    let step = |script: &str| {
        let mut shell = std::process::Command::new("bash");
        shell.args(["-e", "-c", script]).current_dir(workspace.path("")).env_remove("CLICOLOR_FORCE");
        let output = shell.env("PATH", &path).env("RUNNER_TEMP", temporary.path("")).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    assert_eq!(step(annotate).0, 1);
    after("#   ").for_each(|command| assert_eq!(step(command).0, 0, "{command}"));
    assert_eq!(step(annotate), (0, String::new()));

    workspace.write(SKILL, format!("{HEADER}[b](new.md)\n[a](old.md)\n"));
    for (command, expected, start) in
        [(annotate, 1, format!("::warning file={SKILL},line=5,")), (list, 0, format!("{SKILL}:5:5: warning["))]
    {
        let (status, text) = step(command);
        assert!(status == expected && text.starts_with(&start) && text.lines().count() == 1, "{command}: {text}");
    }
    assert_eq!(step(write_sarif).0, 0);
    let log: Value = serde_json::from_str(&temporary.read("kleene.sarif")).unwrap();
    assert_eq!(artifacts(&log["runs"][0]), [from_root(SKILL)]);
}
