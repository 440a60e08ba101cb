//! Seven good documents, with seeded defects and with harmless changes.

use std::collections::BTreeSet;

use kleene_lint::Severity;
use kleene_project::paths::file_name;
use regex::Regex;
use serde_json::Value;

use crate::DocumentRole;
use crate::model::pairing;
use crate::testing::*;

#[test]
fn good_documents_earn_every_point() {
    let kinds = ["api", "api", "philosophy", "pattern", "plan", "plan", "plan"];
    for ((name, text), kind) in FILES.iter().zip(kinds) {
        let report = report(name, text);
        assert_eq!(
            (&report["kind"], &report["score"], &report["defects"]),
            (&kind.into(), &100.into(), &Value::Array(vec![])),
            "{name}"
        );
    }
}

/// Each of these sections is removed, emptied, and left as a placeholder.
const SECTIONS: &[(&str, &str, &str)] = &[
    (CACHE, "📚 Key APIs", "key_apis"),
    (CACHE, "Setup & Configuration", "setup"),
    (CACHE, "Working Example", "example"),
    (CACHE, "✅ Implementation Checklist", "checklist"),
    (CACHE, "❓ Open Questions", "open_questions"),
    (RATES, "1. Installation", "setup"),
    (RATES, "2. API reference", "key_apis"),
    (RATES, "3. Usage", "example"),
    (RATES, "4. Next steps", "checklist"),
    (RATES, "5. Decisions needed", "open_questions"),
    (RATES, "6. Confidence", "confidence"),
    (DELIVERY, "How the themes connect", "synthesis"),
    (DELIVERY, "Extracted patterns", "patterns"),
    (DELIVERY, "Action items", "checklist"),
    (RESILIENCE, "Patterns", "patterns"),
    (RESILIENCE, "Putting it together", "synthesis"),
    (RESILIENCE, "Unknowns", "open_questions"),
    (RESILIENCE, "References", "urls"),
    (CACHE_PLAN, "📁 File Changes", "file_changes"),
    (CACHE_PLAN, "🔢 Implementation Steps", "steps"),
    (CACHE_PLAN, "🧪 Test Plan", "test_plan"),
    (CACHE_PLAN, "⚠️ Risks & Mitigations", "risks"),
    (CACHE_PLAN, "🔄 Rollback Plan", "rollback"),
    (CACHE_PLAN, "📊 Success Criteria", "success_criteria"),
    (RATES_PLAN, "1. File Summary", "file_changes"),
    (RATES_PLAN, "2. Work", "steps"),
    (RATES_PLAN, "3. Testing Strategy", "test_plan"),
    (RATES_PLAN, "4. Dependencies & Risks", "risks"),
    (RATES_PLAN, "5. Rollback Procedures", "rollback"),
    (LOG_PLAN, "Tests", "test_plan"),
    (LOG_PLAN, "Reverting", "rollback"),
    (LOG_PLAN, "Definition of Done", "success_criteria"),
];

