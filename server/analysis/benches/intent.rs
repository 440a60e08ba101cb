//! How the proofs grow with a mapping: `cargo bench -p kleene-analysis --bench intent`.
//!
//! Each mapping is random and seeded, with a fallback, one to four conditions a rule, and a quarter
//! as many flags as rules. A run fails unless every rule is settled.

use divan::Bencher;
use fastrand::Rng;
use kleene_analysis::testing::Fixture;

fn main() {
    divan::main();
}

/// No keyword lies inside another, and every second flag has a negative keyword.
#[divan::bench(args = [200, 2000], sample_count = 10)]
fn separate_keywords(bencher: Bencher<'_, '_>, rules: usize) {
    let flag = |_: &mut Rng, id: usize| {
        let negative = if id.is_multiple_of(2) { format!("n{id}x") } else { String::new() };
        format!("keywords: [a{id}x, b{id}x], negative_keywords: [{negative}]")
    };
    settle(bencher, &mapping(rules, flag));
}

/// Most keywords contain those of one to three other flags, and one flag in ten has a negative keyword.
#[divan::bench(args = [100, 400, 1000], sample_count = 5)]
fn nested_keywords(bencher: Bencher<'_, '_>, rules: usize) {
    let flag = |rng: &mut Rng, id: usize| {
        let mut keyword = || (0..rng.usize(1..=3)).map(|_| format!("k{}x", rng.usize(..rules / 8))).collect::<String>();
        let keywords =
            if id < rules / 8 { format!("k{id}x") } else { format!("{}z{id}x, {}y{id}x", keyword(), keyword()) };
        let negative = if id.is_multiple_of(10) { format!("n{id}x") } else { String::new() };
        format!("keywords: [{keywords}], negative_keywords: [{negative}]")
    };
    settle(bencher, &mapping(rules, flag));
}

fn mapping(rules: usize, flag: impl Fn(&mut Rng, usize) -> String) -> String {
    let mut rng = Rng::with_seed(1);
    let flags = rules / 4;
    let mut yaml = String::from("fallback_action: show_menu\nintent_flags:\n");
    for id in 0..flags {
        yaml += &format!("  f{id}: {{ {} }}\n", flag(&mut rng, id));
    }
    yaml += "rules:\n";
    for id in 0..rules {
        let size = rng.usize(1..=4);
        let chosen = rng.choose_multiple(0..flags, size);
        let conditions: Vec<String> =
            chosen.iter().map(|flag| format!("f{flag}: {}", if rng.usize(..5) == 0 { 'F' } else { 'T' })).collect();
        yaml += &format!(
            "  - {{ name: r{id}, condition: {{ {} }}, action: a{id}, priority: {} }}\n",
            conditions.join(", "),
            rng.usize(..10)
        );
    }
    yaml
}

fn settle(bencher: Bencher<'_, '_>, yaml: &str) {
    bencher.with_inputs(|| Fixture::new(yaml)).bench_local_refs(|fixture| {
        let found = fixture.diagnostics("intent-mapping.yaml");
        assert!(found.iter().all(|found| !["intent/analysis_incomplete", "intent/schema"].contains(&found.code())));
        assert!(found.iter().any(|found| found.code() == "intent/shadowed_rule"));
    });
}
