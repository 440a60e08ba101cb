//! The calls that a pack vouches for.

use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::wording::{and, code, count};
use kleene_syntax::words::{name_parts, words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::apis::{Api, documented};
use super::calls::{Call, calls, snippets};
use super::disowned::disowned;
use super::outline::Outline;

/// What a pack says about calls.
pub(crate) struct KnownCalls<'a> {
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
    /// The words of its code spans, in lower case.
    named: FxHashSet<String>,
}

impl<'a> KnownCalls<'a> {
    pub(crate) fn new(pack: &'a Outline) -> KnownCalls<'a> {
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
        let named = pack.lines.iter().zip(&disowned).filter(|(line, is_disowned)| !line.is_code() && !**is_disowned);
        KnownCalls {
            apis,
            places,
            members,
            aliases,
            names,
            used,
            named: named.flat_map(|(line, _)| line.code_spans()).flat_map(words).map(str::to_lowercase).collect(),
            words: pack.lines.iter().flat_map(|line| words(&line.text)).collect(),
        }
    }

    /// The documented receiver that a constructor makes: `Client` or `client` for `httpx.Client`.
    pub(crate) fn class_made_by(&self, origin: &str) -> Option<&str> {
        let maker = origin.strip_suffix("::new").unwrap_or(origin);
        let (module, class) = maker.rsplit_once(['.', ':']).unwrap_or(("", maker));
        let spellings = [class.to_owned(), class.to_lowercase()];
        // `redis.Redis()` makes a client, and not the module.
        let mut owners = spellings.iter().filter(|owner| class.starts_with(char::is_uppercase) && *owner != module);
        owners.find_map(|owner| Some(self.members.get_key_value(owner)?.0.as_str()))
    }

    /// Whether a value's maker or module is named in the pack. A local module may well hand on the library's object.
    pub(crate) fn is_from_pack(&self, origin: &str) -> bool {
        origin.starts_with(['.', '~'])
            || origin.starts_with("@/")
            || words(origin).all(|word| self.words.contains(word))
    }

    /// `None` if the pack has nothing to say about a call.
    pub(crate) fn compare(
        &self,
        call: &Call<'_>,
        class: Option<&str>,
        is_code: bool,
    ) -> Option<Result<(), (String, &Api<'a>)>> {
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
            let is_known = is_on_any_value(call.name)
                || self.used.contains_key(&path)
                || self.places.contains_key(call.name)
                || (!self.names.contains(call.name) && self.named.contains(&call.name.to_lowercase()))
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

/// Whether a language may give a method to every value. Those that convert or visit it start with a preposition, as
/// `toString`, `as_ref` and `forEach` do.
fn is_on_any_value(method: &str) -> bool {
    name_parts(method).first().is_some_and(|first| closed_class(first) == Some(Class::Preposition))
        || ["clone", "unwrap", "expect", "bind", "map", "filter", "then", "catch"].contains(&method)
}

fn member(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}
