use rustc_hash::{FxHashMap, FxHashSet};

use crate::quality::apis::{Api, documented};
use crate::quality::calls::{Call, calls, snippets};
use crate::quality::outline::{Line, Outline};
use crate::quality::pairing::Research;
use crate::quality::plan::Plan;
use crate::quality::verdict::{CRITICAL, Defect, Verdict};
use crate::quality::words::words;
use crate::wording::{and, code, count};

check! {
    /// A plan makes a call that its pack does not document, or it has no pack.
    ///
    /// The plan calls a member of something that the pack documents, and the pack has no such member, or its signature takes
    /// another number of arguments. Names that the plan defines, built-ins, other libraries, and code that the plan calls old
    /// or wrong never count. A plan that needs no pack says `ResearchPack: none`.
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
    "quality/api_mismatch", Error
}

pub(in crate::quality) fn judge(plan: &Plan<'_>) -> Verdict {
    let (pack_path, pack) = match plan.research {
        Research::Pack(path, pack) => (path, pack),
        Research::Waived => return Verdict::met("The plan says that it has no pack"),
        Research::Missing(named) => {
            let (fault, span) =
                named.as_ref().map_or(("No research pack is found".into(), plan.outline.anchor()), |(name, span)| {
                    (format!("The research pack {} is not found", code(name)), *span)
                });
            return Verdict::failed(Defect::new(
                CRITICAL,
                span,
                format!("{fault}, so the plan's calls cannot be checked"),
                "Name its file after `Based on:`, or write `ResearchPack: none`",
            ));
        }
    };
    let known = Known::new(pack);
    let own = defined_in(plan.outline);
    let (mut compared, mut defects) = (0, Vec::new());
    let mut foreign: FxHashSet<&str> = FxHashSet::default();
    for (index, line) in plan.outline.lines.iter().enumerate() {
        for (name, origin) in bindings(&line.text) {
            if known.is_from_pack(origin) {
                foreign.remove(name)
            } else {
                foreign.insert(name)
            };
        }
        for snippet in snippets(&plan.outline.lines, index).iter().filter(|_| !is_disowned(plan.outline, line)) {
            for call in calls(snippet).filter(|call| {
                !own.contains(call.name)
                    && !call.receiver.is_some_and(|receiver| own.contains(receiver) || foreign.contains(receiver))
            }) {
                let Some(outcome) = known.compare(&call, line.is_code()) else { continue };
                compared += 1;
                if let Err((fault, api)) = outcome {
                    let defect = Defect::new(
                        CRITICAL,
                        plan.outline.locate(line, &call.path()),
                        fault,
                        "Use what the pack documents, or add this call to it with a source",
                    );
                    defects.push(Defect {
                        related: Some((pack_path.clone(), api.line.span, "what the pack documents")),
                        ..defect
                    });
                }
            }
        }
    }
    match defects.len() {
        0 if compared == 0 => Verdict::met("The plan calls nothing that the pack documents"),
        0 => Verdict::met(format!("All APIs match the pack, in {}", count(compared, "call"))),
        wrong => Verdict::partly(0.0, format!("{wrong} of {} do not match the pack", count(compared, "call")), defects),
    }
}

/// What a pack says about calls.
struct Known<'a> {
    apis: Vec<Api<'a>>,
    /// Every name that it calls anywhere, with the numbers of arguments that it passes.
    used: FxHashMap<String, Vec<usize>>,
    words: FxHashSet<&'a str>,
}

impl<'a> Known<'a> {
    fn new(pack: &'a Outline) -> Known<'a> {
        let apis = documented(pack);
        let mut used: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, line) in pack.lines.iter().enumerate().filter(|(_, line)| !is_disowned(pack, line)) {
            for snippet in snippets(&pack.lines, index) {
                for call in calls(&snippet) {
                    let passed = call.arguments.as_ref().map(Vec::len).filter(|_| line.is_code());
                    used.entry(call.path()).or_default().extend(passed);
                }
            }
        }
        Known { apis, used, words: pack.lines.iter().flat_map(|line| words(&line.text)).collect() }
    }

    /// Whether a value's maker or module is named in the pack. A local module may well hand on the library's object.
    fn is_from_pack(&self, origin: &str) -> bool {
        origin.starts_with(['.', '~'])
            || origin.starts_with("@/")
            || words(origin).all(|word| self.words.contains(word))
    }

