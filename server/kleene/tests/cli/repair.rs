//! `check --fix` on routing, and `intent init`.

use crate::harness::Workspace;

const MAPPING: &str = "intent-mapping.yaml";
const FIX: &[&str] = &["check", "--fix", "--unsafe-fixes"];

fn plugin(skills: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new(&[(".kleene.yaml", "")]);
    for (name, description) in skills {
        workspace.write(
            &format!("skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\nDo it.\n"),
        );
    }
    workspace
}

fn action(workspace: &Workspace, request: &str) -> serde_json::Value {
    workspace.json(&["route", MAPPING, request])["action"].clone()
}

#[test]
fn fixes_that_are_each_harmless_are_not_made_together_unjudged() {
    // Each skill's tie would be mended by a better priority, and with both there would be a tie again.
    let workspace = plugin(&[("make", r#"Use for "new chart tool"."#), ("draw", r#"Use for "create a diagram"."#)]);
    let flags = "intent_flags:\n  has_make: { keywords: [create, new] }\n  has_draw: { keywords: [diagram, chart] }\n";
    let rule =
        |name: &str| format!("  - {{ name: {name}, condition: {{ has_{name}: T }}, action: {name}, priority: 5 }}\n");
    workspace.write(MAPPING, format!("{flags}rules:\n{}{}fallback_action: show_menu\n", rule("make"), rule("draw")));
    let skills = workspace.files().split_off(2);

    let run = workspace.run(FIX);
    assert_eq!((run.status, workspace.codes(&[]).len()), (0, 0), "{}", run.stdout);
    assert_eq!([action(&workspace, "new chart tool"), action(&workspace, "create a diagram")], ["make", "draw"]);
    let fixed = workspace.files();
    workspace.run(FIX);
    assert_eq!((&workspace.files(), &fixed[2..]), (&fixed, &skills[..]));
}

#[test]
fn init_writes_a_mapping_with_no_finding_and_overwrites_nothing() {
    let workspace = plugin(&[
        ("kit-writing-plans", "Use when there is a spec for a task."),
        ("kit-executing-plans", "Use when there is a plan to carry out."),
        ("kit-yes", r#"Use for "write it off: now", "größe ändern" or "plan B"."#),
    ]);
    let run = workspace.run(&["intent", "init"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "Wrote intent-mapping.yaml, with a rule for 3 skills.\n"));
    assert_eq!(workspace.codes(&["--select", "intent,syntax"]), [""; 0], "{}", workspace.read(MAPPING));
    for (request, skill) in [
        ("write a plan", "kit-writing-plans"),
        ("execute the plan", "kit-executing-plans"),
        ("GRÖSSE ÄNDERN", "kit-yes"),
    ] {
        assert_eq!(action(&workspace, request), skill, "{}", workspace.read(MAPPING));
    }
    assert_eq!(workspace.run(&["intent", "init", "--output", "-"]).stdout, workspace.read(MAPPING));

    workspace.write(MAPPING, "# Mine.\n");
    let again = workspace.run(&["intent", "init", "."]);
    assert!(again.status == 2 && again.stderr.contains("exists, and is left as it is"), "{}", again.stderr);
    assert_eq!(workspace.read(MAPPING), "# Mine.\n");
    assert_eq!(workspace.run(&["intent", "init", "--output", "commands/kit/intent-mapping.yaml"]).status, 0);
    assert!(workspace.read("commands/kit/intent-mapping.yaml").contains("# expect: \"größe ändern\" -> kit-yes"));
}

#[test]
fn init_says_why_it_writes_nothing() {
    let workspace = plugin(&[]);
    assert!(workspace.run(&["intent", "init"]).stderr.contains("is no plugin"));
    workspace.write(".claude-plugin/plugin.json", "{\"name\": \"kit\"}");
    assert!(workspace.run(&["intent", "init"]).stderr.contains("there is no skill"));
    workspace.write(".claude-plugin/plugin.json", "{");
    let run = workspace.run(&["intent", "init"]);
    assert!(run.status == 2 && run.stderr.contains("plugin.json cannot be read"), "{}", run.stderr);
    assert!(!workspace.path(MAPPING).exists());
}

#[test]
fn init_routes_and_tests_each_name_and_takes_no_letter_for_a_keyword() {
    let workspace = plugin(&[
        ("run-tests", "Runs unit tests."),
        ("write-tests", "Writes unit tests."),
        ("pdf", "Reads PDF files."),
        ("pdf-forms", "Fills PDF forms."),
        ("how-to", "Explains."),
        ("c", "Writes C code."),
        ("native", r#"Use for "c++"."#),
    ]);
    workspace.run(&["intent", "init"]);
    let mapping = workspace.read(MAPPING);
    assert_eq!(workspace.codes(&["--select", "intent"]), [""; 0], "{mapping}");
    for skill in ["run-tests", "write-tests", "pdf", "pdf-forms", "how-to", "native"] {
        assert!(mapping.contains(&format!("# expect: {:?} -> {skill}\n", skill.replace('-', " "))), "{mapping}");
    }
    for (request, skill) in [("my C code", "c"), ("port it to C++", "native"), ("cancel my order", "show_menu")] {
        assert_eq!(action(&workspace, request), skill, "{mapping}");
    }
}

#[test]
fn init_gives_a_stem_of_two_names_to_neither() {
    let workspace = plugin(&[
        ("find-recipe", r#"Use for "search recipes" or "something with leeks"."#),
        ("scale-recipe", r#"Use for "cut the recipe"."#),
    ]);
    workspace.run(&["intent", "init"]);
    for (request, skill) in
        [("find a recipe", "find-recipe"), ("cut the recipe", "scale-recipe"), ("a pasta recipe", "show_menu")]
    {
        assert_eq!(action(&workspace, request), skill, "{}", workspace.read(MAPPING));
    }
}