const SLIPS: &[(&str, &str, &str, &str)] = &[
    (CACHE, "- **Version**: 5.4.1", "", "library"),
    (CACHE, "5.4.1", "latest", "library"),
    (CACHE, "**Target Library**…\n## ", "", "library"),
    (RATES, "| Version | 0.27.0 |", "", "library"),
    (CACHE, "**Deleting**…\n## ", "", "key_apis"),
    (CACHE, "(key: string): Promise<string | null>", "()", "signatures"),
    (RATES, "(url: str, timeout: float = 5) -> Response", "(url)", "signatures"),
    (CACHE, "ioredis@5.4.1", "ioredis@4.28.0", "version_mismatch"),
    (CACHE, "5.4.1", "4.28.5", "version_mismatch"),
    (RATES, "httpx==0.27.0", "httpx==0.23.3", "version_mismatch"),
    (CACHE, "v5.4: https://redis.github.io", "v5.4: https://example.com", "urls"),
    (CACHE, "v5.4: https://redis.github.io", "v5.4: https:/redis", "urls"),
    (DELIVERY, "https://trunkbaseddevelopment.com/", "https://medium.com/trunk", "urls"),
    (CACHE, "// Source: https…\n", "", "api_sources"),
    (RATES, "[Docs]…\n", "", "api_sources"),
    (CACHE, " for v5.4", "", "source_references"),
    (CACHE, "High, since…", "High\n", "confidence"),
    (CACHE, "**Confidence**…", "", "confidence"),
    (CACHE, "const redis…```", "", "example"),
    (CACHE, "- Should a sale…\n", "None.", "open_questions"),
    (DELIVERY, ": Fast feedback", "", "themes"),
    (DELIVERY, "### Why it matters…\n## ", "", "themes"),
    (DELIVERY, "### Why it matters", "", "theme_detail"),
    (DELIVERY, "> Nobody…\n", "", "theme_detail"),
    (DELIVERY, " and https://trunkbaseddevelopment.com/", "", "theme_sources"),
    (RESILIENCE, "[3][4]", "[3]", "theme_sources"),
    (DELIVERY, "**Date range**…", "", "dates"),
    (RESILIENCE, " (2016)", "", "dates"),
    (DELIVERY, "**When to use**…\n", "", "patterns"),
    (DELIVERY, " Use when…\n", "", "patterns"),
    (DELIVERY, "## Theme 3…## How", "", "coverage"),
    (DELIVERY, " in 10 minutes", " quickly", "detail"),
    (DELIVERY, ", at the cost of…\n", ".", "detail"),
    (CACHE_PLAN, "- **Purpose**: reads through the cache", "", "file_changes"),
    (RATES_PLAN, "Owns the client", "", "file_changes"),
    (LOG_PLAN, "Add the variable…\n## ", "", "steps"),
    (CACHE_PLAN, "- **Verification**: An edited…\n", "", "verification"),
    (CACHE_PLAN, "An edited price shows at once.", "TBD", "verification"),
    (RATES_PLAN, "**Test:**…\n", "", "verification"),
    (LOG_PLAN, "Debug lines vanish at the level warn.", "", "verification"),
    (CACHE_PLAN, "```bash…**Verif", "Undo the last commit somehow.\n\n", "rollback"),
    (CACHE_PLAN, "**Triggers**…\n", "", "rollback"),
    (CACHE_PLAN, "**Verification**: Checkout…\n", "", "rollback"),
    (RATES_PLAN, "Run `shopctl…\n", "", "rollback"),
    (LOG_PLAN, "### When to revert…### ", "", "rollback"),
    (CACHE_PLAN, "### Risk 3…\n## ", "", "risks"),
    (CACHE_PLAN, "- **Mitigation**: Fall…\n", "", "risks"),
    (RATES_PLAN, "Reject unknown fields", "", "risks"),
    (LOG_PLAN, " → reject unknown levels", "", "risks"),
    (LOG_PLAN, "- `deploy/shop", "- `src/banner.ts` - gets a new colour\n- `deploy/shop", "minimal_changes"),
    (LOG_PLAN, "Parse `LOG_LEVEL`…\n", "Update the service as needed.", "vague_step"),
    (CACHE_PLAN, "Add `src/cache.ts`…- **Verif", "Improve the caching.\n", "vague_step"),
    (RATES_PLAN, "**Estimated effort:** 3 hours", "", "time_estimates"),
    (LOG_PLAN, " (5 min)", "", "time_estimates"),
    (CACHE_PLAN, "redis.get(key)", "redis.fetch(key)", "api_mismatch"),
    (CACHE_PLAN, "redis.setex(key, 60, ", "redis.setex(key, ", "api_mismatch"),
    (CACHE_PLAN, "redis.del(key)", "redis.erase(key)", "api_mismatch"),
    (RATES_PLAN, "timeout=2", "2, retries=3", "api_mismatch"),
    (RATES_PLAN, "raise_for_status", "check_status", "api_mismatch"),
    (LOG_PLAN, "none", "ResearchPack-lost.md", "api_mismatch"),
    (RATES_PLAN, "#### 1.1…#### 1.2", "", "requirements"),
];

