//! Past a limit, a file gets one finding that names it, and the other files are still checked.

use serde_json::Value;

use crate::harness::Workspace;

const SKILL: &str = "skills/a/SKILL.md";
const MANIFEST: &str = ".claude-plugin/plugin.json";

/// On Linux, within 1 GiB of address space.
fn capped_findings(workspace: &Workspace) -> Vec<Value> {
    if !cfg!(target_os = "linux") {
        return workspace.findings(&[]);
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 1048576 && exec \"$0\" check --format json", env!("CARGO_BIN_EXE_kleene")]);
    let output = shell.env("RAYON_NUM_THREADS", "2").current_dir(workspace.path("")).output().unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&output.stdout).unwrap()["findings"].take()).unwrap()
}

#[test]
fn each_limit_in_each_format() {
    let huge = " ".repeat((8 << 20) + 1);
    let header = |fields: &str| format!("---\nname: a\ndescription: Does a job.\n{fields}\n---\n");
    let bomb: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .fold("a0: &a0 [x]\n".to_owned(), |all, line| all + &line);
    let stairs: String = (0..130).map(|depth| format!("{}- a\n", "  ".repeat(depth))).collect();
    for (name, text, limit) in [
        ("intent-mapping.yaml", huge.clone(), "8 MiB"),
        (SKILL, huge.clone(), "8 MiB"),
        (MANIFEST, huge.clone(), "8 MiB"),
        ("a.py", huge.clone(), "8 MiB"),
        ("intent-mapping.yaml", "[".repeat(1 << 20), "128"),
        (SKILL, header(&format!("metadata: {}", "{a: ".repeat(1 << 18))), "128"),
        (SKILL, header("") + &">".repeat(1 << 20), "128"),
        (SKILL, header("") + &stairs, "128"),
        (MANIFEST, "[".repeat(1 << 20), "128"),
        (".opencode/tool/a.ts", "(".repeat(1 << 20), "128"),
        ("a.py", "(".repeat(1 << 20), "128"),
        ("intent-mapping.yaml", bomb.clone(), "aliases"),
        (SKILL, header(&bomb), "aliases"),
    ] {
        let state = "# State: S-001\n## What the code does\nWhen `x`.\nFile: `a.py:1`\n";
        let workspace = Workspace::new(&[("map/S-001-a.md", state), ("a.py", "if x: y\n"), (name, &text)]);
        let findings = capped_findings(&workspace);
        let own: Vec<&Value> =
            findings.iter().filter(|it| it["path"] == name || it["code"] == "syntax/limit").collect();
        assert!(
            own.len() == 1 && own[0]["code"] == "syntax/limit" && own[0]["message"].as_str().unwrap().contains(limit),
            "{name}: {own:#?}"
        );
        assert!(findings.iter().any(|it| it["code"] == "states/stub"));
    }
}

/// Parsed whole, this source passes the limit of steps.
#[test]
fn dense_source_code_is_checked_to_its_end_unless_it_is_one_statement() {
    let state = "# State: S-001\n## What the code does\nWhen `x`.\nFile: `a.js:1`\n";
    let dense = "a;".repeat(750_000) + "\nif (last) b();\n";
    let messages = |source: &str, code: &str| {
        let findings = capped_findings(&Workspace::new(&[("map/S-001-a.md", state), ("a.js", source)]));
        findings.iter().filter(|it| it["code"] == code).map(|it| it["message"].to_string()).collect::<String>()
    };
    assert!(messages(&dense, "states/unmapped_branch").contains("`last`"));
    assert!(messages(&format!("function f() {{{dense}}}"), "syntax/limit").contains("8 million steps"));
}

#[test]
fn just_below_the_limit_of_nesting_a_file_is_checked() {
    let body = format!("{} [a](gone.md)\n\n```\n{}\n```\n", ">".repeat(128), "> ".repeat(300));
    let json = format!("{{\"a\": {}{}, \"b\": \"{}\"}}", "[".repeat(120), "]".repeat(120), "[".repeat(300));
    let workspace =
        Workspace::new(&[(SKILL, &format!("---\nname: a\ndescription: Does a job.\n---\n{body}")), (MANIFEST, &json)]);
    assert_eq!(workspace.codes(&[]), ["component/manifest", "skill/broken_link"]);
}

#[test]
fn json_is_followed_to_the_limit_and_is_not_called_invalid_past_it() {
    let nested = |depth: usize| format!("{}1{}", r#"{"name": "kit", "a": "#.repeat(depth), "}".repeat(depth));
    assert_eq!(Workspace::new(&[(MANIFEST, &nested(128))]).codes(&[]), [""; 0]);
    assert_eq!(Workspace::new(&[(MANIFEST, &nested(129))]).codes(&[]), ["syntax/limit"]);
    let comment = format!("// {}\n{{}}", "(".repeat(200));
    assert_eq!(Workspace::new(&[("opencode.jsonc", &comment)]).codes(&[]), [""; 0]);
}

#[test]
fn unused_suppressions_have_a_total_too() {
    let text =
        format!("---\nname: a\ndescription: Does a job.\n---\n{}", "<!-- kleene: ignore[skill/bom] -->".repeat(10_050));
    let findings = Workspace::new(&[(SKILL, &text)]).findings(&[]);
    assert_eq!((findings.len(), &findings[10_000]["data"]["total"]), (10_001, &Value::from(10_050)));
}
