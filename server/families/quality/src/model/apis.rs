//! The APIs that a pack documents.

use std::ops::RangeInclusive;

use kleene_syntax::pattern;
use rustc_hash::FxHashMap;

use super::calls::{Call, calls, snippets};
use super::outline::{Line, Outline, Part, any_holds};

pub(crate) struct Api<'a> {
    /// `client.get`, or `GET /users`.
    pub(crate) path: String,
    /// Where it is first named.
    pub(crate) line: &'a Line,
    /// Whether it gives the types of its parameters or of its result.
    pub(crate) is_typed: bool,
    /// The numbers of arguments that its signatures take. Empty if the pack only names or calls it.
    pub(crate) arities: Vec<RangeInclusive<usize>>,
}

pub(crate) fn api_sections(outline: &Outline) -> Vec<Part<'_>> {
    outline.sections(pattern!(r"\b(apis|endpoints?|functions|methods|signatures?|interfaces?)\b|\bapi (ref|doc|surface|summary|overview|details)|^((key|core|main|public|the) )?api$"))
}

/// What starts a line, heading, item or row in a section on APIs, or any heading that is a call.
pub(crate) fn documented(outline: &Outline) -> Vec<Api<'_>> {
    let sections = api_sections(outline);
    let (mut apis, mut places): (Vec<Api<'_>>, FxHashMap<String, usize>) = Default::default();
    let mut named_by_heading: Option<Part<'_>> = None;
    let mut describes_exchange: FxHashMap<usize, bool> = FxHashMap::default();
    for (index, line) in outline.lines.iter().enumerate() {
        let part = outline.part_of(line);
        let is_under_one = named_by_heading.is_some_and(|heading| heading.extent().contains(line.span));
        if !line.is_heading() && !is_under_one && !any_holds(&sections, line.span) {
            continue;
        }
        let is_usage = [part]
            .into_iter()
            .chain(part.ancestors())
            .any(|part| pattern!(r"^(example|usage|sample)s?$").is_match(part.title()));
        let mut pieces = if line.is_code() {
            snippets(&outline.lines, index)
        } else {
            line.code_spans().take(2).map(str::to_owned).collect()
        };
        if pieces.is_empty() && line.fence.as_ref().is_none_or(|_| !line.text.contains('(')) {
            pieces.push(line.text.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned());
        }
        for mut api in pieces.iter().filter(|_| !is_usage).filter_map(|piece| read(piece, line)) {
            // An endpoint has no signature; its request or response stands in.
            api.is_typed |= api.path.contains('/')
                && *describes_exchange.entry(part.heading().span().start()).or_insert_with(|| {
                    part.heading().mentions(pattern!(r"\b(returns?|response|body|param\w*)\b|→|->"))
                });
            // Under a heading for `client.get`, a signature may leave the receiver out.
            let own = apis.last().filter(|last| is_under_one && last.path.ends_with(&format!(".{}", api.path)));
            let headed = pattern!(r"^\W*(\w+)(?:\.|::|#)(\w+)\W*$").captures(part.heading().head());
            if let Some(name) = headed.filter(|name| name[2] == api.path) {
                api.path = format!("{}.{}", &name[1], &name[2]);
            }
            let path = own.map_or(&api.path, |last| &last.path).clone();
            match places.get(&path) {
                Some(&place) => {
                    apis[place].is_typed |= api.is_typed;
                    apis[place].arities.extend(api.arities);
                }
                None if is_under_one && !line.is_heading() && !api.is_typed => {}
                None => {
                    if line.is_heading() {
                        named_by_heading = Some(part);
                        api.is_typed |=
                            part.labelled(pattern!("^(param|argument|return)")).iter().any(|field| field.says(1));
                    }
                    places.insert(path, apis.len());
                    apis.push(api);
                }
            }
        }
    }
    apis
}

fn read<'a>(code: &str, line: &'a Line) -> Option<Api<'a>> {
    if let Some(endpoint) = pattern!(r"^(?-i:GET|POST|PUT|PATCH|DELETE) +(/|http)\S*").find(code) {
        return Some(Api { path: endpoint.as_str().to_owned(), line, is_typed: false, arities: Vec::new() });
    }
    let call = calls(code).next()?;
    let before = &code[..call.start];
    let is_declared = pattern!(
        r"^\s*((export|declare|default|pub|public|static|async|function|def|fn|class|new|func( \([^)]*\))?) )*$"
    )
    .is_match(before);
    let is_statement = pattern!(r"^((const|let|var) )?([\w{}\[\], ]+ :?= )?(await |new )*$").is_match(before);
    let is_typed = is_declared && is_typed(&call, before);
    let arity = arity(&call).filter(|_| {
        is_declared
            && (is_typed || !line.is_code())
            && (is_typed || call.arguments.as_ref().is_some_and(|all| !all.is_empty()))
    });
    (is_typed || is_statement).then(|| Api { path: call.path(), line, is_typed, arities: arity.into_iter().collect() })
}

fn is_typed(call: &Call<'_>, before: &str) -> bool {
    let has_type = |argument: &&str| pattern!(r#"^[.*]*[\w$]+\??: *[^\d"' ]|^\w+ [*\[\]\w.]+$"#).is_match(argument);
    pattern!(r"^ *(: *\S|-> *\S|=> *\S|→)").is_match(call.rest)
        || call.arguments.iter().flatten().any(has_type)
        || pattern!(r"\b(def|fn|func|function|class) ").is_match(before)
}

/// `None` if these are values rather than parameters.
fn arity(call: &Call<'_>) -> Option<RangeInclusive<usize>> {
    let is_parameter = |argument: &&&str| !pattern!(r"^(&?(mut )?self|cls|/)$").is_match(argument);
    let parameters: Vec<&str> = call.arguments.as_ref()?.iter().filter(is_parameter).copied().collect();
    if parameters
        .iter()
        .any(|parameter| parameter.starts_with(['\'', '"']) || parameter.starts_with(|c: char| c.is_ascii_digit()))
    {
        return None;
    }
    // `a[, b[, c]]` hides its commas in brackets.
    let is_open = parameters.iter().any(|parameter| pattern!(r"^\*|\.\.\.|…|\[ ?,|^\[").is_match(parameter));
    let is_required = |parameter: &&&str| !pattern!(r"^[*\[]|\.\.\.|…|^[\w$]+\?|=[^>]").is_match(parameter);
    Some(parameters.iter().filter(is_required).count()..=if is_open { usize::MAX } else { parameters.len() })
}