#[test]
fn seeded_defects_are_found_and_cover_every_criterion() {
    let sections = SECTIONS.iter().flat_map(|&(name, heading, code)| {
        let heading = format!("\n## {heading}\n");
        [String::new(), heading.clone(), format!("{heading}\n[To be filled in]\n")]
            .map(|left| (name, format!("{heading}…\n## "), left, code))
    });
    let seeds: Vec<_> = sections
        .chain(SLIPS.iter().map(|&(name, old, new, code)| (name, old.to_owned(), new.to_owned(), code)))
        .collect();
    let missed: Vec<_> =
        seeds.iter().filter(|(name, old, new, code)| !codes(name, &changed(name, old, new)).contains(code)).collect();
    assert!(missed.is_empty(), "{} of {} are missed: {missed:#?}", missed.len(), seeds.len());
    assert_eq!(seeds.len(), 157);
    // What is taken from one place may still stand in another, such as a file in a step. That is a doubt.
    let is_defect = |(name, old, new, code): &&(&str, String, String, &str)| {
        scorecard(name, &changed(name, old, new)).defects().any(|(row, _)| row.check.name() == *code)
    };
    let doubts: Vec<_> = seeds.iter().filter(|seed| !is_defect(seed)).collect();
    assert_eq!(doubts.len(), 7, "{doubts:?}");
    let covered: BTreeSet<&str> = seeds.iter().map(|seed| seed.3).collect();
    assert_eq!(covered, crate::checks::all().iter().map(|check| check.name()).collect());
}

fn renamed(text: &str) -> String {
    let names = [
        ("Key APIs", "Core Functions"),
        ("Setup & Configuration", "Getting Started"),
        ("Working Example", "Sample Code"),
        ("Open Questions", "Unresolved"),
        ("API reference", "Methods"),
        ("Next steps", "To do"),
        ("How the themes connect", "Synthesis"),
        ("Action items", "Recommendations"),
        ("Putting it together", "The Big Picture"),
        ("File Changes", "Affected Files"),
        ("Implementation Steps", "Task Breakdown"),
        ("Test Plan", "Testing"),
        ("Risks & Mitigations", "What Could Go Wrong"),
        ("Rollback Plan", "Backout"),
        ("Success Criteria", "Acceptance Criteria"),
        ("Verification", "Validation"),
        ("Rollback Procedures", "How to Roll Back"),
        ("Risk Assessment", "Known Risks"),
        ("Step ", "Task "),
    ];
    names.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
}

#[test]
fn harmless_changes_raise_no_defect() {
    let rewrite = |from: &str, to: &'static str| -> Box<dyn Fn(&str) -> String> {
        let from = Regex::new(from).unwrap();
        Box::new(move |text| from.replace_all(text, to).into_owned())
    };
    let reversed = |text: &str| {
        let mut sections: Vec<&str> = text.split("\n## ").collect();
        sections[1..].reverse();
        sections.join("\n## ")
    };
    let changes = [
        Box::new(renamed) as Box<dyn Fn(&str) -> String>,
        Box::new(reversed),
        rewrite("\n", "\r\n"),
        rewrite("\n", "\r"),
        rewrite("\n", "  \n"),
        rewrite("^", "\u{feff}"),
        rewrite("^", "---\nauthor: team\n---\n"),
        rewrite(r"\n\z", ""),
        rewrite(r"(?m)^(#+) ", "$1 🚀 "),
        rewrite(r"(?m)^(#+) [^\p{Latin}\d`]+", "$1 "),
        rewrite(r"(?m)^## ", "## 7. "),
        rewrite(r"(?m)^##", "###"),
        rewrite(r"(?m)^## (.*)", "## **$1** ##"),
        rewrite(r"(?m)^## (.*)", "---\n\n## $1"),
        rewrite(r"(?m)^## (\p{Latin}.*)", "$1\n---"),
        rewrite(r"\*\*:", ":**"),
        rewrite(r"\*\*([\w ]+)\*\*:", "$1:"),
        rewrite(r"(?m)^- ", "* "),
        rewrite("```", "~~~"),
        rewrite(r"(?m)^(## .*)", "$1\n<!-- reviewed -->"),
    ];
    let (mut tried, mut raised) = (0, Vec::new());
    for (number, change) in changes.iter().enumerate() {
        for (name, text) in
            FILES.iter().map(|file| (file.0, change(&text_of(file.0)))).filter(|(name, text)| *text != text_of(name))
        {
            tried += 1;
            raised.extend(codes(name, &text).into_iter().map(|code| (number, name, code)));
            assert_eq!(report(name, &text)["kind"], report(name, &text_of(name))["kind"], "{number} {name}");
        }
    }
    assert_eq!((tried, raised), (119, vec![]));
}

