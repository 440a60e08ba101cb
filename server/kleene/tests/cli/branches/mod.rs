//! `kleene states scan`, against lists that were worked out without it.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Workspace, repository};

const SAMPLES: &str = "server/kleene/tests/cli/branches";

fn states(workspace: &Workspace, args: &[&str]) -> Vec<Value> {
    workspace.json(&[&["states", "scan"], args].concat())["states"].as_array().unwrap().clone()
}

fn one_line(condition: &Value, comment: &str) -> String {
    let text = condition.as_str().unwrap();
    let text = text
        .split_once("/*")
        .map_or(text.to_owned(), |(before, rest)| before.to_owned() + rest.split_once("*/").unwrap().1);
    let lines = text.split(['\r', '\n']).map(|line| line.split(comment).next().unwrap());
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_language_gives_its_list_whatever_the_line_ends() {
    let samples = Workspace::copy_of(&repository().join(SAMPLES));
    for sample in ["sample.js", "sample.ts", "sample.tsx", "sample.py", "sample.go", "sample.rs.txt"] {
        for newline in ["\n", "\r\n", "\r"] {
            let name = sample.trim_end_matches(".txt");
            let workspace = Workspace::new(&[(name, &samples.read(sample).replace('\n', newline))]);
            let line = |state: &Value| {
                let condition = one_line(&state["condition"], if name.ends_with("py") { "# " } else { "// " });
                format!("{}\t{}\t{condition}\n", state["line"], state["function"].as_str().unwrap_or_default())
            };
            let found: String = states(&workspace, &[name]).iter().map(line).collect();
            assert_eq!(found, samples.read(&format!("{sample}.expected")), "{sample} with {newline:?}");
        }
    }
}

#[test]
fn the_arguments_of_rust_macros_are_read() {
    let source = "fn f() {\n    assert!(matches!(a, B if c));\n    println!(\"if {}\", vec![\n        if late { 1 } else { 2 }]);\n}\n";
    let found = states(&Workspace::new(&[("a.rs", source)]), &["."]);
    let found: Vec<_> =
        found.iter().map(|it| (it["line"].as_u64(), it["condition"].as_str(), it["function"].as_str())).collect();
    assert_eq!(found, [(Some(4), Some("late"), Some("f"))]);
}

#[test]
fn a_broken_file_and_an_unknown_language_are_named() {
    let broken = "function a() { if (one) {} }\nconst = = ;\nfunction b() { if (two) {} }\n";
    let deep = format!("x = {}1{}", "(".repeat(200), ")".repeat(200));
    let workspace = Workspace::new(&[("a.js", broken), ("B.java", "class B {}"), ("deep.py", &deep), ("notes.md", "")]);
    let conditions: Vec<Value> = states(&workspace, &["."]).iter().map(|state| state["condition"].clone()).collect();
    assert_eq!(conditions, ["one", "two"]);
    let run = workspace.run(&["states", "scan", "."]);
    for words in
        ["a.js has a syntax error at line 2", "B.java is in an unsupported language (Java)", "nesting 128 deep"]
    {
        assert!(run.stdout.contains(words), "{}", run.stdout);
    }
    assert_eq!(run.status, 1);
    assert!(!run.stdout.contains("notes.md"));
}

#[test]
fn a_long_chain_of_else_if_is_no_deep_nesting() {
    let chain: String = (0..3000).map(|n| format!("if (x == {n}) {{ f(); }} else ")).collect();
    assert_eq!(states(&Workspace::new(&[("a.ts", &(chain + "{}"))]), &["--no-leads", "a.ts"]).len(), 3000);
}

#[test]
#[ignore = "needs git"]
fn leads_come_from_documents_instructions_comments_and_commits() {
    let workspace = Workspace::new(&[
        (
            "src/gate.py",
            "def admit(card):\n    # Agreed with the library board.\n    if card.is_lapsed:\n        return 0\n",
        ),
        ("docs/cards.md", "# Cards\n\nA card that is lapsed opens nothing.\n"),
        ("AGENTS.md", "Do not change gate.py alone.\nNor readmit anyone.\n"),
    ]);
    for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Refuse old cards in admit"], &["gc", "-q"]] {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        assert!(
            Command::new("git").args(identity).args(args).current_dir(workspace.path("")).status().unwrap().success()
        );
    }
    let scan = workspace.json(&["states", "scan", "src"]);
    let leads = scan["states"][0]["leads"].as_array().unwrap();
    let places: Vec<&str> =
        leads.iter().map(|lead| lead["place"].as_str().unwrap().split(' ').next().unwrap()).collect();
    assert_eq!(places, ["docs/cards.md:3", "AGENTS.md:1", "src/gate.py:2", "commit"]);
    assert_eq!(scan["states"][0]["status"], "UNDEFINED");
    assert_eq!(scan["sources_not_searched"][0], "CLAUDE.md (no such file)");
}

#[test]
#[ignore = "needs Python"]
fn python_agrees_with_its_own_parser_on_its_standard_library() {
    let python =
        |args: &[&str]| String::from_utf8(Command::new("python3").args(args).output().unwrap().stdout).unwrap();
    let listing = "import pathlib, sysconfig; print(*sorted(pathlib.Path(sysconfig.get_path('stdlib')).glob('[a-d]*.py')), sep='\\n')";
    let (listing, script) = (python(&["-c", listing]), repository().join(SAMPLES).join("python_ast.py"));
    let files: Vec<&str> = listing.lines().collect();
    let expected: Vec<Value> =
        serde_json::from_str(&python(&[&[script.to_str().unwrap()], &files[..]].concat())).unwrap();
    let found = states(&Workspace::new(&[]), &[&["--no-leads"], &files[..]].concat());
    let set = |all: &[Value]| -> BTreeSet<_> {
        let file = |state: &Value| state["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned();
        all.iter().map(|state| (file(state), state["line"].as_u64(), state["condition"].to_string())).collect()
    };
    assert_eq!(Vec::from_iter(set(&found).symmetric_difference(&set(&expected))), Vec::<&_>::new());
    assert!(found.len() == expected.len() && found.len() > 1000);
}
