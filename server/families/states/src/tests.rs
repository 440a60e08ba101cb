use fastrand::Rng;
use kleene_lint::testing::Analysis;
use kleene_project::paths::relative;

use crate::States;
use crate::checks::{one_way_transition, prediction, stale_reference};
use crate::model::binding::Binding;
use crate::model::map::Map;
use crate::testing::{Fixture, check, check_fix, fix_titles};

fn state(id: u32, behaviour: &str) -> String {
    format!("//- map/S-00{id}-a.md\n# State: S-00{id}\n## What the code does\n{behaviour}\n")
}

fn bindings(files: &str) -> Vec<Binding> {
    Fixture::new(files)
        .snapshot()
        .get::<Map>(&Fixture::path("map"))
        .states
        .iter()
        .map(|it| it.binding.clone())
        .collect()
}

#[test]
fn people_cite_a_branch_in_many_ways() {
    let code = "//- app/[id]/a b.ts\nswitch (plan) {\n  case 'free':\n    if (\n      late && // why\n      !paid\n    ) stop();\n}\n";
    for (branch, quote, place) in [
        (0, "When `'free'`, it costs `0`.", "File: `app/[id]/a b.ts:2`"),
        (0, "When `plan === 'free'`, yes.", "**File:** app/[id]/a b.ts (line 2)"),
        (0, "It gives `0` when `plan` is `'free'`.", "File: app/[id]/a b.ts\nLine: 2"),
        (0, "`stop()` follows `case 'free':`.", "- **File**: `app/[id]/a b.ts#L2`"),
        (1, "Condition: late&&!paid\n", "File: `app\\[id]\\a b.ts:3-6`"),
        (1, "```ts\nif (late && !paid) {\n  stop();\n}\n```", "File: `app/[id]/a b.ts:4`"),
        (1, "```\n// Why\nif (late && !paid) stop();\n```", "File: `app/[id]/a b.ts:3`"),
        (1, "When `run()` starts and `late && !paid`, no.", "File: [b.ts:3](../app/[id]/a%20b.ts#L3)"),
        (0, "When `plan === \"free\"`, yes.", "File: `app/[id]/a b.ts:2`\n**Related:** c.ts"),
        (1, "If `late && // (multi-line)`, no.", "It stops. File: `app/[id]/a b.ts:3`"),
    ] {
        assert_eq!(
            bindings(&(code.to_owned() + &state(1, &format!("{quote}\n{place}")))),
            [Binding::At(branch)],
            "{quote} {place}"
        );
    }
}

#[test]
fn without_a_record_identical_conditions_are_left_to_the_author() {
    let map = state(1, "When `x`.\nFile: `a.py:1`") + &state(2, "When `x`.\nFile: `a.py:2`");
    assert_eq!(bindings(&format!("//- a.py\nif x: a\nif x: b\n{map}")), [Binding::At(0), Binding::At(1)]);
    // In each, the second branch or the first now stands on the other's line.
    assert_eq!(bindings(&format!("//- a.py\nif x: b\n{map}")), [Binding::Unsure(vec![0]), Binding::Unsure(vec![0])]);
    let shifted = format!("//- a.py\n\nif x: a\nif x: b\n{map}");
    assert_eq!(bindings(&shifted), [Binding::Unsure(vec![0, 1]), Binding::Unsure(vec![0, 1])]);
    assert_eq!(fix_titles(&stale_reference::CHECK, &shifted)[0], "It is the one at line 2");
}

#[test]
fn an_edited_condition_is_stale_and_can_be_requoted() {
    let code = "//- a.py\nif x > 2: a\n";
    check(
        &stale_reference::CHECK,
        &(code.to_owned()
            + &state(1, "When `x > 1`.\nFile: `a.py:1`\n#      ^^^^^^ error: `x > 2` at a.py:1 has no document")),
    );
    let [before, after] = ["1", "2"].map(|bound| {
        code.to_owned() + &state(1, &format!("When `x > {bound}`.\nFile: `a.py:1`\n<!-- kleene-state v9 -->"))
    });
    check_fix(&stale_reference::CHECK, "Point to", &before, &after);
}

#[test]
fn half_a_source_file_makes_nothing_stale() {
    check(
        &stale_reference::CHECK,
        &("//- a.py\ndef f(:\n  if x\n".to_owned() + &state(1, "When `x`.\nFile: `a.py:9`")),
    );
}

#[test]
fn the_missing_end_of_a_transition_is_added_in_the_style_of_the_list() {
    let teller = "//- map/S-001-a.md\n# State: S-001 — [A](x) <b>\n### Exits to\n* S-002 — when it\n  rains\n//- map/S-002-b.md\n# State: S-002\n";
    let line = "[S-001 — A](./S-001-a.md) — when it rains";
    for (before, after) in [
        ("", format!("\n## Transitions\n**Enters from:**\n- {line}\n")),
        ("**Enters from:** none\n**Exits to:** none\n", format!("**Enters from:**\n- {line}\n**Exits to:** none\n")),
        ("| Enters from | none |\n", format!("| Enters from | none |\n| Enters from | {line} |\n")),
        ("Enters from:\n- TODO: later\n", format!("Enters from:\n- {line}\n")),
        (
            "Enters from:\n* [Away](./x.md) — at\n  night\n",
            format!("Enters from:\n* [Away](./x.md) — at\n  night\n* {line}\n"),
        ),
    ] {
        check_fix(&one_way_transition::CHECK, "Add", &(teller.to_owned() + before), &(teller.to_owned() + &after));
    }
}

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
        let first = Fixture::new(&format!("//- a.js\n{}", source(&program)));
        let update =
            crate::init(&first.snapshot(), "d", &Fixture::path("map"), &first.files(), &Ok(Vec::new())).unwrap();
        let written = update
            .writes
            .iter()
            .map(|it| format!("//- {}\n{}", relative(&it.path, &Fixture::root()), &*it.after.as_ref().unwrap().text));
        let map: String = written.collect();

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
            let is_stale = || {
                States::diagnostics(&fixture.snapshot(), &state.path)
                    .diagnostics
                    .iter()
                    .any(|it| it.code() == "states/stale_reference")
            };
            assert_eq!(is_stale(), !matches!(state.binding, Binding::At(_)), "seed {seed}");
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