#[test]
fn the_rubrics_own_words_earn_next_to_nothing() {
    let stuffing = "library version API signature setup example source URL confidence checklist questions files steps verification test rollback triggers risk mitigation success criteria time estimate";
    for (name, _) in FILES {
        let headings = text_of(name)
            .lines()
            .filter(|line| line.starts_with('#'))
            .map(|line| format!("{line}\n\n{stuffing}\n\n- {stuffing}\n\n"))
            .collect::<String>();
        let report = report(name, &format!("{headings}ResearchPack\n"));
        assert!(report["score"].as_f64().unwrap() < 35.0 && report["grade"] == "FAIL", "{report:#}");
    }
}

#[test]
fn a_skeleton_earns_nothing_until_it_is_filled_in() {
    for title in [
        "# ResearchPack: A\n",
        "# ResearchPack: A\r\n<!-- kleene: type=pattern -->",
        "# Implementation Plan: A\n\nResearchPack: none\n",
    ] {
        let fixture = Fixture::new("//- a.md\n");
        fixture.write("a.md", title.as_bytes());
        let fixes: Vec<_> =
            fixture.diagnostics("a.md").iter().flat_map(|found| found.fixes(&fixture.snapshot())).collect();
        assert!(fixes.len() > 4);
        for fix in fixes {
            let text = applied(&fixture, &fix);
            assert!(text.contains("\n## "));
            assert_eq!(report("a.md", &text)["score"], report("a.md", title)["score"], "{text}");
        }
    }
}

#[test]
fn a_doubt_keeps_its_points_and_a_directive_settles_it() {
    let risks = [
        "Prices may be stale → expire them",
        "Memory may grow → cap entries",
        "A start may be cold → warm top sellers",
    ];
    let tests = "A second lookup makes no database query, and an expired entry is loaded from Postgres again.";
    for (old, new) in [
        ("## ⚠️…## 🔄", format!("## Bats\n\n- {}\n\n", risks.join("\n- "))),
        ("## ⚠️…## 🔄", format!("## Bats\n\n| What | So |\n|-|-|\n| {} |\n\n", risks.join(" |\n| ").replace('→', "|"))),
        (
            "## 🔄…## 📊",
            "## Eject\n\nWhen 5 lookups fail:\n\n```sh\ngit revert HEAD\n```\n\nRedis gets no traffic.\n\n".into(),
        ),
        ("## 🧪…## ⚠️", format!("## Poking it\n\nTwo cases stand out.\n{tests}\n\n")),
    ] {
        let text = changed(CACHE_PLAN, old, &new).replace('\n', "\r\n");
        let before = report(CACHE_PLAN, &text);
        assert!(before["score"] == 100 && before["unsure"] != 0 && before["passes_gate"] == true, "{before:#}");

        let fixture = workspace(CACHE_PLAN, &text);
        let [doubt] = &fixture.diagnostics(CACHE_PLAN)[..] else { panic!("one doubt is expected in {new}") };
        assert_eq!(doubt.severity(), Severity::Info);
        let (_, edits) = doubt.fixes(&fixture.snapshot()).remove(0).into_edits().unwrap();
        let settled = kleene_syntax::edit::apply(&text, &edits);
        let after = report(CACHE_PLAN, &settled);
        assert!(after["score"] == 100 && after["unsure"] == 0, "{settled}");
    }
}

#[test]
fn a_directive_for_one_criterion_takes_nothing_from_another() {
    let plan = |mark: &str| {
        let rows = format!("| 1 | Serve `/teams` in `routes.rb` {mark} |\n| 2 | Reword the subject in `invite.rb` |");
        report("a.md", &format!("# Implementation Plan\nResearchPack: none\n\n| # | Do |\n|-|-|\n{rows}\n"))
    };
    let (before, after) = (plan(""), plan("<!-- kleene: evidence[quality/file_changes] -->"));
    assert!(after["score"] == before["score"] && after["unsure"].as_f64() < before["unsure"].as_f64(), "{after:#}");
}

