//! Faults seeded one at a time into the clean set of `test-workspaces/`.

use kleene_lint::fix::Safety;
use kleene_lint::{Diagnostic, Severity};
use kleene_project::settings::Config;

use crate::model::members::Artifact;
use crate::model::members::Artifact::*;
use crate::testing::{Fixture, check_all, fully_fixed, hover_text};

fn clean(artifact: Artifact) -> String {
    let folder = if artifact == Architecture { "architecture" } else { "epics/E1" };
    let path = format!(
        "{}/../../../test-workspaces/library-design/design/{folder}/{}",
        env!("CARGO_MANIFEST_DIR"),
        artifact.file_name()
    );
    std::fs::read_to_string(path).unwrap().replace('\r', "")
}

/// In one file, the first `old` becomes `new`. `a…b` stands for all from `a` up to `b`, or to the end if `b` is empty.
type Edit = (Artifact, &'static str, &'static str);

fn edited(edits: &[Edit]) -> String {
    let file = |artifact: Artifact| {
        let text = edits.iter().filter(|edit| edit.0 == artifact).fold(clean(artifact), |mut text, (_, old, new)| {
            let (from, to) = old.split_once('…').map_or((*old, None), |(from, to)| (from, Some(to)));
            let start = text.find(from).unwrap_or_else(|| panic!("no {from:?}"));
            let end = to.map_or(start + from.len(), |to| {
                if to.is_empty() { text.len() } else { start + text[start..].find(to).unwrap() }
            });
            text.replace_range(start..end, new);
            text
        });
        format!("//- {}\n{text}", artifact.file_name())
    };
    Artifact::ALL.map(file).concat()
}

/// Each finding as `name severity token`.
fn summary(files: &str) -> Vec<String> {
    let line = |found: &Diagnostic| {
        format!("{} {} {}", found.check().name(), found.severity().name(), &found.place.text[found.place.span])
    };
    Fixture::new(files).all_diagnostics().iter().map(line).collect()
}

/// Each fault gives an error of the check on the token, and no other error than those of `beside`.
#[track_caller]
fn check_faults(name: &str, beside: &[&str], faults: &[(Edit, &str)]) {
    for (edit, token) in faults {
        let found = summary(&edited(&[*edit]));
        assert!(found.contains(&format!("{name} error {token}")), "{edit:?} gives {found:#?}");
        let is_expected = |line: &&String| [&[name], beside].concat().contains(&line.split(' ').next().unwrap());
        assert_eq!(found.iter().find(|line| !is_expected(line)), None, "{edit:?}");
    }
}

#[test]
fn the_clean_set_is_silent_in_both_profiles() {
    check_all(&edited(&[]));
    check_all(&(edited(&[]) + "//- .kleene.yaml\nprofile: strict\n"));
}

#[test]
fn v1() {
    let faults = [
        ((Features, "by title or author", "in a redis cache"), "redis"),
        ((Features, "to one reader", "by a service in Go to one reader"), "Go"),
        ((Features, "[Search,", "[Blue-green deployment,"), "Blue-green deployment"),
        ((Features, "Matching books are", "With shelfmark 2.1, books are"), "shelfmark"),
    ];
    check_faults("V1", &[], &faults);
    let with_settings = |settings: &str| {
        summary(&format!(
            "{}//- .kleene.yaml\ndesign: {settings}\n",
            edited(&[(Features, "by title", "in Kafka or Quuxify by title")])
        ))
    };
    assert_eq!(with_settings("{ technologies: [quuxify], allowed_names: [kafka] }"), ["V1 error Quuxify"]);
}

