//! How long a file of permission rules takes from its text to its findings: `cargo bench -p kleene-analysis --bench rules`.
//!
//! An edit costs that much, since the file is judged anew. One rule in ten is dead and one in ten redundant, and the
//! run fails unless all of those are found.

use divan::Bencher;
use kleene_analysis::testing::Fixture;

fn main() {
    divan::main();
}

#[divan::bench(args = [500, 5000], sample_count = 20)]
fn claude_code(bencher: Bencher<'_, '_>, rules: usize) {
    let (mut allow, mut deny) = (Vec::new(), Vec::new());
    for tool in 0..rules / 10 {
        let allowed = ["build *", "test:*", "lint * --fix", "status", "build --release", "push origin *"];
        allow.extend(allowed.map(|rest| format!("\"Bash(tool{tool} {rest})\"")));
        allow.push(format!("\"Edit(/src/part{tool}/**)\""));
        deny.extend(
            [
                format!("Bash(tool{tool} push *)"),
                format!("Bash(tool{tool} * --force)"),
                format!("Read(/keys{tool}/*.pem)"),
            ]
            .map(|it| format!("\"{it}\"")),
        );
    }
    let text = format!("{{\"permissions\": {{\"allow\": [{}], \"deny\": [{}]}}}}", allow.join(",\n"), deny.join(",\n"));
    check(bencher, ".claude/settings.json", &text, rules / 5);
}

#[divan::bench(args = [500, 5000], sample_count = 20)]
fn opencode(bencher: Bencher<'_, '_>, rules: usize) {
    let rows = [
        ("push main", "deny"),
        ("push *", "allow"),
        ("build --release", "allow"),
        ("build *", "allow"),
        ("test *", "allow"),
    ];
    let rows = rows.into_iter().chain([
        ("status", "allow"),
        ("lint * --fix", "allow"),
        ("rm *", "deny"),
        ("* --force", "deny"),
        ("log*", "allow"),
    ]);
    let of_tool = |tool: usize| rows.clone().map(move |(rest, action)| format!("\"tool{tool} {rest}\": \"{action}\""));
    let all: Vec<String> = (0..rules / 10).flat_map(of_tool).collect();
    check(
        bencher,
        "opencode.json",
        &format!("{{\"permission\": {{\"bash\": {{\"*\": \"ask\", {}}}}}}}", all.join(",\n")),
        rules / 5,
    );
}

/// Each rule starts with a wildcard, so each may overlap every other. Nothing is proved, and it must still end.
#[divan::bench(args = [500, 5000], sample_count = 3)]
fn all_entangled(bencher: Bencher<'_, '_>, rules: usize) {
    let list =
        |words: &str| (0..rules / 2).map(|it| format!("\"Bash(* {words}{it} *)\"")).collect::<Vec<_>>().join(",\n");
    let text = format!("{{\"permissions\": {{\"allow\": [{}], \"deny\": [{}]}}}}", list("a b"), list("b"));
    let files = format!("//- .claude/settings.json\n{text}\n");
    bencher
        .with_inputs(|| Fixture::new(&files))
        .bench_refs(|fixture| fixture.diagnostics(".claude/settings.json").len());
}

fn check(bencher: Bencher<'_, '_>, path: &str, text: &str, findings: usize) {
    let files = format!("//- {path}\n{text}\n");
    bencher
        .with_inputs(|| Fixture::new(&files))
        .bench_refs(|fixture| assert_eq!(fixture.diagnostics(path).len(), findings));
}
