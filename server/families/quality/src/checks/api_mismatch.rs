use kleene_lint::check;
use kleene_syntax::pattern;
use kleene_syntax::wording::{and, code, count};
use kleene_syntax::words::words;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::apis::{Api, documented};
use crate::model::calls::{Call, calls, snippets};
use crate::model::outline::{Line, Outline, any_holds, is_comment};
use crate::model::pairing::Research;
use crate::model::plan::Plan;
use crate::scoring::verdict::{CRITICAL, Defect, Verdict};

check! {
    /// A plan makes a call that its pack does not document, or it has no pack.
    ///
    /// A call that no source backs may be made up, and then fails only once the code is written.
    ///
    /// The plan calls a member of something that the pack documents, and the pack has no such member, or its signature
    /// takes another number of arguments. A variable counts as a documented class if the plan makes it from that
    /// class. Names that the plan defines, built-ins, other libraries, and code that the plan calls old, wrong or
    /// rejected never count. A plan that needs no pack says `ResearchPack: none`.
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
}

fn run(plan: &Plan<'_>) -> Verdict {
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
    /// Each API's place, by its path.
    places: FxHashMap<String, usize>,
    /// The places of each receiver's APIs. Plain functions are under the empty name.
    members: FxHashMap<String, Vec<usize>>,
    /// What the pack's own code calls a documented class or its module: `client` for `Client`.
    aliases: FxHashMap<String, String>,
    /// The last name of all that it documents or calls.
    names: FxHashSet<String>,
    /// Every name that it calls anywhere, with the numbers of arguments that it passes.
    used: FxHashMap<String, Vec<usize>>,
    words: FxHashSet<&'a str>,
}

impl<'a> Known<'a> {
    fn new(pack: &'a Outline) -> Known<'a> {
        let apis = documented(pack);
        let places: FxHashMap<String, usize> =
            apis.iter().enumerate().map(|(place, api)| (api.path.clone(), place)).collect();
        let mut members: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let mut names = FxHashSet::default();
        for (place, api) in apis.iter().enumerate().filter(|(_, api)| !api.path.contains('/')) {
            let (owner, name) = api.path.rsplit_once('.').unwrap_or(("", &api.path));
            members.entry(owner.to_owned()).or_default().push(place);
            names.insert(name.to_owned());
        }
        let title: FxHashSet<&str> = pack.title().into_iter().flat_map(|title| words(title.head())).collect();
        let mut used: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let mut aliases = FxHashMap::default();
        let disowned = disowned(pack);
        for (index, line) in pack.lines.iter().enumerate().filter(|(index, _)| !disowned[*index]) {
            for snippet in snippets(&pack.lines, index) {
                for call in calls(&snippet) {
                    let passed = call.arguments.as_ref().map(Vec::len).filter(|_| line.is_code());
                    used.entry(call.path()).or_default().extend(passed);
                    names.insert(call.name.to_owned());
                    let Some(receiver) = call.receiver.filter(|receiver| !members.contains_key(*receiver)) else {
                        continue;
                    };
                    let class = capitalised(receiver);
                    if places.contains_key(&member(&class, call.name)) {
                        aliases.insert(receiver.to_owned(), class);
                    } else if title.contains(receiver) && places.contains_key(call.name) {
                        aliases.insert(receiver.to_owned(), String::new());
                    }
                }
            }
        }
        Known {
            apis,
            places,
            members,
            aliases,
            names,
            used,
            words: pack.lines.iter().flat_map(|line| words(&line.text)).collect(),
        }
    }

    /// The documented receiver that a constructor makes: `Client` or `client` for `httpx.Client`.
    fn class_made_by(&self, origin: &str) -> Option<&str> {
        let maker = origin.strip_suffix("::new").unwrap_or(origin);
        let (module, class) = maker.rsplit_once(['.', ':']).unwrap_or(("", maker));
        let spellings = [class.to_owned(), class.to_lowercase()];
        // `redis.Redis()` makes a client, and not the module.
        let mut owners = spellings.iter().filter(|owner| class.starts_with(char::is_uppercase) && *owner != module);
        owners.find_map(|owner| Some(self.members.get_key_value(owner)?.0.as_str()))
    }

    /// Whether a value's maker or module is named in the pack. A local module may well hand on the library's object.
    fn is_from_pack(&self, origin: &str) -> bool {
        origin.starts_with(['.', '~'])
            || origin.starts_with("@/")
            || words(origin).all(|word| self.words.contains(word))
    }

    /// `None` if the pack has nothing to say about a call.
    fn compare(&self, call: &Call<'_>, class: Option<&str>, is_code: bool) -> Option<Result<(), (String, &Api<'a>)>> {
        let (path, receiver) = (call.path(), call.receiver.unwrap_or_default());
        let alias = class
            .or_else(|| self.aliases.get(receiver).map(String::as_str))
            .filter(|_| !self.members.contains_key(receiver));
        let owner = alias.unwrap_or(receiver);
        let documented = member(owner, call.name);
        let Some(api) = self.places.get(&documented).map(|&place| &self.apis[place]) else {
            let members = call.receiver.and(self.members.get(owner))?;
            let first = &self.apis[*members.first()?];
            // An alias is a guess, so any use of the name in the pack clears the call.
            let is_known = self.used.contains_key(&path)
                || self.places.contains_key(call.name)
                || (alias.is_some() && self.names.contains(call.name));
            let fault = || {
                format!(
                    "The plan calls {}, but the pack has only {}",
                    code(&path),
                    and(members.iter().take(6).map(|&place| code(&self.apis[place].path)))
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
            || [&path, &documented].iter().any(|path| self.used.get(*path).is_some_and(|used| used.contains(&passed)));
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

fn member(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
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

/// For each line, whether it is a comment, or shows what is to go or what not to do.
fn disowned(outline: &Outline) -> Vec<bool> {
    let set_aside = outline.whole().outermost(|part| {
        part.level() > 1
            && pattern!(r"^(alternatives?|rejected|out of scope|non-goals|current (state|behaviou?r))\b")
                .is_match(part.title())
    });
    // A comment such as `// Before` holds to the end of its fence, or to one such as `// After`.
    let mut old_fence = None;
    let judge = |line: &Line| {
        let fence = line.fence.as_ref().map(|fence| fence.start);
        let is_remark = line.is_code() && is_comment(&line.text);
        if is_remark
            && pattern!(r"^\W*(before|old|current(ly)?|wrong|bad|don't)( code| way| api)?\s*([:(-]|$)|❌")
                .is_match(&line.text)
        {
            old_fence = fence;
        } else if is_remark && pattern!(r"^\W*(after|new|now|right|correct|good|do)\b|✅").is_match(&line.text) {
            old_fence = None;
        }
        is_remark
            || (fence.is_some() && fence == old_fence)
            || any_holds(&set_aside, line.span)
            || is_disowned(outline, line)
    };
    outline.lines.iter().map(judge).collect()
}

fn is_disowned(outline: &Outline, line: &Line) -> bool {
    let is_removed = line.language() == Some("diff") && line.text.starts_with('-');
    let is_warned_of = !line.is_code()
        && pattern!(r"\b(not|never|no|avoid|instead|replaces?|replacing|remove[sd]?|deprecated)\b|n't|❌")
            .is_match(&line.text);
    is_removed
        || is_warned_of
        || pattern!(r"^(before|old|current|existing|wrong|bad)( code| implementation)?$")
            .is_match(outline.part_of(line).title())
}
