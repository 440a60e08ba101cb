//! How the checks grow with a state map: `cargo bench -p kleene-analysis --bench states`.
//!
//! Each map is finished: its states form a ring, and the review holds them all. All of them are in one source
//! file, ten to a function. Ten times the states should take at most twelve times as long.

use divan::Bencher;
use kleene_analysis as analysis;
use kleene_analysis::testing::Fixture;

fn main() {
    divan::main();
}

#[divan::bench(args = [200, 2000], sample_count = 30)]
fn clean(bencher: Bencher<'_, '_>, states: usize) {
    check(bencher, &map(states, ""), 0);
}

/// A line was added at the top of the code, so every reference is stale.
#[divan::bench(args = [200, 2000], sample_count = 30)]
fn moved(bencher: Bencher<'_, '_>, states: usize) {
    check(bencher, &map(states, "\n"), states);
}

fn map(size: usize, top: &str) -> String {
    let link = |index: usize| format!("[S-{0:03}](./S-{0:03}-level.md)", index % size + 1);
    let (mut code, mut documents, mut entries, mut line) = (String::new(), String::new(), String::new(), 0);
    for index in 0..size {
        if index.is_multiple_of(10) {
            code += &format!("def price_{index}(rider):\n");
            line += 1;
        }
        code += &format!("    if rider.level == {index}: return {index}\n");
        line += 1;
        documents += &format!(
            "//- map/S-{id:03}-level.md\n# State: S-{id:03} — Level {index}\n\n**Intent status:** DEFINED\n**Source:** docs/levels.md\n\n\
             ## What the code does\nWhen `rider.level == {index}`, the rider pays the price of that level for each ride.\nFile: `prices.py:{line}`\n\n\
             ## What the intent says\nRiders who come back often should see that it pays, so each level has a price of its own.\n\n\
             ## Transitions\n**Enters from:**\n- {} — when `rider.level == {index}`\n\n**Exits to:**\n- {} — when a month passes\n\n\
             ## Confirmation needed from the person\nNo.\n",
            link(index + size - 1),
            link(index + 1),
            id = index + 1,
        );
        entries += &format!("- {}: docs/levels.md\n", link(index));
    }
    let summary = format!("- Total: {size}\n- Defined: {size}\n- Undefined: 0\n- Predicted: 0\n");
    format!(
        "//- docs/levels.md\n//- prices.py\n{top}{code}{documents}//- map/REVIEW.md\n## Summary\n{summary}## 1. Defined\n{entries}"
    )
}

fn check(bencher: Bencher<'_, '_>, files: &str, expected: usize) {
    bencher.with_inputs(|| Fixture::new(files)).bench_local_refs(|fixture| {
        let snapshot = fixture.snapshot();
        let found: usize =
            fixture.files().iter().map(|file| analysis::diagnostics(&snapshot, file).diagnostics.len()).sum();
        assert_eq!(found, expected);
    });
}