#[test]
fn what_a_directive_points_at_is_still_judged() {
    let pointed = |words: &str| {
        let section = format!("<!-- kleene: evidence[quality/success_criteria] -->\n## Cake\n\n{words}\n");
        codes(CACHE_PLAN, &changed(CACHE_PLAN, "## 📊…", &section))
    };
    assert_eq!(pointed("Most lookups hit the cache."), [""; 0]);
    assert_eq!(pointed("Everything works well."), ["success_criteria"]);
}

#[test]
fn a_pack_gets_the_rubric_that_it_passes() {
    let functions = "## Functions\n\n- `flag_on(name)`\n- `canary(share)`\n- `retreat(build)`\n\n## Open questions";
    let text = changed(DELIVERY, "## Open questions", functions).replace("Theme ", "");
    let report = report(DELIVERY, &text);
    assert!(report["kind"] != "api" && report["passes_gate"] == true, "{report:#}");
}

#[test]
fn in_a_document_of_filler_an_unknown_word_earns_nothing() {
    let mitigation = "## Risks\n- Drift. Mitigation: nurture stewards.\n";
    let earned = |rest: &str| {
        let card = scorecard("a.md", &format!("# Implementation Plan\nResearchPack: none\n{rest}\n{mitigation}"));
        card.rows.iter().find(|row| row.check.name() == "risks").unwrap().earned()
    };
    let names: String = ('A'..='Z').map(|letter| format!("Momentum compounds with {letter}flow.\n")).collect();
    assert_eq!(earned(&names), 0.0);
    let polls: String = (500..512).map(|period| format!("The worker polls `outbox` every {period} ms.\n")).collect();
    assert_eq!(earned(&polls), 3.3);
    for filler in [
        "Momentum compounds by 40% with `make test`.\n",
        // A routine command is no fact, and neither is one that has been said before.
        "Momentum compounds with `npm run test -- widget`.\n",
        "Momentum compounds in the `WidgetEngine`.\n",
    ] {
        assert_eq!(earned(&filler.repeat(16)), 0.0, "{filler}");
    }
}

#[test]
fn a_long_word_counts_alone_only_in_a_sound_document() {
    let is_answered = |rest: &str, answer: &str| {
        let plan =
            format!("# Implementation Plan\nResearchPack: none\n{rest}\n## Risks\n- Drift. Mitigation: {answer}.\n");
        scorecard("a.md", &plan).rows.iter().find(|row| row.check.name() == "risks").unwrap().earned() > 0.0
    };
    let facts = "The worker polls `outbox` every 500 ms.\n\nIt sends 20 rows at a time.\n\nIt waits on `lease_id`.\n";
    assert!(is_answered(facts, "use decimals"));
    assert!(!is_answered("", "use decimals"));
    assert!(!is_answered(facts, "operationalise the methodology"));
}

#[test]
fn other_tools_plans_are_left_alone() {
    for text in [
        "# Implementation Plan: Trails\n\n- [ ] Draw them\n",
        "# Notes\n\n```\n# ResearchPack: A\n```\n",
        "# Research Pack for trails\n",
        "# Trails Implementation Plan\n\nResearchPack\n",
    ] {
        assert_eq!(codes("trails.md", text), [""; 0], "{text}");
    }
    let fixture = Fixture::new("//- .kleene.yaml\nquality: {files: [plans/*.md]}\n//- plans/trail-plan.md\n# Trails\n");
    assert!(crate::is_in_role(&fixture.snapshot(), &Fixture::path("plans/trail-plan.md"), DocumentRole::Plan));
}

