//! The APIs that a pack documents.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use kleene_syntax::english::{Class, closed_class};
use kleene_syntax::pattern;
use kleene_syntax::words::{is_name_part, runs};
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{BINDS, Call, DECLARES, calls, snippets};
use super::outline::{Line, Outline, Part, Statement, is_comment, nearest};
use super::sources::is_cited;
use super::topic::Topic;

pub(crate) struct Api<'a> {
    /// `client.get`, or `GET /users`.
    pub(crate) path: String,
    /// Where it is first named.
    pub(crate) line: &'a Line,
    /// Whether it gives the types of its parameters or of its result.
    pub(crate) is_typed: bool,
    pub(crate) has_parameters: bool,
    /// Whether dots stand for all its parameters.
    pub(crate) is_elided: bool,
    /// Whether it is only called or named, perhaps in passing.
    pub(crate) is_passing: bool,
    /// The numbers of arguments that its signatures take. Empty if the pack only names or calls it.
    pub(crate) arities: Vec<RangeInclusive<usize>>,
}

impl Api<'_> {
    pub(crate) fn is_endpoint(&self) -> bool {
        self.path.contains('/')
    }

    /// Those of its heading, item, row or paragraph, or its own line of code.
    pub(crate) fn statements<'a>(&self, outline: &'a Outline) -> &'a [Statement] {
        let own = if self.line.is_code() { self.line.span } else { outline.part_of(self.line).extent() };
        nearest(outline.statements_in(own))
    }
}

/// Every signature, wherever it stands, and the calls and endpoints that a pack lists or gives a source for.
pub(crate) fn documented(outline: &Outline) -> Vec<Api<'_>> {
    let (mut apis, mut places): (Vec<Api<'_>>, FxHashMap<String, usize>) = Default::default();
    let mut named_by_heading: Option<Part<'_>> = None;
    let programs = programs(outline);
    for (index, line) in outline.lines.iter().enumerate() {
        let is_in_program = line.fence.as_ref().is_some_and(|fence| programs.contains(&fence.start));
        let part = outline.part_of(line);
        let is_under_one = named_by_heading.is_some_and(|heading| heading.extent().contains(line.span));
        for mut api in named_at(outline, index, is_under_one, is_in_program) {
            // Under a heading for `client.get`, a signature may leave the receiver out.
            let own = apis.last().filter(|last| is_under_one && last.path.ends_with(&format!(".{}", api.path)));
            let name = part.heading().head().trim_matches(|c: char| !is_name_part(c));
            if let [owner, member] = runs(name, is_name_part).take(3).collect::<Vec<_>>()[..]
                && member == api.path
                && !name.contains(' ')
            {
                api.path = format!("{owner}.{member}");
            }
            let path = own.map_or(&api.path, |last| &last.path).clone();
            match places.get(&path) {
                Some(&place) if api.is_typed && !apis[place].is_typed && !is_under_one => {
                    api.arities.append(&mut apis[place].arities);
                    apis[place] = api;
                }
                Some(&place) => {
                    apis[place].is_typed |= api.is_typed;
                    apis[place].has_parameters |= api.has_parameters;
                    apis[place].is_passing &= api.is_passing;
                    apis[place].arities.extend(api.arities);
                }
                None if is_under_one && !line.is_heading() && !api.is_typed => {}
                None => {
                    named_by_heading = Some(part).filter(|_| line.is_heading()).or(named_by_heading);
                    places.insert(path, apis.len());
                    apis.push(api);
                }
            }
        }
    }
    apis
}

/// Those on one line.
fn named_at(outline: &Outline, index: usize, is_under_one: bool, is_in_program: bool) -> Vec<Api<'_>> {
    let line = &outline.lines[index];
    if !line.text.contains(['(', '/']) || (is_in_program && line.text.starts_with([' ', '\t'])) {
        return Vec::new();
    }
    let part = outline.part_of(line);
    let distance = |topic: Topic| part.lineage().position(|it| it.topics().has(topic));
    let is_usage =
        distance(Topic::Example).is_some_and(|example| distance(Topic::Apis).is_none_or(|apis| example < apis));
    let is_listed = !is_usage && (line.is_heading() || is_under_one || distance(Topic::Apis).is_some());
    let mut pieces = match line.is_code() {
        true => snippets(&outline.lines, index),
        false => line.code_spans().map(str::to_owned).collect(),
    };
    if pieces.is_empty() && !(line.is_code() && line.text.contains('(')) {
        pieces.push(line.text.trim_start_matches(|c: char| !c.is_alphabetic()).to_owned());
    }
    let read =
        pieces.iter().enumerate().filter_map(|(place, piece)| Some((place, read(&piece.replace("!(", "("), line)?)));
    // These are the same for every piece of the line, and a long line has many.
    let (has_source, line_describes, heading_describes) = (OnceCell::new(), OnceCell::new(), OnceCell::new());
    // An API that opens its section is what the section's source is for.
    let opens_its_section = || part.heading().lines().get(1).is_some_and(|first| first.span == line.span);
    let has_its_source =
        || is_cited(part) || (line.text.starts_with('`') && opens_its_section() && is_cited(part.heading()));
    let kept = read.filter_map(|(place, mut api)| {
        let said = api.statements(outline);
        let is_signature = api.is_typed && !is_in_program;
        let is_one = is_signature
            || (is_listed && place < 2)
            || (!is_usage && !line.is_code() && *has_source.get_or_init(has_its_source));
        api.has_parameters |= !is_listed;
        api.is_passing = !is_signature && !line.is_heading();
        api.is_typed |= !line.is_code() && *line_describes.get_or_init(|| describes_exchange(said))
            || api.is_endpoint() && *heading_describes.get_or_init(|| describes_exchange(part.heading().statements()));
        is_one.then_some(api)
    });
    kept.collect()
}

