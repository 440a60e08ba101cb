//! Tests of the whole family.

use fastrand::Rng;
use kleene_lint::testing::Analysis;

use crate::States;
use crate::checks::{prediction, stale_reference};
use crate::model::binding::Binding;
use crate::model::map::Map;
use crate::testing::{Fixture, check, initial_map};

#[test]
fn the_other_revision_of_the_format_is_read() {
    let document = "//- map/S-001-a.md\n# State: S-001\nIntent status: UNDEFINED\nPrediction: It is free, based on commit 1a2b3c4.\n\
        Confidence: 0%. Needs user confirmation: YES\n## User confirmation needed\nYes.\n";
    check(&prediction::CHECK, document);
    let fixture = Fixture::new(&format!(
        "{document}//- map/USER-REVIEW.md\n## 3. Predicted\n### S-001\n- S-009 is alike.\n\nIf wrong, we lose money.\n"
    ));
    let found = fixture.diagnostics("map/USER-REVIEW.md");
    assert!(found.len() == 4 && found.iter().all(|it| it.message().contains("The summary has no line")));
}

/// Functions of branches. Each branch is a condition, a marker that stays with it, and the text of its body.
type Program = Vec<(String, Vec<(u8, usize, usize)>)>;

fn source(program: &Program) -> String {
    let branch = |&(condition, marker, body): &(u8, usize, usize)| {
        format!("  if (c{condition}) {{ run({body}); }} // {marker}\n")
    };
    program
        .iter()
        .map(|(name, all)| format!("function {name}() {{\n{}}}\n", all.iter().map(branch).collect::<String>()))
        .collect()
}

/// Whatever happens to the code, a document that is bound is bound to the branch that has its marker.
#[test]
fn no_document_is_silently_given_another_branch() {
    let (mut followed, mut stale) = (0, 0);
    for seed in 0..400 {
        let (mut rng, mut markers) = (Rng::with_seed(seed), 0..);
        let mut fresh = |rng: &mut Rng| markers.next().map(|marker| (rng.u8(..3), marker, marker)).unwrap();
        let mut program: Program =
            ["f", "g"].map(|name| (name.to_owned(), (0..rng.usize(1..5)).map(|_| fresh(&mut rng)).collect())).into();
        let owners: Vec<usize> = program.iter().flat_map(|(_, all)| all).map(|branch| branch.1).collect();
        let map = initial_map("a.js", &source(&program));

        // A branch that is rewritten, or replaced by one with its condition, is that branch still as far as anyone can tell.
        let (may_insert, may_delete) = [(true, false), (false, true), (false, false)][rng.usize(..3)];
        for _ in 0..rng.usize(1..4) {
            let (name, branches) = &mut program[rng.usize(..2)];
            let at = rng.usize(..branches.len().max(1));
            match rng.u8(..5) {
                0 | 1 if may_insert => branches.insert(at, fresh(&mut rng)),
                0 | 1 if may_delete && !branches.is_empty() => _ = branches.remove(at),
                0 | 1 if !branches.is_empty() => branches[at].0 += 10,
                2 => rng.shuffle(branches),
                3 => name.push('x'),
                _ => program.reverse(),
            }
        }
        let code = source(&program);
        let fixture = Fixture::new(&format!("//- a.js\n{code}{map}"));
        let map = fixture.snapshot().get::<Map>(&Fixture::path("map"));
        for (state, owner) in map.states.iter().zip(owners) {
            let found = States::diagnostics(&fixture.snapshot(), &state.path).diagnostics;
            let is_stale = found.iter().any(|it| it.code() == stale_reference::CHECK.code);
            assert_eq!(is_stale, !matches!(state.binding, Binding::At(_)), "seed {seed}");
            match map.branch_of(state) {
                Some((_, branch)) => {
                    assert!(
                        code.lines().nth(branch.line - 1).unwrap().ends_with(&format!("// {owner}")),
                        "seed {seed}: {}\n{code}",
                        state.id
                    );
                    followed += 1;
                }
                None => stale += 1,
            }
        }
    }
    assert!(followed > 2 * stale && stale > 100, "{followed} followed, {stale} stale");
}