#[test]
fn a_library_named_by_an_ordinary_word_needs_a_sign_that_it_is_meant() {
    let libraries = (Tech, "libraries:…components:", "libraries: [requests 2.32, next 15, click 8, real-time 1]\n");
    let with = |text| summary(&edited(&[libraries, (Features, "Readers find a book by title or author.", text)]));
    assert_eq!(with("A reader requests a book with one click, and taps Next. Requests come next."), [""; 0]);
    assert_eq!(with("Covers are fetched using requests."), ["V1 warning requests"]);
    assert_eq!(with("The pages are built on Next."), ["V1 warning Next"]);
    assert_eq!(with("Copies show in real-time."), ["V1 warning real-time"]);
}

#[test]
fn v2() {
    let faults = [
        ((Architecture, "PostgreSQL 17", "a relational database"), "a relational database"),
        ((Architecture, "Postmark", "TBD"), "TBD"),
        ((Architecture, " Open Library", ""), "provider"),
        ((Architecture, "    technology: Rust 1.95\n", ""), "component"),
    ];
    check_faults("V2", &[], &faults);
    check_all(&edited(&[(
        Architecture,
        "stack:…platforms:",
        "stack: { service: { language: Rust }, storage: Cloud SQL }\n",
    )]));
}

#[test]
fn v3() {
    let faults = [
        ((Tech, "project_structure:…libraries:", "project_structure: {}\n"), "project_structure"),
        ((Tech, "path: src/main.rs", "path: ''"), "path"),
        ((Tech, "- path: src/\n      purpose", "- purpose"), "purpose"),
        ((Tech, "[src/desk.rs]", "[]"), "components"),
    ];
    check_faults("V3", &[], &faults);
}

#[test]
fn files_to_create_or_modify_stand_for_the_components_files() {
    for structure in ["project_structure: { create: [{ path: a.rs }] }\n", "project_structure: { modify: [a.rs] }\n"] {
        let files = edited(&[(Tech, "project_structure:…libraries:", structure), (Tech, "[src/desk.rs]", "[]")]);
        check_all(&files);
        assert!(summary(&(files + "//- .kleene.yaml\nprofile: strict\n")).contains(&"V3 error components".into()));
    }
}

#[test]
fn v4() {
    let faults = [
        ((Tech, "    version: \"0.8\"\n", ""), "axum"),
        ((Tech, "\"2.1\"", "\" \""), "shelfmark"),
        ((Tech, "libraries:…components:", "libraries: []\n"), "libraries"),
        ((Tech, "libraries:…components:", ""), "slug"),
        ((Tech, "libraries:…components:", "libraries: { web: { dependencies: { vue: } } }\n"), "vue"),
    ];
    check_faults("V4", &[], &faults);
    assert_eq!(
        summary(&edited(&[(
            Tech,
            "libraries:…components:",
            "libraries_and_dependencies: { external: [], note: Only prose. }\n"
        )])),
        ["V4 warning external"]
    );
}

#[test]
fn v5() {
    let faults = [
        ((Scenarios, "feature_ref: F2", "feature_ref: F9"), "F9"),
        ((Scenarios, "feature_ref: F2", "feature_ref:"), "feature_ref"),
        ((Scenarios, "        feature_ref: F1\n", ""), "SC-FIND-001"),
    ];
    check_faults("V5", &[], &faults);
}

#[test]
fn v6() {
    let faults = [
        ((Scenarios, "  - feature_ref: F3…\ncoverage", ""), "F3"),
        ((Scenarios, "feature_gates:…coverage", ""), "F1"),
        ((Features, "  - id: F3", "  - { id: F4, blast_radius: }\n  - id: F3"), "F4"),
    ];
    check_faults("V6", &[], &faults);
}

#[test]
fn v7() {
    let description = "Two readers ask for the last copy and only one gets it.";
    let faults = [
        ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001 last copy]"), "SC-LOAN-001 last copy"),
        ((Plan, "[SC-LOAN-001]", "[Two readers ask for the last copy and only one gets it.]"), description),
        ((Plan, "[SC-LOAN-001]", "[{ id: SC-LOAN-001, title: Race }]"), "{ id: SC-LOAN-001, title: Race }"),
    ];
    check_faults("V7", &[], &faults);
}

