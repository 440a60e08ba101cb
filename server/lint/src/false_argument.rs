//! A `$1` that stands for something else, and that Claude Code takes for an argument, alike in skills and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::markdown::{Document, is_shell};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::arguments::{is_near_money, number_at, numbered, slots_in};
use crate::fix::Fix;
use crate::{Severity, Sink};

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    AwkField,
    ShellParameter,
    /// Such as a parameter of a query, or a group of a regular expression.
    OtherCode,
    Amount,
}

impl Meaning {
    fn noun(self) -> &'static str {
        match self {
            Meaning::AwkField => "a field of awk",
            Meaning::ShellParameter => "a parameter of the script",
            Meaning::OtherCode => "a part of the code",
            Meaning::Amount => "an amount",
        }
    }

    /// A form that means the same, and that the host leaves alone.
    fn safe_form(self, number: usize) -> String {
        match self {
            Meaning::AwkField => format!("$({number})"),
            Meaning::ShellParameter => format!("${{{number}}}"),
            Meaning::OtherCode | Meaning::Amount => format!("\\${number}"),
        }
    }
}

pub(crate) struct AwkProgram {
    /// Between its single quotes.
    span: Span,
    /// The host leaves it alone if the call has no option but `-F`, and it only prints fields.
    is_spared: bool,
}

