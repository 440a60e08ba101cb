use crate::testing::Fixture;

#[test]
fn each_limit_gives_one_finding_that_names_it() {
    let rules = format!("intent_flags: {{}}\nrules: [{}]", "a,".repeat(20_001));
    let flags = format!("rules: []\nintent_flags:\n{}", (0..5001).map(|n| format!("  f{n}:\n")).collect::<String>());
    for (text, limit) in
        [("#".repeat((8 << 20) + 1), "8 MiB"), ("- ".repeat(200), "128"), (rules, "20000 rules"), (flags, "5000 flags")]
    {
        let found = Fixture::new(&text).diagnostics("intent-mapping.yaml");
        assert_eq!(
            found.iter().map(|found| (found.code(), found.message().contains(limit))).collect::<Vec<_>>(),
            [("syntax/limit", true)]
        );
    }
}

#[test]
fn a_broken_member_of_a_design_set_gives_one_finding() {
    let design = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-workspaces/library-design/design");
    let members = [
        "architecture/architecture.yaml",
        "epics/E1/features.yaml",
        "epics/E1/tech.yaml",
        "epics/E1/scenarios.yaml",
        "epics/E1/plan.yaml",
    ];
    for broken in members {
        let file = |member: &str| {
            let text = std::fs::read_to_string(design.join(member)).unwrap();
            format!("//- design/{member}\n{}", if member == broken { text.replace("DRAFT", "[DRAFT") } else { text })
        };
        let found = crate::testing::Fixture::new(&members.map(file).concat()).all_diagnostics();
        assert_eq!(found.iter().map(|found| found.code()).collect::<Vec<_>>(), ["syntax/yaml"], "{broken}");
    }
}

#[test]
fn broken_yaml_of_another_tool_is_left_alone() {
    let files = "//- features.yaml\nfeatures: [{ id: dark-mode, name: Dark mode }]\n//- plan.yaml\nsteps: [a: b: c\n";
    assert_eq!(crate::testing::Fixture::new(files).all_diagnostics().len(), 0);
}
