//! A fault in front matter has the same fix in a skill, an agent and a command.

use crate::Workspace;

const FILES: [&str; 4] =
    [".claude/skills/a/SKILL.md", ".claude/agents/a.md", ".claude/commands/a.md", ".opencode/agent/a.md"];

/// The title of a fix, a file before it and the file after it. `HEAD` stands for an opening line and a name.
const FAULTS: &[(&str, &str, &str)] = &[
    ("Close the front matter", "HEAD\ndescription: x\n\nGo on.\n", "HEAD\ndescription: x\n---\n\nGo on.\n"),
    ("Move the front matter to the top", "\nHEAD\ndescription: x\n---\n", "HEAD\ndescription: x\n---\n"),
    ("Move the front matter to the top", "🚀\nHEAD\ndescription: x\n---\n", "HEAD\ndescription: x\n---\n🚀\n"),
    ("Put the value in quotes", "HEAD\ndescription: Use: now\n---\n", "HEAD\ndescription: \"Use: now\"\n---\n"),
    ("Put the value in quotes", "HEAD\ndescription: `a` b\n---\n", "HEAD\ndescription: \"`a` b\"\n---\n"),
    (
        "Put the value in quotes",
        "HEAD\ndescription: a\n  Use when: c\n---\n",
        "HEAD\ndescription: \"a\n  Use when: c\"\n---\n",
    ),
    ("Put the item in quotes", "HEAD\nskills:\n- a(b: *)\n---\n", "HEAD\nskills:\n- \"a(b: *)\"\n---\n"),
    ("Close it with `\"`", "HEAD\ndescription: \"x\n---\n", "HEAD\ndescription: \"x\"\n---\n"),
    ("Close it with `]`", "HEAD\ntags: [a, b\n---\n", "HEAD\ntags: [a, b]\n---\n"),
    ("Add the comma", "HEAD\ntags: [\"a\" \"b\"]\n---\n", "HEAD\ntags: [\"a\", \"b\"]\n---\n"),
    ("Add the space", "HEAD\ndescription:x\nmodel: y\n---\n", "HEAD\ndescription: x\nmodel: y\n---\n"),
    ("Indent with spaces", "HEAD\nmetadata:\n\tk: v\n---\n", "HEAD\nmetadata:\n  k: v\n---\n"),
    ("Indent the rest of the value", "HEAD\ndescription: \"a\nb c\"\n---\n", "HEAD\ndescription: \"a\n  b c\"\n---\n"),
    ("Remove the second `name`", "HEAD\nname: a\ndescription: x\n---\n", "HEAD\ndescription: x\n---\n"),
];

const SELECTION: [&str; 2] = ["--select", "skill/front_matter,skill/invalid_yaml,component/front_matter"];

#[track_caller]
fn assert_same_fixes(save: fn(String) -> String) {
    let saved = |text: &str| save(text.replace("HEAD", "---\nname: a"));
    for &(title, before, after) in FAULTS {
        let text = saved(before);
        let workspace = Workspace::new(&FILES.map(|file| (file, text.as_str())));
        let findings = workspace.findings(&SELECTION);
        assert_eq!(findings.len(), FILES.len(), "{text:?}: {findings:#?}");
        for finding in &findings {
            assert_eq!(finding["fixes"][0]["title"], title, "{text:?}: {finding}");
            assert_eq!(finding["fixes"], findings[0]["fixes"], "{text:?}");
        }
        workspace.run(&[&["check", "--fix", "--unsafe-fixes"][..], &SELECTION].concat());
        for file in FILES {
            assert_eq!(workspace.read(file), saved(after), "{file}");
        }
    }
}

#[test]
fn each_fault_has_one_fix_in_every_kind_of_file() {
    assert_same_fixes(|text| text);
}

#[test]
fn the_fixes_keep_a_file_as_it_was_saved() {
    assert_same_fixes(|text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
}

#[test]
fn a_list_without_brackets_gets_them_in_a_skill_and_in_an_agent() {
    let file = |list: &str| format!("---\nname: a\npaths: {list}\n---\n");
    let agent = |list: &str| file(list).replace("paths", "tools");
    let list = r#""Read", "Grep""#;
    let workspace = Workspace::new(&[(FILES[0], &file(list)), (FILES[1], &agent(list))]);
    workspace.run(&[&["check", "--fix", "--unsafe-fixes"][..], &SELECTION].concat());
    let mended = format!("[{list}]");
    assert_eq!([workspace.read(FILES[0]), workspace.read(FILES[1])], [file(&mended), agent(&mended)]);
}

#[test]
fn a_tab_is_mended_on_the_last_line_of_unclosed_front_matter() {
    let workspace = Workspace::new(&FILES.map(|file| (file, "---\nname: a\nmetadata:\n\tk: v")));
    workspace.run(&[&["check", "--fix"][..], &SELECTION].concat());
    for file in FILES {
        assert_eq!(workspace.read(file), "---\nname: a\nmetadata:\n  k: v", "{file}");
    }
}