#[test]
fn a_gate_of_bare_ids_is_read_whatever_holds_them() {
    for gate in ["scenario_gate: { scenarios: [SC-LOAN-002] }\n", "scenario_gate: SC-LOAN-002\n"] {
        check_all(&edited(&[(Plan, "scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", gate)]));
    }
}

#[test]
fn v8() {
    let faults = [
        ((Features, "scope:", "stack: [{ technology: Zorblatt }]\nscope:"), "stack"),
        (
            (Architecture, "Sends reminders.", "One reminder goes out two days before the due date."),
            "One reminder goes out two days before the due date",
        ),
        ((Tech, "feature_mapping:", "pass_criteria: [It lends]\nfeature_mapping:"), "pass_criteria"),
        ((Scenarios, "A search with", "A search in src/find.rs with"), "src/find.rs"),
        ((Scenarios, "A search with", "A call of find_books(q) with"), "find_books"),
        (
            (Plan, "An empty service that runs.", "Soon two readers ask for the last copy, and only one gets it"),
            "two readers ask for the last copy, and only one gets it",
        ),
    ];
    check_faults("V8", &[], &faults);
    let likely =
        [(Tech, "Lends and", "Wins market share and"), (Scenarios, "A search with", "We chose that a search with")];
    assert_eq!(summary(&edited(&likely)), ["V8 warning We chose", "V8 warning market share"]);
}

/// The findings when a scenario and the plan's goal have these texts.
fn with_texts(scenario: &'static str, plan: &'static str) -> Vec<String> {
    summary(&edited(&[
        (Scenarios, "A search with no match offers to clear the filters.", scenario),
        (Plan, "An empty service that runs.", plan),
    ]))
}

#[test]
fn a_literal_that_a_scenario_quotes_may_be_repeated() {
    let scenarios = [
        "The reader's page says 'we couldn't find any book that matches all of the filters you have set' in red.",
        "It says “we couldn't find any book that matches all of the filters you have set”.",
    ];
    for scenario in scenarios {
        for plan in [
            "It says \"we couldn't find any book that matches all of the filters you have set\" at last.",
            "Print that we couldn't find any book that matches all of the filters you have set.",
        ] {
            assert_eq!(with_texts(scenario, plan), [""; 0]);
        }
    }
    // Neither quotation marks around a copy nor a quotation inside it excuse it.
    let copy = "A reader's search for 'zzz' offers to clear the readers' filters";
    let quoted = "See \"A reader's search for 'zzz' offers to clear the readers' filters\"";
    assert_eq!(with_texts(copy, quoted), [format!("V8 error {copy}")]);
}

#[test]
fn a_copy_that_may_have_another_source_is_a_warning() {
    let title = "A reader can clear the filters";
    assert_eq!(with_texts(title, title), [format!("V8 error {title}")]);
    assert_eq!(with_texts(title, "A reader can clear the filters and sort"), [format!("V8 warning {title}")]);
    let behavior = "Matching books are listed with the number of free copies";
    assert_eq!(with_texts(behavior, behavior), [format!("V8 warning {behavior}")]);
}

#[test]
fn v9() {
    let faults = [
        ((Plan, "total_scenarios: 4", "total_scenarios: 5"), "5"),
        ((Plan, "cumulative_scenarios: 3", "cumulative_scenarios: 1"), "1"),
        ((Plan, "      count: 2", "      count: 7"), "7"),
        ((Plan, "scenario_count: 2", "scenario_count: two"), "two"),
    ];
    check_faults("V9", &[], &faults);
}

