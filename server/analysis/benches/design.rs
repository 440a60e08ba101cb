//! How the checks grow with a design set: `cargo bench -p kleene-analysis --bench design`.
//!
//! Each set is random and seeded, with ten scenarios, a component, a library and a step for each feature.
//! Ten times the features should take at most twelve times as long.

use divan::Bencher;
use fastrand::Rng;
use kleene_analysis as analysis;
use kleene_analysis::testing::Fixture;

const SCENARIOS_EACH: usize = 10;
const WORDS: &str = "reader book loan shelf branch copy title author search page list date notice desk card fee \
    finds opens returns renews shows keeps sends holds the a each one late free new first with before after from";

fn main() {
    divan::main();
}

#[divan::bench(args = [20, 200], sample_count = 100)]
fn clean(bencher: Bencher<'_, '_>, features: usize) {
    check(bencher, &set(features, |_| false), 0);
}

/// In every tenth step a scenario's id is mistyped: it is unknown, and its scenario is in no gate.
#[divan::bench(args = [20, 200], sample_count = 100)]
fn mistyped(bencher: Bencher<'_, '_>, features: usize) {
    check(bencher, &set(features, |feature| feature.is_multiple_of(10)), features / 10 * 2);
}

fn set(size: usize, is_mistyped: impl Fn(usize) -> bool) -> String {
    let (mut rng, words) = (Rng::with_seed(1), WORDS.split_whitespace().collect::<Vec<_>>());
    let mut prose = || (0..14).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ");
    let [mut features, mut libraries, mut components, mut groups, mut gates, mut steps, mut rows] =
        [const { String::new() }; 7];
    for id in 1..=size {
        let needs = if id > 1 { format!("F{}", id - 1) } else { String::new() };
        features += &format!(
            "  - id: F{id}\n    name: Feature {id}\n    description: {}\n    depends_on: [{needs}]\n    blast_radius: null\n    behaviors:\n      - {{ id: F{id}-B1, description: {} }}\n",
            prose(),
            prose()
        );
        libraries += &format!("  - {{ name: lib-{id}x, version: '1.0' }}\n");
        components += &format!("  - {{ name: c{id}, responsibility: {}, key_files: [src/c{id}.rs] }}\n", prose());
        groups += &format!("  - id: G{id}\n    scenarios:\n");
        let scenarios: Vec<String> = (0..SCENARIOS_EACH).map(|number| format!("SC-G{id}-00{number}")).collect();
        for scenario in &scenarios {
            groups += &format!(
                "      - id: {scenario}\n        feature_ref: F{id}\n        behavior_ref: F{id}-B1\n        description: {}\n        pass_criteria: [{}]\n        automation: automated\n",
                prose(),
                prose()
            );
        }
        let ids = scenarios.join(", ");
        gates += &format!("  - {{ feature_ref: F{id}, required_scenarios: [{ids}], total_count: {SCENARIOS_EACH} }}\n");
        let ids = if is_mistyped(id) { ids.replacen("SC", "CS", 1) } else { ids };
        steps += &format!(
            "  - sequence: {id}\n    feature_ref: F{id}\n    exit_gate: {{ description: The page shows 3 loans {}, observable: true }}\n    scenario_gate: {{ scenario_ids: [{ids}], count: {SCENARIOS_EACH} }}\n",
            prose()
        );
        rows += &format!("    - {{ feature_ref: F{id}, cumulative_scenarios: {} }}\n", id * SCENARIOS_EACH);
    }
    let total = size * SCENARIOS_EACH;
    [
        format!("//- features.yaml\nfeatures:\n{features}"),
        "//- architecture.yaml\nstack: [{ component: Storage, technology: PostgreSQL 17 }]\n".to_owned(),
        format!("//- tech.yaml\nproject_structure: {{ directories: [src/] }}\nlibraries:\n{libraries}components:\n{components}"),
        format!("//- scenarios.yaml\ngroups:\n{groups}feature_gates:\n{gates}coverage: {{ total_scenarios: {total} }}\n"),
        format!("//- plan.yaml\nprerequisites: {{ exit_gate: The page answers }}\nexecution_order:\n{steps}"),
        format!("summary:\n  total_scenarios: {total}\n  per_feature:\n{rows}"),
    ]
    .concat()
}

fn check(bencher: Bencher<'_, '_>, files: &str, expected: usize) {
    bencher.with_inputs(|| Fixture::new(files)).bench_local_refs(|fixture| {
        let snapshot = fixture.snapshot();
        let found: usize =
            fixture.files().iter().map(|file| analysis::diagnostics(&snapshot, file).diagnostics.len()).sum();
        assert_eq!(found, expected);
    });
}