/// From `start` on, in their order.
pub(crate) fn awk_programs(text: &Text, start: usize) -> Vec<AwkProgram> {
    let body = Some(&text.as_str()[start..]).filter(|body| body.contains("awk")).into_iter();
    let calls = body.flat_map(|body| {
        pattern!(r#"\b[gmn]?awk((?:[\s\\]+(?:-[fv] *(?:'[^'\n]*'|"[^"\n]*"|[^\s'"])+|-[\w-]+))*[\s\\]+)'([^'`]*)'"#)
            .captures_iter(body)
    });
    let programs = calls.filter_map(|call| {
        let (options, program) = (call.get(1)?.as_str(), call.get(2)?);
        let is_spared = pattern!(r#"(?-i)^ +(-F *('[^'$]*'|"[^"$]*"|[^\s'"$]+) +)?$"#).is_match(options)
            && pattern!(r"^\{ *print *(\$\d+[ ,]*)+\}$").is_match(program.as_str());
        Some(AwkProgram { span: Span::from(program.range()).shifted(start), is_spared })
    });
    programs.collect()
}

/// The places that lie in none of these programs.
pub(crate) fn outside<I: Iterator<Item = Span>>(
    programs: &[AwkProgram],
    places: I,
) -> impl Iterator<Item = Span> + use<I> {
    let spans: Vec<Span> = programs.iter().map(|program| program.span).collect();
    places.filter(move |&place| !is_in_any(&spans, place))
}

/// For spans in their order, of which none overlap.
fn is_in_any(spans: &[Span], place: Span) -> bool {
    spans.get(spans.partition_point(|it| it.end() < place.end())).is_some_and(|it| it.contains(place))
}

/// In a string or a regular expression, a `$1` is no field.
fn fields_of(text: &Text, program: Span) -> impl Iterator<Item = Span> {
    let tokens =
        pattern!(r#""(?:\\.|[^"\\])*"|(?:^|[\s(,~!&|{;])/[^/\s](?:\\.|[^/\\\n])*/|\$\d"#).find_iter(&text[program]);
    tokens.filter(|it| it.as_str().starts_with('$')).map(move |it| Span::from(it.range()).shifted(program.start()))
}

/// The parts of a block of shell code in which the numbers are surely its own.
fn parameter_scopes(text: &Text, block: Span) -> Vec<Span> {
    if pattern!(r"(?mR)(^|;) *(shift|set --)\b").is_match(&text[block]) {
        return vec![block];
    }
    let functions =
        pattern!(r"(?mR)^[ \t]*(?:function +[\w-]+(?: *\(\))?|[\w-]+ *\(\)) *\{(?:.*\}[ \t]*$|(?s:.*?)^[ \t]*\})");
    functions.find_iter(&text[block]).map(|it| Span::from(it.range()).shifted(block.start())).collect()
}

/// What each place outside awk stands for, unless it may be meant as an argument.
fn other_meanings(text: &Text, markdown: &Document, places: &[Span]) -> Vec<(Span, Meaning)> {
    let block_at = |place: &Span| markdown.code_block_at(place.start());
    let mut found = Vec::new();
    for group in places.chunk_by(|one, next| block_at(one).map(|it| it.span) == block_at(next).map(|it| it.span)) {
        let places = group.iter().copied();
        match block_at(&group[0]).map(|block| (block.span, block.language(text))) {
            None => found.extend(places.filter(|&it| is_near_money(text, it)).map(|it| (it, Meaning::Amount))),
            Some((_, "markdown" | "md" | "text" | "yaml")) => {}
            Some((block, language)) if language.is_empty() || is_shell(language) => {
                let (scopes, is_script) = (parameter_scopes(text, block), text[block].contains("#!/"));
                found.extend(places.filter_map(|place| {
                    match is_in_any(&scopes, place) && number_at(text, place) > 0 {
                        true => Some((place, Meaning::ShellParameter)),
                        false => is_script.then_some((place, Meaning::OtherCode)),
                    }
                }));
            }
            Some(_) => found.extend(places.map(|it| (it, Meaning::OtherCode))),
        }
    }
    found
}

/// One finding for the file. It has `severity` if a word that the file asks for would change a program.
pub fn report(snapshot: &Snapshot, path: &Path, severity: Severity, sink: &mut Sink<'_>) {
    let (Some(text), front_matter) = (snapshot.text(path), snapshot.front_matter(path)) else { return };
    let start = front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let all: Vec<Span> = numbered(&text, start).collect();
    let Some(markdown) = all.first().and_then(|_| snapshot.markdown(path)) else { return };
    let field = |key: &str| front_matter.as_ref().and_then(|it| it.yaml.root().get(key));
    let has_all = text.contains("$ARGUMENTS");
    let words = field("argument-hint").or(field("arguments")).map_or(usize::from(has_all), slots_in);

    let programs = awk_programs(&text, start);
    let replaced = programs.iter().filter(|program| !program.is_spared);
    let fields = replaced.flat_map(|program| fields_of(&text, program.span)).filter(|&it| is_in_any(&all, it));
    let mut found: Vec<(Span, Meaning)> = fields.map(|field| (field, Meaning::AwkField)).collect();
    // Without `$ARGUMENTS`, the numbers of a script may be the only way to the user's words.
    if has_all {
        let others: Vec<Span> = outside(&programs, all.iter().copied()).collect();
        found.extend(other_meanings(&text, &markdown, &others));
        found.sort_by_key(|(place, _)| place.start());
    }
    let is_reached = |&(place, meaning): &(Span, Meaning)| {
        number_at(&text, place) < words && matches!(meaning, Meaning::AwkField | Meaning::ShellParameter)
    };
    let Some(&(first, meaning)) = found.iter().find(|it| is_reached(it)).or(found.first()) else { return };

    let safe_form = |place: Span, meaning: Meaning| meaning.safe_form(number_at(&text, place));
    let message = format!(
        "This {} reads as {}, but Claude Code replaces it with a word that the user types. Write {} to keep it.",
        code(&text[first]),
        meaning.noun(),
        code(safe_form(first, meaning))
    );
    let edits = found.iter().map(|&(place, meaning)| TextEdit::replace(place, safe_form(place, meaning)));
    let fix = Fix::new("Write each in a form that is left alone").edit(path, edits).inert();
    let is_certain = found.iter().all(|&(_, meaning)| meaning == Meaning::AwkField);
    sink.report(first, message)
        .severity(if is_reached(&(first, meaning)) { severity } else { Severity::Info })
        .data("hosts", vec![Host::ClaudeCode.facts().id])
        .offer([if is_certain { fix.preferred() } else { fix }]);
}