#[test]
fn a_plan_finds_its_pack() {
    let pack_of = |name: &str, body: &str| {
        report(name, &format!("# Implementation Plan: A\n\n{body}\n"))["pack"].as_str().map(str::to_owned)
    };
    for body in [
        "Based on: ResearchPack-cache.md",
        "**Depends On**: [the pack](../ResearchPack-cache.md)",
        "This follows the findings in ../ResearchPack-cache.md.",
        "- ResearchPack: `/gone/shop/ResearchPack-cache.md`",
    ] {
        assert_eq!(pack_of("plans/a.md", body).as_deref(), Some(CACHE), "{body}");
    }
    assert_eq!(pack_of("cache-plan.md", "").as_deref(), Some(CACHE));
    let held = format!("## 1. ResearchPack\n{}", text_of(CACHE).replace("\n## ", "\n### ").split_once('\n').unwrap().1);
    assert_eq!(pack_of("plans/a.md", &held).as_deref(), Some("plans/a.md"));
    assert_eq!(pack_of("plans/a.md", "See the ResearchPack."), None);
}

#[test]
fn the_name_of_a_file_shows_it_to_be_a_plans_pack() {
    let pack_among = |files: &[(&str, &str)]| {
        let files: String = files.iter().map(|(name, title)| format!("//- {name}\n# {title}\n")).collect();
        let fixture =
            Fixture::new(&format!("//- plan-tiles.md\n# Implementation Plan\nSee the ResearchPack.\n{files}"));
        let (snapshot, path) = (fixture.snapshot(), Fixture::path("plan-tiles.md"));
        match pairing::research_for(&snapshot, &path, &pairing::read(&snapshot, &path, |_| true).unwrap()) {
            pairing::Research::Pack(pack, _) => Some(file_name(&pack).to_owned()),
            _ => None,
        }
    };
    for name in ["ResearchPack-tiles.md", "tiles-research.md", "research-pack-maps.md"] {
        assert_eq!(pack_among(&[(name, "A floor plan in tiles"), ("notes.md", "Notes")]).as_deref(), Some(name));
    }
    assert_eq!(pack_among(&[("ResearchPack-tiles.md", "Implementation Plan"), ("tiles-plan.md", "Tiles")]), None);
}

#[test]
fn lists_with_a_paragraph_between_them_are_not_one_series() {
    let plan = "# Implementation Plan\nResearchPack: none\n\n\
        - [ ] `csv.rs` streams rows through `csv::Writer` · proof: `cargo test csv`\n\
        - [ ] `orders.rs` gets `GET /orders.csv` · proof: the browser downloads a file\n\
        - [ ] `csv.rs` quotes cells that start with `=` · proof: Excel shows the formula as text\n\nSnags\n\n\
        - Formulas run: quote them\n- Queries hang: they time out\n\n\
        | | Threat | Counter |\n|-|-|-|\n| R1 | Demo accounts show | filter on `is_demo` |\n| R2 | Memory grows | stream |\n";
    let found = codes("a.md", plan);
    assert!(!found.contains(&"verification") && !found.contains(&"api_mismatch"), "{found:?}");
}

#[test]
fn good_plans_in_odd_forms_have_no_grave_defect() {
    let notes = "# Implementation Plan\nResearchPack: none\n\nsteps\n\
        [1] move the 14 colours in theme.css into variables ~1h\n    => screenshots are unchanged\n\
        [2] add a dark block to theme.css ~1h\n    => `npm run test:visual` passes\n\n\
        tests\nfirst visit with a dark desktop; toggle then reload; storage blocked\n\n\
        risks\nflash of white on load => inline the token script\ncharts keep dark text => read the variables\n\
        logo vanishes => ship an inverted svg\n\n\
        rollback\nif complaints exceed 5: `git revert dark-v1`, then the toggle is gone from the header\n\n\
        done\nall pages score 4.5:1 contrast in both schemes\n";
    let days = "# Implementation Plan\nResearchPack: none\n\
        ## Monday\nSplit flash into two slots in `parts.csv`. Afterwards `idf.py size` lists both.\n\
        ## Restore drill\nBoot from the idle slot in `main/boot.c`. The log prints slot B.\n\
        ## Tests\nPull the plug at 50%. Serve a truncated image.\n\
        ## Risks\n- Power fails mid-write ✔ keep the old slot\n- The server is spoofed ✔ sign each image\n\
        - All ask at once ✔ each waits a random hour\n\
        ## Retreat\nOnce 1% of devices fail to check in, run `fleetctl pin 2.3.1`. The dashboard climbs back to 99%.\n\
        ## Success\n4,950 devices run the new build within a week.\n";
    let setting = days.replace("## Retreat", "## Rollback").replace("run `fleetctl pin 2.3.1`", "set `OTA=off`");
    for plan in [notes, days, &setting] {
        let card = scorecard("a.md", plan);
        let grave = card.defects().filter(|(_, defect)| defect.severity != Severity::Info);
        assert_eq!(grave.map(|(_, defect)| defect.message()).collect::<Vec<_>>(), [""; 0], "{plan}");
    }
}

