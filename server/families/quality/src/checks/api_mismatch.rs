use std::path::Path;

use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::{code, count};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::bindings::{bindings, defined_in};
use crate::model::calls::{calls, snippets};
use crate::model::disowned::disowned;
use crate::model::known_calls::KnownCalls;
use crate::model::outline::Outline;
use crate::model::pairing::Research;
use crate::model::plan::Plan;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A plan makes a call that its pack does not document, or it has no pack.
    ///
    /// A call that no source backs may be made up, and then fails only once the code is written.
    ///
    /// The plan calls a member of something that the pack documents, and the pack has no such member, or its signature
    /// takes another number of arguments. A variable counts as a documented class if the plan makes it from that
    /// class. Names that the plan defines, methods that any value has, other libraries, and code that the plan calls
    /// old, wrong or rejected never count. A plan that needs no pack says `ResearchPack: none`.
    ///
    /// ```markdown bad
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ~~~js
    /// lru.fetch(key)
    /// ~~~
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Key APIs
    /// - `lru.get(key: string): Value`
    /// ```
    ///
    /// ```markdown good
    /// //- plan.md
    /// # Implementation Plan: Caching
    /// Based on: ResearchPack.md
    /// ~~~js
    /// lru.get(key)
    /// ~~~
    /// //- ResearchPack.md
    /// # ResearchPack: tinylru
    /// ## Key APIs
    /// - `lru.get(key: string): Value`
    /// ```
    code: "quality/api_mismatch",
    severity: Error,
    reads: Plan,
    traits: Traits::new(&[
        Criterion::new(Rubric::Plan, Category::Alignment, 10, "APIs match the pack")
            .with_section("API Alignment Check"),
    ]),
}

fn run(plan: &Plan<'_>) -> Assessment {
    match plan.research {
        Research::Pack(path, pack) => compare(plan, path, pack),
        Research::Waived => Assessment::met("The plan says that it has no pack"),
        Research::Missing(named) => {
            let (fault, span) =
                named.as_ref().map_or(("No research pack is found".into(), plan.outline.anchor()), |(name, span)| {
                    (format!("The research pack {} is not found", code(name)), *span)
                });
            Assessment::failed(Defect::new(
                CRITICAL,
                span,
                format!("{fault}, so the plan's calls cannot be checked"),
                "Name its file after `Based on:`, or write `ResearchPack: none`",
            ))
        }
    }
}

