//! What people type without noticing: a tab for a space, and an accent in another Unicode form.

use crate::{MAPPING, Workspace, broken};

#[test]
fn a_tab_after_a_colon_is_a_space() {
    let (plain, tabbed) = (broken(), broken());
    tabbed.write(MAPPING, plain.read(MAPPING).replace("action: ", "action:\t").replace("name: ", "name:\t"));
    assert_eq!(tabbed.findings(&[]), plain.findings(&[]));
    let skill = Workspace::new(&[("skills/a/SKILL.md", "---\nname:\ta\ndescription:\tDoes a job.\n---\nDo it.\n")]);
    assert_eq!(skill.codes(&[]), [""; 0]);
}

#[test]
fn names_that_differ_only_in_unicode_form_are_said_to() {
    let body = "Read `references/été/a.md` and [this](references/été/a.md).";
    let mapping = "intent_flags:\n  배포: {keywords: [x]}\nfallback: {action: show_menu}\nrules:\n  \
        - {name: r, condition: {\u{1107}\u{1162}\u{1111}\u{1169}: T}, action: show_help}\n";
    let workspace = Workspace::new(&[
        ("skills/cafe\u{301}/SKILL.md", &format!("---\nname: café\ndescription: Does a job.\n---\n{body}\n")),
        ("skills/cafe\u{301}/references/e\u{301}te\u{301}/a.md", "A."),
        ("intent-mapping.yaml", mapping),
        (".claude-plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills/café"]}"#),
        ("opencode.json", r#"{"instructions": ["skills/café/SKILL.md"], "share": "{file:skills/café/SKILL.md}"}"#),
    ]);
    let findings = workspace.findings(&[]);
    for (code, spelling) in [
        ("skill/name_mismatch", r"One has caf\u{e9} and the other cafe\u{301}."),
        ("skill/missing_file", r"e\u{301}te\u{301}"),
        ("skill/broken_link", r"e\u{301}te\u{301}"),
        ("component/manifest", r"cafe\u{301}"),
        ("component/invalid_value", r"cafe\u{301}"),
        ("config/missing_instructions", r"cafe\u{301}"),
        ("intent/undeclared_flag", "Did you mean `배포`?"),
    ] {
        let message = findings.iter().find(|it| it["code"] == code).expect(code)["message"].as_str().unwrap();
        assert!(message.contains("differ in Unicode form") && message.contains(spelling), "{message}");
    }
}