#[test]
fn v10() {
    let faults = [
        (
            (Plan, "A loan that is nearly due sends one message.", "Finish the code; all 12 tests pass"),
            "Finish the code; all 12 tests pass",
        ),
        ((Plan, "observable: true", "observable: false"), "false"),
        ((Plan, "      observable: true\n", ""), "exit_gate"),
        ((Plan, "    exit_gate:\n      description: Any…    scenario_gate", ""), "F1"),
        ((Plan, "  exit_gate: The health page answers.\n", ""), "prerequisites"),
    ];
    check_faults("V10", &[], &faults);
    let with = |gate| summary(&edited(&[(Plan, "A loan that is nearly due sends one message.", gate)]));
    assert_eq!(with("Make sure that all tests pass"), ["V10 error Make sure that all tests pass"]);
    assert_eq!(with("Build the reminder"), ["V10 warning Build the reminder"]);
    assert_eq!(with("Add button opens the form"), [""; 0]);
}

#[test]
fn v11() {
    let faults = [
        ((Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]"), "SC-FIND-002"),
        ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001, SC-FIND-001]"), "SC-FIND-001"),
        ((Plan, "[SC-LOAN-001]", "[SC-LOAN-001, SC-LOAN-001]"), "SC-LOAN-001"),
        ((Plan, "    scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", ""), "SC-LOAN-002"),
    ];
    check_faults("V11", &["V9"], &faults);
}

#[test]
fn v12() {
    let faults = [
        ((Plan, "  - sequence: 2…", ""), "execution_order"),
        ((Plan, "execution_order:…", "execution_order: []\n"), "execution_order"),
        (
            (Plan, "execution_order:…", "task_dag: [{ id: T1, tasks: [{ id: T2, exit_gate: A book is lent }] }]\n"),
            "task_dag",
        ),
    ];
    check_faults("V12", &["V9", "V11"], &faults);
}

#[test]
fn v13() {
    let faults = [
        ((Architecture, "Rust 1.95", "Rust with LangChain"), "LangChain"),
        ((Architecture, "Open Library", "Claude"), "Claude"),
        ((Architecture, "category: messaging", "category: agentic"), "agentic"),
        (
            (Architecture, "agentic: null", "agentic: { perception: [a], cognition: [b], action: [c], memory: {} }"),
            "memory",
        ),
    ];
    check_faults("V13", &[], &faults);
    check_all(&edited(&[
        faults[0].0,
        (
            Architecture,
            "agentic: null",
            "agentic: { perception: [a], cognition: [b], action: [c], memory: { stm: d } }",
        ),
    ]));
}

#[test]
fn v14() {
    let faults = [
        ((Features, "    blast_radius: null\n", ""), "F1"),
        ((Features, "    blast_radius:\n…    behaviors", ""), "F2"),
        ((Features, "blast_radius: null", "blast-radius: null"), "blast-radius"),
    ];
    check_faults("V14", &[], &faults);
}

#[test]
fn the_checks_beyond_the_fourteen() {
    let repeats =
        [((Plan, "- sequence: 3", "- sequence: 2"), "2"), ((Features, "scope:", "  - id: INV1\nscope:"), "INV1")];
    check_faults("duplicate_id", &[], &repeats);
    check_faults(
        "unknown_scenario",
        &["V11"],
        &[((Plan, "[SC-LOAN-001]", "[SC-LAON-001]"), "SC-LAON-001"), ((Scenarios, "[SC-LOAN-002]", "[S9]"), "S9")],
    );
    let dangling = [
        ((Scenarios, "F2-B1", "F2-B7"), "F2-B7"),
        ((Features, "[F1]", "[F7]"), "F7"),
        ((Tech, "feature_ref: F2", "feature_ref: F8"), "F8"),
    ];
    check_faults("unresolved_reference", &[], &dangling);
    check_faults(
        "dependency_cycle",
        &["dependency_order"],
        &[((Features, "[F1]", "[F3]"), "F2"), ((Features, "[F1]", "[F2]"), "F2")],
    );
    assert_eq!(
        summary(&edited(&[(Features, "[F1]", "[F3]"), (Features, "[F2]", "[F1]")])),
        ["dependency_order error F2"]
    );
    check_faults(
        "wrong_total",
        &[],
        &[((Scenarios, "total_count: 2", "total_count: 3"), "3"), ((Scenarios, "hybrid: 1", "hybrid: 0"), "0")],
    );
}