#[test]
fn a_field_under_a_heading_for_the_api_is_not_its_name() {
    let pack = "# ResearchPack: tinylru\nRun `npm install tinylru@2.1.0`.\n## API\n- Capacity: fixed at creation\n";
    assert!(!codes("a.md", pack).contains(&"library"));
}

#[test]
fn work_and_sources_may_be_told_in_passing() {
    let pack = "# ResearchPack: argon2 23.1.0\n| Call | Read at |\n|-|-|\n\
        | `Hasher.hash(secret: str) -> str` | https://argon2.dev/api#one |\n\
        | `Hasher.verify(digest: str) -> bool` | https://argon2.dev/api#two |\n\
        | `Hasher.is_stale(digest: str) -> bool` | same page |\n\n\
        We need to widen the column to 128 bytes. We also have to rehash bcrypt users at login.\n\n\
        Nobody has decided how much memory a login may take.\n";
    let card = scorecard("a.md", pack);
    for name in ["api_sources", "checklist", "open_questions"] {
        assert!(card.defects().all(|(row, _)| row.check.name() != name), "{name}");
    }
}

#[test]
fn scrambled_documents_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let lines: Vec<&str> = FILES.iter().flat_map(|file| file.1.lines()).collect();
    for round in 0..150 {
        let mut line = || {
            let line = lines[random.usize(..lines.len())];
            line.chars()
                .take(random.usize(..120))
                .chain(["\n", "\n", "é\n  ", " <!-- a -->\n> "][random.usize(..4)].chars())
                .collect::<String>()
        };
        let title =
            ["# ResearchPack: A", "# ResearchPack: Patterns", "# Implementation Plan\nBased on: ResearchPack-cache.md"]
                [round % 3];
        let score = report("a.md", &format!("{title}\n{}", (0..60).map(|_| line()).collect::<String>()))["score"]
            .as_f64()
            .unwrap();
        assert!((0.0..=100.0).contains(&score));
    }
}

#[test]
fn sections_are_found_under_other_names() {
    for (name, old, new) in [
        (CACHE_PLAN, "## 🔄…\n", "## Backing out"),
        (CACHE, "## ✅…\n", "## Recommended actions"),
        (CACHE, "## ✅…\n", "## Adoption roadmap"),
        (CACHE, "## ❓…\n", "## Still unknown"),
    ] {
        assert_eq!(codes(name, &changed(name, old, new)), [""; 0], "{new}");
    }
}

#[test]
fn a_document_past_the_limit_gets_one_finding() {
    assert_eq!(codes("a.md", &format!("# ResearchPack: A\n{}", "Go on. ".repeat(150_000))), ["limit"]);
}

#[test]
fn big_documents_are_read_to_their_end() {
    for (start, piece, evidence) in [
        (
            "# Implementation Plan\nResearchPack: none\n## Phase 1\n",
            "### Step @: Move\nrows over\n",
            "10000 of 10000 steps",
        ),
        ("# ResearchPack: A\n## Endpoints\n", "- GET /a@\n", "0 of 10000 APIs"),
        (
            "# Implementation Plan\nResearchPack: none\n## Work\n",
            "@. Add the `retry` test to `a@.rs`, as in step @.\n",
            "10000 of 10000 steps",
        ),
        ("# ResearchPack: A\n## Sources\n", "https://a.dev/@ ", "10000 of 10000 URLs"),
    ] {
        let body: String = (0..10_000).map(|number| piece.replace('@', &number.to_string())).collect();
        let categories = report("a.md", &format!("{start}{body}"))["categories"].to_string();
        assert!(categories.contains(evidence), "{categories}");
    }
}
