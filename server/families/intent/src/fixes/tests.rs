//! Every fix that is on offer, against its title, on small random plugins whose keywords overlap.
//!
//! Each is judged by reading the fixed files afresh, and routing through `kleene route`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use kleene_lint::fix::{Demand, Fix, Safety};
use kleene_lint::{Diagnostic, Family};
use kleene_syntax::{Span, pattern};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::Intent;
use crate::testing::{Fixture, applied, fully_fixed};

const KEYWORDS: [&str; 8] = ["test", "latest", "ship", "shipment", "undo", "plan", "ship plan", "beta"];
const OTHER_WORDS: [&str; 5] = ["the", "flowchart", "rollback", "now", "notes"];
const MAPPING: &str = "intent-mapping.yaml";

/// The files, and the phrases of each skill.
#[derive(Debug)]
struct Plugin {
    files: String,
    phrases: Vec<Vec<String>>,
}

fn request() -> impl Strategy<Value = String> {
    let word = prop_oneof![select(&KEYWORDS[..]), select(&OTHER_WORDS[..])];
    prop::collection::vec(word, 1..4).prop_map(|words| words.join(" "))
}

fn plugin() -> impl Strategy<Value = Plugin> {
    let words = |count| prop::collection::vec(select(&KEYWORDS[..]), count);
    let flags = prop::collection::vec((words(1..3), words(0..2)), 4);
    let want = prop_oneof![8 => Just(None), 4 => Just(Some('T')), 1 => Just(Some('F'))];
    let rules = prop::collection::vec((prop::collection::vec(want, 4), prop::option::of(1..4_u8), 0..3_u8), 1..6);
    let phrases = prop::collection::vec(prop::collection::vec(request(), 0..3), 3);
    let tests = prop::collection::vec((request(), 0..3_u8), 0..2);
    let settings = (select(&["ranked", "first-match"][..]), select(&["lower-wins", "higher-wins", "ignored"][..]));
    (settings, any::<bool>(), flags, rules, phrases, tests).prop_map(
        |((engine, priority), is_block, flags, rules, phrases, tests)| {
            let mut files = format!("//- {MAPPING}\n# kleene: engine={engine} priority={priority}\n");
            files.extend(tests.iter().map(|(text, skill)| format!("# expect: {text:?} -> s{skill}\n")));
            files += "intent_flags:\n";
            files.extend(flags.iter().enumerate().map(|(id, (positive, negative))| match negative.is_empty() {
                true => format!("  f{id}:\n    keywords: {positive:?}\n"),
                false => format!("  f{id}: {{ keywords: {positive:?}, negative_keywords: {negative:?} }}\n"),
            }));
            files += "rules:\n";
            for (id, (wants, priority, skill)) in rules.iter().enumerate() {
                let conditions =
                    wants.iter().enumerate().filter_map(|(flag, wants)| Some(format!("f{flag}: {}", (*wants)?)));
                let conditions = conditions.collect::<Vec<_>>().join(", ");
                let mut entries =
                    vec![format!("name: r{id}"), format!("condition: {{ {conditions} }}"), format!("action: s{skill}")];
                entries.extend(priority.map(|priority| format!("priority: {priority}")));
                files += &match is_block {
                    true => format!("  - {}\n\n", entries.join("\n    ")),
                    false => format!("  - {{ {} }}\n", entries.join(", ")),
                };
            }
            files += "fallback_action: show_menu\n";
            for (skill, phrases) in phrases.iter().enumerate() {
                let quoted: String = phrases.iter().map(|phrase| format!(" {phrase:?}")).collect();
                files += &format!("//- skills/s{skill}/SKILL.md\n---\ndescription: Use it for{quoted}.\n---\n");
            }
            Plugin { files, phrases }
        },
    )
}

/// What is true of some files.
struct Seen {
    fixture: Fixture,
    found: Vec<Diagnostic>,
}

impl Seen {
    fn new(files: &str) -> Seen {
        let fixture = Fixture::new(files);
        Seen { found: fixture.all_diagnostics(), fixture }
    }

    fn route(&self, text: &str) -> serde_json::Value {
        crate::route(&self.fixture.snapshot(), &Fixture::path(MAPPING), text).unwrap().data
    }

    fn data(&self, name: &str, key: &str) -> BTreeSet<String> {
        let own = self.found.iter().filter(|found| found.check().name() == name);
        own.map(|found| found.data()[key].as_str().unwrap().to_owned()).collect()
    }