const DIALECTS: &[Edit] = &[
    (Scenarios, "groups:…      - id: SC-FIND-001", "new_scenarios:\n"),
    (Scenarios, "  - id: GRP-LOAN…      - id: SC-LOAN-001", "baseline_scenarios:\n"),
    (Scenarios, "        feature_ref: F2\n", ""),
    (
        Scenarios,
        "feature_gates:…coverage",
        "feature_gates:\n  F1: [SC-FIND-001, SC-FIND-002]\n  F2: { baseline: [SC-LOAN-001], new: [], total: 1 }\n  F3: { required_scenarios: [SC-LOAN-002] }\n",
    ),
    (
        Tech,
        "project_structure:…feature_mapping",
        "project_structure: { packages: [{ name: web, root_files: [a.rs] }], create: [{ path: b.rs }] }\nlibraries: { web: { dependencies: { vue: ^3 }, devDependencies: [vite@7] } }\ncomponents: { desk: { files: [b.rs] } }\n",
    ),
    (Plan, "  goal…\nexecution_order", "  - { id: P1, tasks: [{ id: P2, exit_gate: It starts }] }\n"),
    (Plan, "sequence: 1\n    feature_ref", "order: 1\n    feature_id"),
    (Plan, "    exit_gate:\n      description: Any…    scenario_gate", "    exit_gate: Books can be found.\n"),
    (Plan, "scenario_ids", "ids"),
    (Plan, "  total_scenarios: 4", "  scenario_coverage: { total_scenarios: 4 }"),
];

#[test]
fn default_reads_every_dialect_and_strict_wants_the_template() {
    check_all(&edited(DIALECTS));
    let mut failed: Vec<String> = summary(&(edited(DIALECTS) + "//- .kleene.yaml\nprofile: strict\n"))
        .iter()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect();
    failed.sort();
    failed.dedup();
    assert_eq!(failed, ["V10", "V3", "V4", "V5", "V6", "V7", "V9"]);
}

#[test]
fn other_sound_ways_to_write_a_set_are_silent() {
    let ways: &[&[Edit]] = &[
        &[(Architecture, "Rust 1.95", "Custom"), (Features, "by title", "in a Custom list by title")],
        &[(Architecture, "Open Library", "internal")],
        &[(Scenarios, "automated: 3", "automated: 75%")],
        &[(Plan, "feature_ref: F1", "feature_ref: F1\n    depends_on: [P0]")],
        &[(
            Plan,
            "scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary",
            "tasks: [{ scenario_gate: [SC-LOAN-002] }]\n",
        )],
    ];
    ways.iter().for_each(|edits| check_all(&edited(edits)));
}

#[test]
fn faults_are_found_in_other_shapes_too() {
    let faults = [
        ((Tech, "feature_mapping:…", "feature_mapping: { F8: [a.rs] }\n"), "unresolved_reference error F8"),
        ((Tech, "name: axum\n    version: \"0.8\"", "package: axum"), "V4 error package"),
        ((Tech, "0.8", "{version}"), "V4 warning axum"),
        ((Architecture, "PostgreSQL 17", "Probably MySQL"), "V2 warning Probably MySQL"),
        ((Plan, "A loan that is nearly due sends one message.", "'{outcome}'"), "V10 error exit_gate"),
    ];
    for (edit, finding) in faults {
        assert_eq!(summary(&edited(&[edit])), [finding]);
    }
}

#[test]
fn a_reference_to_two_features_is_not_cut_to_one() {
    let both = [(Scenarios, "feature_ref: F2", "feature_ref: F2, F3")];
    assert_eq!(summary(&edited(&both)), ["V5 error F2, F3"]);
    assert_eq!(fixed(&both), edited(&both));
}