fn compare(plan: &Plan<'_>, pack_path: &Path, pack: &Outline) -> Assessment {
    let known = KnownCalls::new(pack);
    let own = defined_in(plan.outline);
    let (mut compared, mut defects) = (0, Vec::new());
    let mut foreign: FxHashSet<&str> = FxHashSet::default();
    let mut instances: FxHashMap<&str, &str> = FxHashMap::default();
    let disowned = disowned(plan.outline);
    for (index, line) in plan.outline.lines.iter().enumerate() {
        for (name, origin) in bindings(&line.text) {
            match known.class_made_by(origin) {
                Some(class) => instances.insert(name, class),
                None => instances.remove(name),
            };
            if known.is_from_pack(origin) {
                foreign.remove(name)
            } else {
                foreign.insert(name)
            };
        }
        for snippet in snippets(&plan.outline.lines, index).iter().filter(|_| !disowned[index]) {
            for call in calls(snippet).filter(|call| {
                !own.contains(call.name)
                    && !call.receiver.is_some_and(|receiver| own.contains(receiver) || foreign.contains(receiver))
            }) {
                let class = call.receiver.and_then(|receiver| instances.get(receiver).copied());
                let Some(outcome) = known.compare(&call, class, line.is_code()) else { continue };
                compared += 1;
                if let Err((fault, api)) = outcome {
                    let defect = Defect::new(
                        CRITICAL,
                        plan.outline.locate(line.span, &call.path()),
                        fault,
                        "Use what the pack documents, or add this call to it with a source",
                    );
                    defects.push(Defect {
                        related: Some((pack_path.to_owned(), api.line.span, "what the pack documents")),
                        ..defect
                    });
                }
            }
        }
    }
    match defects.len() {
        0 if compared == 0 => Assessment::met("The plan calls nothing that the pack documents"),
        0 => Assessment::met(format!("All APIs match the pack, in {}", count(compared, "call"))),
        wrong => {
            Assessment::partly(0.0, format!("{wrong} of {} do not match the pack", count(compared, "call")), defects)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{CACHE_PLAN, Fixture, check_points, codes, lost, text_of};

    #[test]
    fn one_wrong_call_costs_every_point() {
        check_points(
            &CHECK,
            0.0,
            "
# Implementation Plan: A
Based on: ResearchPack.md
```js
lru.get(key)
lru.fetch(key)
#<^^^^^^^ error: the pack has only `lru.get`
```
//- ResearchPack.md
# ResearchPack: A
## Key APIs
- `lru.get(key: string): Value`
",
        );
    }

    #[test]
    fn only_the_packs_own_objects_can_mismatch() {
        for code in [
            "const redis = new FakeStore()\nredis.fetch(key)",
            "import redis from 'other-cache'\nredis.fetch(key)",
            "redis.fetch = key => redis.get(key)\nredis.fetch(key)",
            "await redis.get(key).then(parse); redis.toString(); other.fetch(key); JSON.parse(a, b, c)",
            "redis.del(a, b, c); redis.get(...keys) // not redis.fetch(key)",
            "redis.setex(\n  key,\n  60,\n  `${a}, ${b}`,\n)",
        ] {
            assert_eq!(
                codes(
                    CACHE_PLAN,
                    &format!("{}\n```ts\n{code}\n```\nNever call `redis.keys('*')`.\n", text_of(CACHE_PLAN))
                ),
                [""; 0],
                "{code}"
            );
        }
        let wrong =
            format!("{}\n```ts\nthis.redis = new Redis(url)\nthis.redis.fetch(key)\n```\n", text_of(CACHE_PLAN));
        assert_eq!(codes(CACHE_PLAN, &wrong), ["api_mismatch"]);
    }

    #[test]
    fn calls_are_matched_through_classes_and_modules() {
        let pack = "# ResearchPack: chi\n## Key APIs\n- `Client.get(url: str): Reply`\n- `func Param(r *Request, key string) string`\n\
            ### `Reply.check`\n```\ndef check(self) -> Reply\n```\n\
            ## Example\n```\nreply.check()\nchi.Param(r, id)\n```\n";
        for (code, is_wrong) in [
            ("api = Client()\napi.get(url)\nreply.check()\nchi.Param(r, id)", false),
            ("api = Client()\napi.fetch(url)", true),
            ("api = Client()\napi = other()\napi.fetch(url)", false),
            ("client.fetch(url)", false),
            ("reply.check(true)", true),
            ("chi.Param(id)", true),
            ("chi.Lookup(id)", true),
            ("// Before\nchi.Lookup(id)\n// After\nchi.Param(r, id)", false),
            ("// Before\nchi.Param(r, id)\n// After\nchi.Lookup(id)", true),
            ("/*\n * chi.Lookup(id)\n */", false),
            ("```\n## Alternatives considered\n```\nchi.Lookup(id)", false),
        ] {
            let plan = format!("# Implementation Plan\nBased on: ResearchPack.md\n```\n{code}\n```\n");
            let fixture = Fixture::new(&format!("//- ResearchPack.md\n{pack}//- plan.md\n{plan}"));
            let is_found = fixture.diagnostics("plan.md").iter().any(|found| found.check().name() == "api_mismatch");
            assert_eq!(is_found, is_wrong, "{code}");
        }
    }

    #[test]
    fn stars_and_defaults_make_arguments_optional() {
        for signature in ["sms.send(**params) -> Reply", "sms.send(to:, text:, sender: nil)"] {
            let plan = "# Implementation Plan\nBased on: ResearchPack.md\n```\nsms.send(to: a, text: b)\n```\n";
            check_points(
                &CHECK,
                10.0,
                &format!("{plan}//- ResearchPack.md\n# ResearchPack: A\n## Key APIs\n- `{signature}`\n"),
            );
        }
    }

    #[test]
    fn only_a_plain_statement_waives_the_pack() {
        for (sentence, is_waived) in [
            ("No ResearchPack is needed.", true),
            ("_No research pack is needed._", true),
            ("Do not start without a ResearchPack.", false),
            ("No research pack exists.", true),
            ("No research pack covers the retries.", false),
            ("Stop if no ResearchPack exists.", false),
        ] {
            assert_eq!(!lost(&format!("# Implementation Plan\n{sentence}\n"), &CHECK), is_waived, "{sentence}");
        }
    }
}