/// Where the fences start that have a statement, or a function with a body. That is the pack's own code, and no list of signatures.
fn programs(outline: &Outline) -> FxHashSet<usize> {
    let with_body = outline.lines.windows(2).filter(|lines| has_body(lines) || is_a_statement(&lines[1]));
    with_body.filter_map(|lines| Some(lines[1].fence.as_ref()?.start)).collect()
}

fn is_a_statement(line: &Line) -> bool {
    pattern!(r"^ +\{ *$|^(await |(using )?var \w+ = )").is_match(&line.text)
}

fn has_body(lines: &[Line]) -> bool {
    let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
    let is_code = |next: &Line| !is_comment(&next.text) && !next.text.trim_start().starts_with(['.', '…', '"']);
    // Lua and Ruby open a body with no mark, so the next line has to show that it is one.
    let is_unmarked = |line: &Line, next: &Line| {
        let declares = pattern!(DECLARES).find(line.text.trim_start()).is_some_and(|keyword| keyword.start() == 0);
        declares && !line.text.contains([':', '>']) && next.text.contains(['(', '='])
    };
    let opens = |line: &Line, next: &Line| {
        line.is_code() && (pattern!(r"\).*([:{=]|\bdo) *$").is_match(&line.text) || is_unmarked(line, next))
    };
    matches!(lines, [line, next, ..] if opens(line, next) && next.fence == line.fence && indent(next) > indent(line) && is_code(next))
}

/// What an API takes and gives may be told in words.
fn describes_exchange(statements: &[Statement]) -> bool {
    let exchange = pattern!(r"\b(returns?|response|param\w*|arguments|body)\b|→|->");
    nearest(statements)
        .iter()
        .any(|it| exchange.is_match(&it.label) || (exchange.is_match(&it.text) && it.wording.stems().next().is_some()))
}

fn read<'a>(code: &str, line: &'a Line) -> Option<Api<'a>> {
    if let Some(endpoint) = pattern!(r"^(?-i:[A-Z]{3,7}) +(/|http)\S*").find(code) {
        return Some(Api {
            path: endpoint.as_str().to_owned(),
            line,
            is_typed: false,
            has_parameters: false,
            is_elided: false,
            is_passing: true,
            arities: Vec::new(),
        });
    }
    let call = calls(code).next()?;
    let before = &code[..call.start];
    let is_declared = pattern!(r"^\s*(func \([^)]*\) |[\w<>\[\]*&?,.:]+ +[*&]?)*$").is_match(before)
        && !pattern!(r"\b(await|return|new|raise|throw)\b|: *$").is_match(before)
        && !before.split(' ').any(|word| matches!(closed_class(word), Some(Class::Subordinator | Class::Preposition)));
    let is_statement = pattern!("^(", BINDS, r" )?([\w{}\[\], ]+ :?= )?(await |new )*$").is_match(before);
    let is_typed = is_declared && is_typed(&call, before);
    let arity = arity(&call).filter(|_| {
        is_declared
            && (is_typed || !line.is_code())
            && (is_typed || call.arguments.as_ref().is_some_and(|all| !all.is_empty()))
    });
    let has_parameters = !before.trim().is_empty() || call.arguments.as_ref().is_none_or(|all| !all.is_empty());
    (is_typed || is_statement).then(|| Api {
        path: call.path(),
        line,
        is_typed,
        has_parameters,
        is_elided: matches!(call.arguments.as_deref(), Some([only]) if !only.contains(char::is_alphanumeric)),
        is_passing: true,
        arities: arity.into_iter().collect(),
    })
}

fn is_typed(call: &Call<'_>, before: &str) -> bool {
    let has_type = |argument: &&str| {
        pattern!(r#"^[.*]*[\w$]+\??: *[^\d"' :]|^[*&]+\w+$|^[\w<>\[\]?]+ [*&\[\]\w.]+$"#).is_match(argument)
    };
    pattern!(r"^ *(:|[-=]>|→) *\S").is_match(call.rest)
        || call.arguments.iter().flatten().any(has_type)
        || pattern!(DECLARES).is_match(before)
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
    let is_many = |parameter: &str| pattern!(r"^[*\[]|\.\.\.|…").is_match(parameter);
    let is_open = parameters.iter().any(|parameter| is_many(parameter) || parameter.replace(' ', "").contains("[,"));
    let is_required =
        |parameter: &&&str| !is_many(parameter) && !pattern!(r"^[\w$]+\?|=[^>]|: nil$").is_match(parameter);
    Some(parameters.iter().filter(is_required).count()..=if is_open { usize::MAX } else { parameters.len() })
}