#[test]
fn a_task_dag_is_judged_on_the_feature_gates() {
    let dag = (
        Plan,
        "execution_order:…",
        "task_dag:\n  - { id: T1, tasks: [{ id: T2, exit_gate: A book is found }] }\n  - { id: T3, depends_on: [T2], tasks: [{ id: T4, exit_gate: A book is lent }] }\n",
    );
    check_all(&edited(&[dag]));
    let ungated = (Scenarios, "[SC-FIND-001, SC-FIND-002]\n    total_count: 2", "[SC-FIND-001]\n    total_count: 1");
    assert_eq!(summary(&edited(&[dag, ungated])), ["V11 error SC-FIND-002"]);
    assert_eq!(fixed(&[dag, ungated]), edited(&[dag]));
}

#[test]
fn a_missing_empty_or_broken_member_gives_one_finding() {
    for artifact in Artifact::ALL {
        let with = |text: &str| summary(&edited(&[]).replace(&clean(artifact), text));
        let without = summary(&edited(&[]).replace(&format!("//- {}", artifact.file_name()), "//- other.txt"));
        assert_eq!(without, ["missing_artifact warning status"]);
        assert_eq!(with("# To do.\n"), ["missing_artifact warning "]);
        // `syntax/yaml` has the one finding, which the tests of all families together look for.
        assert_eq!(with(&clean(artifact).replace("DRAFT", "[DRAFT")), [""; 0]);
        assert_eq!(with("- a list\n"), ["schema error - a list"]);
    }
    assert_eq!(summary(&edited(&[(Features, "features:", "feature:")])), ["schema error slug"]);
    assert_eq!(summary(&edited(&[(Features, "- id: F1\n    name", "- name")])), ["schema error Catalogue search"]);
}

#[test]
fn a_locked_set_is_checked_only_on_request() {
    let locked = edited(&[(Features, "    blast_radius: null\n", "")]).replace("DRAFT", "LOCKED");
    assert_eq!(summary(&locked), ["locked info LOCKED"]);
    assert_eq!(summary(&locked.replacen("LOCKED", "VALIDATED", 1)), ["V14 error F1"]);
    let mut config = Config::default();
    config.flags.include_locked = Some(true);
    assert_eq!(Fixture::with_config(&locked, config).all_diagnostics()[0].code(), "design/V14");
}

#[test]
fn templates_and_other_tools_files_are_left_alone() {
    check_all(&edited(&[(Features, "by title", "in Redis")]).replace("DRAFT", "DRAFT|VALIDATED|LOCKED"));
    check_all(
        "//- features.yaml\nfeatures: [{ id: dark-mode, name: Dark mode }]\n//- scenarios.yaml\nscenarios: [{ name: smoke }]\n",
    );
}

#[test]
fn members_are_found_by_ref_and_above_the_epics_and_a_shared_fault_is_reported_once() {
    let files = edited(&[
        (Architecture, "Postmark", "TBD"),
        (Plan, "status", "tech_ref: shared/how.yaml\nfeatures_ref: ../../features.yaml\nstatus"),
    ]);
    let at = |name: &str, path: &str| {
        files.split("//- ").find_map(|file| file.strip_prefix(name)).map(|text| format!("//- {path}{text}")).unwrap()
    };
    let epic =
        |id: &str| ["scenarios.yaml", "plan.yaml"].map(|name| at(name, &format!("p/epics/{id}/{name}"))).concat();
    let shared = at("architecture.yaml", "p/architecture.yaml")
        + &at("features.yaml", "p/features.yaml")
        + &at("tech.yaml", "shared/how.yaml").replace("\"0.8\"", "");
    assert_eq!(summary(&(shared + &epic("E1") + &epic("E2"))), ["V2 error TBD", "V4 error axum"]);
}

/// The files after all preferred fixes.
fn fixed(edits: &[Edit]) -> String {
    fixed_up_to(Safety::Unsafe, edits)
}