    /// The phrases that arrive and the tests that hold, each with its target.
    fn working(&self, plugin: &Plugin) -> BTreeSet<(String, String)> {
        let phrases = plugin
            .phrases
            .iter()
            .enumerate()
            .flat_map(|(skill, all)| all.iter().map(move |it| (it.clone(), format!("s{skill}"))));
        let arrives = |(text, skill): &(String, String)| {
            let route = self.route(text);
            route["action"] == **skill && route["ranking"][0]["effective"] != 0
        };
        let tests = pattern!(r#"expect: "(.*)" -> (.*)"#)
            .captures_iter(&plugin.files)
            .map(|it| (it[1].to_owned(), it[2].to_owned()));
        let holding = tests.filter(|(text, skill)| self.route(text)["action"] == **skill);
        phrases.filter(arrives).chain(holding.map(|(text, skill)| (text, format!("test of {skill}")))).collect()
    }

    /// Those of the findings, and those at any place of any file.
    fn fixes(&self) -> Vec<Fix> {
        let snapshot = self.fixture.snapshot();
        let of_findings = self.found.iter().flat_map(|found| found.fixes_for(&snapshot, Demand::AtCursor));
        let everywhere =
            |file: &PathBuf| Intent.assists(&snapshot, file, Span::new(0, snapshot.text(file).unwrap().len()), &[]);
        of_findings.chain(self.fixture.files().iter().flat_map(everywhere)).collect()
    }
}

fn between(text: &str, mark: char) -> BTreeSet<String> {
    text.split(mark).skip(1).step_by(2).map(str::to_owned).collect()
}

fn assert_as_titled(plugin: &Plugin, before: &Seen, fix: &Fix) {
    let files = applied(&before.fixture, fix);
    let (after, context) = (Seen::new(&files), format!("{}\n{files}", fix.title));
    assert_eq!(files.split_once("//- skills").unwrap().1, plugin.files.split_once("//- skills").unwrap().1);
    assert!(after.found.iter().all(|found| found.check().name() != "schema"), "{context}");

    let (harm, title) = if fix.is_harmful { fix.title.split_once(". ").unwrap() } else { ("", &*fix.title) };
    let broken = &before.working(plugin) - &after.working(plugin);
    assert_eq!(broken.into_iter().map(|(text, _)| text).collect::<BTreeSet<_>>(), between(harm, '"'), "{context}");
    let dead = &after.data("shadowed_rule", "rule") - &before.data("shadowed_rule", "rule");
    assert_eq!(dead, between(harm, '`'), "{context}");
    assert!(!(fix.is_harmful && fix.is_preferred), "{context}");

    if let Some(promise) = pattern!(r#": (".*) go(?:es)? to `(.*?)`"#).captures(title) {
        between(&promise[1], '"')
            .iter()
            .for_each(|text| assert_eq!(after.route(text)["action"], promise[2], "{context}"));
    }
    if title.contains("reroutes nothing") {
        let (_, old) = plugin.files.split_once('\n').unwrap();
        let fixture = Fixture::new(&format!("//- old.yaml\n{}{files}", old.split_once("//- ").unwrap().0));
        let diff = crate::route_diff(&fixture.snapshot(), &Fixture::path("old.yaml"), &Fixture::path(MAPPING));
        assert!(diff.unwrap().passed, "{context}");
    }
    for next in after.fixes() {
        assert_ne!(applied(&after.fixture, &next), plugin.files, "{:?} undoes {context}", next.title);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn every_fix_does_what_its_title_says_and_none_undoes_another(plugin in plugin()) {
        let before = Seen::new(&plugin.files);
        before.fixes().iter().for_each(|fix| assert_as_titled(&plugin, &before, fix));
        for found in &before.found {
            prop_assert!(found.fixes(&before.fixture.snapshot()).first().is_none_or(|first| !first.is_harmful));
        }
    }

    #[test]
    fn the_preferred_fixes_come_to_an_end_and_lose_nothing(plugin in plugin()) {
        let (before, after) = (Seen::new(&plugin.files), Seen::new(&fully_fixed(&plugin.files, Safety::Unsafe)));
        prop_assert!(before.working(&plugin).is_subset(&after.working(&plugin)));
        prop_assert!(after.data("shadowed_rule", "rule").is_subset(&before.data("shadowed_rule", "rule")));
    }
}