    /// `None` if the pack has nothing to say about a call.
    fn compare(&self, call: &Call<'_>, is_code: bool) -> Option<Result<(), (String, &Api<'a>)>> {
        let path = call.path();
        let Some(api) = self.apis.iter().find(|api| api.path == path) else {
            let prefix = format!("{}.", call.receiver?);
            let members: Vec<&Api<'a>> = self.apis.iter().filter(|api| api.path.starts_with(&prefix)).collect();
            let first = *members.first()?;
            let is_known = self.used.contains_key(&path) || self.apis.iter().any(|api| api.path == call.name);
            let fault = || {
                format!(
                    "The plan calls {}, but the pack has only {}",
                    code(&path),
                    and(members.iter().take(6).map(|api| code(&api.path)))
                )
            };
            return Some(if is_known { Ok(()) } else { Err((fault(), first)) });
        };
        // In prose, `get()` is only a name.
        let arguments = call.arguments.as_ref().filter(|all| {
            (is_code || !all.is_empty()) && !all.iter().any(|argument| argument.starts_with(['.', '…', '*', '/']))
        });
        let (Some(passed), Some(arity)) = (arguments.map(Vec::len), api.arities.first()) else { return Some(Ok(())) };
        let fits = api.arities.iter().any(|arity| arity.contains(&passed))
            || self.used.get(&path).is_some_and(|used| used.contains(&passed));
        let takes = match (*arity.start(), *arity.end()) {
            (least, most) if least == most => least.to_string(),
            (least, usize::MAX) => format!("at least {least}"),
            (least, most) => format!("{least} to {most}"),
        };
        Some(if fits {
            Ok(())
        } else {
            Err((
                format!(
                    "The plan passes {} to {}, but in the pack it takes {takes}",
                    count(passed, "argument"),
                    code(&path)
                ),
                api,
            ))
        })
    }
}

/// The functions, classes and members that a plan's code declares.
fn defined_in(plan: &Outline) -> FxHashSet<&str> {
    let declaration = pattern!(
        r"\b(?:function|def|fn|func|class|struct|interface)\s+(?:\([^)]*\)\s*)?(\w+)|\.(\w+)\s*=[^=]|\b(?:const|let)\s+(\w+)\s*=\s*(?:async\s*)?\("
    );
    let code = plan.lines.iter().filter(|line| line.is_code());
    let declared: FxHashSet<&str> = code
        .flat_map(|line| declaration.captures_iter(&line.text))
        .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
        .collect();
    // `this.client = …` stores a value, and `bindings` decides whose it is.
    let stored: FxHashSet<&str> =
        plan.lines.iter().flat_map(|line| bindings(&line.text)).map(|(name, _)| name).collect();
    &declared - &stored
}

/// The names that a line binds, each with the maker or module that it comes from.
fn bindings(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let made = pattern!(
        r#"(\w+)(?:: *[\w.<>]+)? *:?= *(?:await +)?(?:new +|&)?(?:require\(['"]([^'"]+)|([\w.:]+) *[({<]|([{\[]))"#
    )
    .captures_iter(code);
    let imported = pattern!(r#"import\W+(\w+)[^'"]* from ['"]([^'"]+)"#).captures_iter(code);
    made.chain(imported).filter_map(|found| {
        let origin = found.iter().skip(2).flatten().next()?.as_str();
        // A literal comes from nowhere that a pack could name.
        Some((found.get(1)?.as_str(), if origin.starts_with(['{', '[']) { "LiteralValue" } else { origin }))
            .filter(|_| !["function", "async"].contains(&origin))
    })
}

/// Whether a line shows what is to go, or what not to do.
fn is_disowned(outline: &Outline, line: &Line) -> bool {
    let is_removed = line.fence.as_ref().is_some_and(|(_, language)| language == "diff") && line.text.starts_with('-');
    let is_warned_of = !line.is_code()
        && pattern!(r"\b(not|never|no|avoid|instead|replaces?|replacing|remove[sd]?|deprecated)\b|n't|❌")
            .is_match(&line.text);
    is_removed
        || is_warned_of
        || pattern!(r"^(before|old|current|existing|wrong|bad)( code| implementation)?$")
            .is_match(outline.part_of(line).title())
}