fn fixed_up_to(safety: Safety, edits: &[Edit]) -> String {
    fully_fixed(&edited(edits), safety)
}

#[test]
fn fixes_restore_the_clean_set() {
    let faults: &[&[Edit]] = &[
        &[(Scenarios, "feature_ref: F2", "feature_ref: F9")],
        &[(Scenarios, "feature_ref: F1\n        description", "feature_ref:\n        description")],
        &[(Plan, "[SC-LOAN-001]", "[SC-LAON-1]")],
        &[(Plan, "[SC-LOAN-001]", "[SC-LOAN-001 last copy]")],
        &[(Plan, "feature_ref: F3", "feature_ref: F4")],
        &[
            (Plan, "      count: 2", "      count: 3"),
            (Plan, "total_scenarios: 4", "total_scenarios: 5"),
            (Scenarios, "automated: 3", "automated: 4"),
        ],
        &[(Scenarios, "  - feature_ref: F3…\ncoverage", "")],
        &[(Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")],
        &[(Plan, "[SC-LOAN-001]\n      count: 1", "[SC-LOAN-001, SC-FIND-001]\n      count: 2")],
        &[(Plan, "    scenario_gate:\n      scenario_ids: [SC-LOAN-002]…\nsummary", "")],
        &[(Plan, "      observable: true\n", "")],
        &[(Features, "blast_radius: null", "blast_raduis: null")],
    ];
    for edits in faults {
        assert_eq!(fixed(edits), edited(&[]), "{edits:?}");
    }
    check_all(&fixed(&[(Features, "    blast_radius: null\n", ""), (Scenarios, "feature_gates:…coverage", "")]));
}

#[test]
fn a_safe_fix_does_not_recount_a_list_that_lost_an_id() {
    for artifact in [Plan, Scenarios] {
        let lost = [(artifact, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")];
        assert_eq!(fixed_up_to(Safety::Safe, &lost), edited(&lost));
    }
    assert_eq!(fixed_up_to(Safety::Safe, &[(Plan, "      count: 2", "      count: 3")]), edited(&[]));
}

#[test]
fn a_behaviour_id_that_features_share_points_to_none_of_them() {
    let shared =
        [(Features, "F1-B1", "B1"), (Features, "F2-B1", "B1"), (Scenarios, "F1-B1", "B1"), (Scenarios, "F2-B1", "B1")];
    let fault = (Scenarios, "feature_ref: F2", "feature_ref: F9");
    assert_eq!(fixed(&[&shared[..], &[fault]].concat()), edited(&shared));
}

#[test]
fn findings_link_the_other_side() {
    let found = Fixture::new(&edited(&[(Plan, "[SC-FIND-001, SC-FIND-002]", "[SC-FIND-001]")])).all_diagnostics();
    let ungated =
        found.iter().find(|found| found.code() == "design/V11" && found.severity() == Severity::Error).unwrap();
    assert_eq!(ungated.related[0].0.label(&Fixture::root()), "plan.yaml:14:5");
    assert!(ungated.message().contains("the gate of step `1` (`F1`) (plan.yaml line 14)"), "{}", ungated.message());
}

#[test]
fn ids_have_hovers_in_every_file() {
    let feature = hover_text(&edited(&[(Tech, "feature_ref: F2", "feature_ref: $0F2")]));
    for part in ["Feature `F2`: Loans", "needs `SC-LOAN-001`", "step 2 of 3", "`SC-LOAN-001` Two readers"] {
        assert!(feature.contains(part), "{feature}");
    }
    let scenario = hover_text(&edited(&[(Plan, "[SC-LOAN-002]", "[SC-$0LOAN-002]")]));
    assert!(
        scenario.contains("A reader who renews") && scenario.contains("held by the gate of step `3` (`F3`)"),
        "{scenario}"
    );
    assert!(hover_text(&edited(&[(Features, "F1-B1", "$0F1-B1")])).contains("tested by `SC-FIND-001`"));
}
