//! State maps through the command line.

use serde_json::Value;

use crate::harness::{Workspace, repository};

const MAP: &str = "docs/intent/maps/rentals";
const INIT: &[&str] = &["states", "init", "--domain", "rentals", "src"];

fn finished() -> Workspace {
    Workspace::copy_of(&repository().join("test-workspaces/bike-rental"))
}

fn unmapped() -> Workspace {
    let workspace = finished();
    std::fs::remove_dir_all(workspace.path(MAP)).unwrap();
    workspace
}

/// The file whose name starts with `start`.
fn file(workspace: &Workspace, start: &str) -> String {
    workspace
        .files()
        .into_iter()
        .map(|(name, _)| name)
        .find(|name| name.rsplit('/').next().unwrap().starts_with(start))
        .unwrap()
}

fn change(workspace: &Workspace, start: &str, old: &str, new: &str) {
    let name = file(workspace, start);
    assert!(workspace.read(&name).contains(old), "{name} lacks {old}");
    workspace.write(&name, workspace.read(&name).replacen(old, new, 1));
}

fn failing(workspace: &Workspace) -> Vec<Value> {
    let matrix = workspace.json(&["report", MAP])["matrix"].as_array().unwrap().clone();
    assert_eq!(matrix.len(), 24);
    matrix.into_iter().filter(|item| item["status"] == "FAIL").collect()
}

#[test]
fn the_finished_map_passes_and_the_broken_one_has_each_fault() {
    let workspace = finished();
    assert_eq!(
        (workspace.codes(&[]), failing(&workspace), workspace.run(&["report", MAP]).status),
        (vec![], vec![], 0)
    );
    let broken = Workspace::copy_of(&repository().join("test-workspaces/bike-rental-broken"));
    let mut names: Vec<String> = broken.codes(&[]).iter().map(|code| code.replace("states/", "")).collect();
    names.sort();
    let expected = "broken_link code_terms duplicate_id impossible_transition missing_field missing_source one_way_transition \
        orphan prediction review sources_not_listed stale_reference stale_reference stub unmapped_branch";
    assert_eq!((names.join(" "), broken.run(&["report", MAP]).status), (expected.to_owned(), 1));
}

#[test]
fn each_item_of_the_audit_has_a_fault_that_fails_it() {
    let low_battery = "the rider is told that the bike needs charging and is asked to pick another one";
    let link = "- [S-003 — Low battery](./S-003-low-battery.md)";
    for (item, start, old, new) in [
        ("1.1", "S-003", "unlock.ts:20", "unlock.ts"),
        ("1.2", "S-003", "`bike.batteryPercent < 15`", "the battery is low"),
        ("1.3", "S-003", low_battery, "returns `{ ok: false }`"),
        ("1.4", "unlock.ts", "return 0;", "return rider.suspended ? 0 : 5;"),
        ("2.1", "S-002", "docs/pricing.md", "docs/prices.md"),
        (
            "2.2",
            "S-003",
            "checked AGENTS.md, docs/, code comments and git commit messages; there is no CLAUDE.md or Intent DB",
            "I checked",
        ),
        ("2.3", "S-002", "docs/pricing.md", "obvious from the code"),
        ("3.1", "S-003", "This is inferred from S-007 and docs/docks.md, which", "Operators"),
        ("3.2", "S-003", "70%", "high"),
        ("3.3", "S-003", "PREDICTED", "DEFINED"),
        ("3.4", "S-003", "person: YES", "person: NO"),
        ("4.1", "S-003", "# State: S-003", "# State: S-002"),
        ("4.2", "S-003", low_battery, "it says:\nTODO"),
        ("4.3", "S-003", "S-005-day-pass.md", "S-005-day.md"),
        ("5.1", "S-003", "**Exits to:**", "**Exits to:**\n- S-077 — when it rains"),
        ("5.2", "S-005", link, "- Nothing else"),
        ("5.3", "S-006", link, "- None"),
        ("6.1", "REVIEW", "mapped: 10", "mapped: 11"),
        ("6.2", "REVIEW", "keep the fee and treat it as a cap on the fare", "we don't know"),
        ("6.3", "REVIEW", "Consequence if wrong: real trips between neighbouring docks go unbilled.", ""),
        ("6.4", "REVIEW", "Decision\n", "Decision\nS-001: again.\n\n"),
        ("7.1", ".kleene.yaml", "\n", "\nchecks: { states/orphan: off }\n"),
        ("7.2", "S-003", "Low", "\0"),
        ("7.3", "S-003", "70%", "high"),
    ] {
        let workspace = finished();
        change(&workspace, start, old, new);
        if item == "5.3" {
            change(&workspace, "S-003", "- [S-006 — Annual pass](./S-006-annual-pass.md)", "- Or not");
        }
        let failing = failing(&workspace);
        let failure =
            failing.iter().find(|failure| failure["id"] == item).unwrap_or_else(|| panic!("{item}: {failing:#?}"));
        assert!(failure["cause"].is_string() && failure["proposal"].as_str().unwrap().contains("\n+ - "));
        assert!(failing.len() <= 4, "{item}: {failing:#?}");
    }
}