#[test]
fn twins_with_one_body_are_followed_only_while_their_function_keeps_its_conditions() {
    let twins = "  if (e) { fail(); }\n".repeat(2);
    let function = |body: &str| format!("function f() {{\n{body}}}\n");
    let with = |body: String| rebound("a.js", &function(&twins), &function(&body));
    assert_eq!(with(format!("  go();\n{twins}")), [Binding::Moved(0), Binding::Moved(1)]);
    assert_eq!(with(format!("{twins}  if (z) {{}}\n")), [Binding::At(0), Binding::At(1)]);
    assert_eq!(with("  if (e) { fail(); }\n".to_owned()), [Binding::Unsure(vec![0]), Binding::Unsure(vec![0])]);
}

/// The bindings of the map that `init` writes for `before`, once the file is `after`.
fn rebound(name: &str, before: &str, after: &str) -> Vec<Binding> {
    let first = Fixture::new(&format!("//- {name}\n{before}"));
    let update = crate::init(&first.snapshot(), "d", &Fixture::path("map"), &first.files(), &Ok(Vec::new())).unwrap();
    let file = |it: &kleene_lint::fix::FileWrite| {
        format!("//- {}\n{}", relative(&it.path, &Fixture::root()), &*it.after.as_ref().unwrap().text)
    };
    bindings(&format!("//- {name}\n{after}{}", update.writes.iter().map(file).collect::<String>()))
}

#[test]
fn twins_with_one_body_are_told_apart_by_what_is_around_them() {
    for (name, frame, one, other) in [
        ("a.js", "@", "app.get('/a', () => { if (e) no(); });\n", "app.get('/b', () => { if (e) no(); });\n"),
        (
            "a.rs",
            "@",
            "impl From<A> for E { fn from() { if e {} } }\n",
            "impl From<B> for E { fn from() { if e {} } }\n",
        ),
        (
            "a.go",
            "package a\nfunc f() {\n@}\n",
            "if _, ok := a[k]; !ok { return }\n",
            "if _, ok := b[k]; !ok { return }\n",
        ),
    ] {
        let [before, after] = [[one, other], [other, one]].map(|parts| frame.replace('@', &parts.concat()));
        assert_eq!(rebound(name, &before, &after), [Binding::Moved(1), Binding::Moved(0)], "{name}");
    }
    let [admin, guest] = ["admin", "guest"].map(|role| format!("if {role}:\n  if x: a\n"));
    assert_eq!(
        rebound("a.py", &[&*admin, &guest].concat(), &[&*guest, &admin].concat()),
        [2, 3, 0, 1].map(Binding::Moved)
    );
    assert_eq!(
        rebound("a.py", &format!("{admin}if guest: b\n"), "if admin: b\nif guest:\n  if x: c\n")[1],
        Binding::Unsure(vec![2])
    );
}

#[test]
fn syntax_that_a_grammar_lacks_does_not_turn_the_checks_off() {
    for (name, odd) in [("a.jsx", "const a = <p>Terms & conditions</p>;\n"), ("a.ts", "export type * from 'a';\n")] {
        let (before, after) =
            (format!("{odd}if (one) a();\nif (two) b();\n"), format!("{odd}\nif (one) a();\nif (three) b();\n"));
        assert_eq!(rebound(name, &before, &after), [Binding::Moved(0), Binding::Gone], "{name}");
    }
}

#[test]
fn an_id_in_a_wrapped_reason_is_no_transition() {
    let other = "//- map/S-002-b.md\n# State: S-002\n";
    check(
        &one_way_transition::CHECK,
        &format!("{}Exits to:\n- None, unlike\n  S-002 before it\n{other}", state(1, "")),
    );
}

#[test]
fn reviews_in_many_styles_are_silent_and_stay_as_they_are() {
    let map = "//- map/S-001-a.md\n# State: S-001\nStatus: DEFINED\n//- map/S-002-b.md\n# State: S-002\nStatus: PREDICTED\n//- map/REVIEW.md\n\
        ## Summary\n- Total: 2\n- Defined: 1\n- Undefined: 0\n- Predicted: 1\n## 1. Defined\n- S-001\n## 2. Undefined\n## 3. Predicted\n";
    for entry in [
        "**[S-002 — B](./S-002-b.md)**\n\nThey see a prompt.\n\nS-001 is the evidence. If wrong, they are nagged.\n",
        "| State | Consequence if wrong |\n|---|---|\n| S-002 | They are nagged |\n",
        "**B** ([S-002](./S-002-b.md)): Should this prediction be wrong, they are nagged.\n",
        "- [B (S-002)](./S-002-b.md)\n  - Ask Dana: TODO\n  - Risk: they are nagged.\n",
    ] {
        let files = [map, entry].concat();
        check(&crate::checks::review::CHECK, &files);
        assert!(
            crate::review(&Fixture::new(&files).snapshot(), &Fixture::path("map")).unwrap().writes.is_empty(),
            "{entry}"
        );
    }
}

#[test]
fn a_heading_may_have_a_no_break_space() {
    let document = state(1, "When `x`.\nFile: `a.py:1`").replace("code does", "code\u{a0}does");
    assert_eq!(bindings(&format!("//- a.py\nif x: a\n{document}")), [Binding::At(0)]);
}