#[test]
fn safe_fixes_follow_moved_lines_and_complete_transitions() {
    let (workspace, line) =
        (finished(), "- [S-003 — Low battery](./S-003-low-battery.md) — when a member picks a charged bike instead");
    let annual = workspace.read(&file(&workspace, "S-006"));
    change(&workspace, "S-006", annual.lines().find(|line| line.starts_with("- [S-003")).unwrap(), "- None");
    change(&workspace, "returns.py", "\n", "\n\n\n");
    let patch = failing(&workspace).into_iter().find(|item| item["id"] == "5.2").unwrap()["patch"].to_string();
    assert!(patch.contains(&format!("-- None\\n+{line}")), "{patch}");
    assert_eq!(workspace.run(&["check", "--fix", "--fail-on", "warning"]).status, 0);
    assert!(workspace.read(&file(&workspace, "S-006")).contains(&format!("**Enters from:**\n{line}\n\n")));
    assert!(workspace.read(&file(&workspace, "S-007")).contains("`src/returns.py:24`"));
}

#[test]
fn a_second_init_keeps_ids_and_words_and_reports_what_changed() {
    let workspace = unmapped();
    assert_eq!(workspace.json(INIT)["added"].as_array().unwrap().len(), 10);
    let mut codes = workspace.codes(&[]);
    codes.sort();
    codes.dedup();
    assert_eq!(codes, ["states/orphan", "states/review", "states/stub"]);
    change(&workspace, "S-006", "TODO: say what the user meets.", "The rider must top up.");
    change(&workspace, "S-010", "UNDEFINED", "NO USER STATE");
    let before = workspace.files();
    workspace.run(INIT);
    assert_eq!(workspace.files(), before);

    std::fs::remove_file(workspace.path(&file(&workspace, "S-010"))).unwrap();
    change(&workspace, "state-map", "[]", "['\"annual\"']");
    change(
        &workspace,
        "unlock.ts",
        "  if (rider.suspended) {",
        "  if (!bike.id) throw new Error();\n  if (rider.suspended) {",
    );
    change(&workspace, "unlock.ts", "< 15", "< 20");
    let result = workspace.json(INIT);
    let added: Vec<_> =
        result["added"].as_array().unwrap().iter().map(|it| format!("{} {}", it["id"], it["condition"])).collect();
    assert_eq!(added, [r#""S-011" "!bike.id""#, r#""S-012" "bike.batteryPercent < 20""#]);
    assert_eq!(result["gone"].to_string(), r#"["S-007"]"#);
    let debt = workspace.read(&file(&workspace, "S-006"));
    assert!(debt.contains("The rider must top up.") && debt.contains("unlock.ts:19"));
}

#[test]
fn the_review_is_refreshed_around_what_people_wrote() {
    let workspace = unmapped();
    workspace.run(INIT);
    workspace.run(&["states", "review", MAP]);
    for words in ["charge nothing.", "cap the fare.", "keep it free."] {
        change(&workspace, "REVIEW", "assumption: TODO", &format!("assumption: {words}"));
    }
    change(&workspace, "REVIEW", "## Summary", "Read by Friday.\n\n## Summary");
    let name = file(&workspace, "REVIEW");
    workspace.write(&name, workspace.read(&name).replace('\n', "\r\n"));
    change(&workspace, "S-001", "UNDEFINED", "DEFINED");
    change(&workspace, "S-004", "UNDEFINED", "PREDICTED");
    std::fs::remove_file(workspace.path(&file(&workspace, "S-002"))).unwrap();
    workspace.run(&["states", "review", MAP]);

    let review = workspace.read(&name);
    let order = [
        "Read by Friday.",
        "mapped: 9",
        "## 1.",
        "[S-001",
        "charge nothing.",
        "## 2.",
        "keep it free.",
        "## 3.",
        "[S-004",
        "Consequence if wrong: TODO",
        "## No longer",
        "cap the fare.",
    ];
    assert!(order.map(|words| review.find(words).expect(words)).is_sorted(), "{review}");
    assert_eq!(review.matches('\n').count(), review.matches("\r\n").count());
    let findings = workspace.findings(&[&name]);
    assert!(
        findings.len() == 7
            && findings.iter().all(|it| ["6.2", "6.3"].contains(&it["data"]["audit"][0].as_str().unwrap())),
        "{findings:#?}"
    );
    assert_eq!(workspace.json(&["states", "review", MAP])["written"], false);
    assert_eq!(finished().json(&["states", "review", MAP])["written"], false);
}

#[test]
fn a_run_that_is_killed_loses_nothing_and_can_be_repeated() {
    let source: String = (0..150).map(|n| format!("if x == {n}:\n    y = {n}\n")).collect();
    let [whole, cut] = [(); 2].map(|()| {
        let workspace = Workspace::new(&[("src/a.py", &source), (".kleene.yaml", "")]);
        workspace.run(INIT);
        change(&workspace, "S-150", "TODO: say what the user meets.", "The last one.");
        workspace.write("src/a.py", format!("if new:\n    pass\n{source}"));
        workspace
    });
    whole.run(INIT);
    let (before, after, first) = (cut.files(), whole.files(), cut.path(&file(&cut, "S-001")));
    let mut child = cut.command(INIT).stdout(std::process::Stdio::null()).spawn().unwrap();
    while !std::fs::read_to_string(&first).unwrap().contains("a.py:3") && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    let own = || cut.files().into_iter().filter(|(name, _)| !name.contains("/.kleene-")).collect::<Vec<_>>();
    assert!(own().iter().all(|file| before.contains(file) || after.contains(file)) && own().len() >= before.len());
    cut.run(INIT);
    assert_eq!(own(), after);
}

#[test]
fn a_map_that_is_only_partly_known_is_not_written_to() {
    for (start, old, new, words) in
        [("state-map", "version: 1", "version: 2", "version: 1"), ("S-002", "State", "\0", "S-002")]
    {
        let workspace = unmapped();
        workspace.run(INIT);
        change(&workspace, start, old, new);
        let (before, run) = (workspace.files(), workspace.run(INIT));
        assert!(run.status == 2 && run.stderr.contains(words) && workspace.files() == before, "{}", run.stderr);
    }
    assert_eq!(unmapped().run(&["states", "init", "--domain", "../up", "src"]).status, 2);
}

#[test]
fn the_graph_tells_the_statuses_apart() {
    let graph = finished().run(&["graph", MAP]).stdout;
    for node in [
        "n1[\"S-002 Rider in debt (DEFINED)\"]",
        "n2([\"S-003 Low battery (PREDICTED)\"]):::weak",
        "n7{{\"S-008",
        "n1 -->|\"when the rider tops up",
    ] {
        assert!(graph.contains(node), "{graph}");
    }
}

#[test]
fn relabelling_untouched_stubs_does_not_pass_the_audit() {
    let workspace = unmapped();
    workspace.run(INIT);
    (1..=10).for_each(|id| change(&workspace, &format!("S-{id:03}"), "UNDEFINED", "NO USER STATE"));
    change(&workspace, "S-001", "NO USER STATE", "NO USER STATE — only the nightly import gets here");
    workspace.run(&["states", "review", MAP]);
    assert_eq!(workspace.codes(&[]), ["states/stub"; 9]);
    let stubs = &failing(&workspace)[0];
    assert_eq!(format!("{} {}/{}", stubs["id"], stubs["passed"], stubs["total"]), r#""4.2" 1/10"#);
    assert_eq!(workspace.run(&["report", MAP]).status, 1);
}

#[test]
fn prose_is_met_unsure_or_unmet_and_only_the_last_fails_the_audit() {
    let (basis, intent) = ("This is inferred from S-007 and docs/docks.md, which spare", "A rider pays off");
    let behaviour = "the rider is told that the bike needs charging and is asked to pick another one";
    for (start, old, new, expected, item) in [
        ("S-003", basis, "The state for a full dock is there to spare", "", ""),
        ("S-002", "docs/pricing.md (line 13)", "line 13 of `docs/pricing.md`", "", ""),
        ("S-002", "(line 13)", "(line 300)", "error states/missing_source", "2.1"),
        ("S-002", "docs/pricing.md (line 13)", "common sense", "warning states/missing_source", "2.1"),
        ("S-002", "docs/pricing.md (line 13)", "agreed with Dana", "info states/missing_source", ""),
        ("S-002", intent, "The person probably intended that a rider pays off", "error states/prediction", "3.3"),
        ("S-002", intent, "It seems that a rider pays off", "info states/prediction", ""),
        (
            "S-003",
            behaviour,
            "the function returns the string constant and exits early",
            "info states/code_terms",
            "1.3",
        ),
    ] {
        let workspace = finished();
        change(&workspace, start, old, new);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let found: Vec<String> = workspace
            .findings(&[])
            .iter()
            .map(|it| format!("{} {}", text(&it["severity"]), text(&it["code"])))
            .collect();
        let failed = failing(&workspace).first().map(|item| text(&item["id"])).unwrap_or_default();
        assert_eq!((found.concat().as_str(), failed.as_str()), (expected, item), "{new}");
        let page = workspace.run(&["report", MAP]).stdout;
        assert_eq!(page.contains(", 1 unsure)"), !expected.is_empty() && item.is_empty(), "{page}");
    }
}

#[test]
fn a_scan_suggests_the_files_that_branch_on_the_given_names() {
    let workspace = Workspace::new(&[
        ("src/tier.js", "export function tierFor(member) {\n  return member ? 'FULL' : 'GUEST';\n}\n"),
        ("src/cart.js", "import { tierFor } from './tier';\nconst tier = tierFor(m);\nif (tier === 'GUEST') ask();\n"),
        ("src/log.js", "import { tierFor } from './tier';\nif (debug) log(tierFor(m));\n"),
    ]);
    assert_eq!(
        workspace.json(&["states", "scan", "src/tier.js"])["suggested_files"].to_string(),
        r#"[{"file":"src/cart.js","imports":["src/tier.js"],"names":["tierFor"],"lines":[3]}]"#
    );
    let run = workspace.run(&["states", "scan", "--no-leads", "src/tier.js"]);
    assert!(run.status == 0 && run.stdout.contains("src/cart.js has 1 branch on `tierFor` of src/tier.js, at line 3"));
    assert_eq!(workspace.json(&["states", "scan", "src"])["suggested_files"].to_string(), "[]");
}
