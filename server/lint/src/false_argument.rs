//! A `$1` that stands for something else, and that Claude Code takes for an argument, alike in skills and commands.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_syntax::markdown::{Document, is_shell};
use kleene_syntax::wording::code;
use kleene_syntax::{Span, Text, TextEdit, pattern};

use crate::arguments::{has_parameters, is_near_money, number_at, numbered, slots_in};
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

/// Each call of awk from `start` on, up to the end of its program in single quotes.
pub(crate) fn awk_calls(text: &Text, start: usize) -> Vec<Span> {
    let body = Some(&text.as_str()[start..]).filter(|body| body.contains("awk")).into_iter();
    let calls = body.flat_map(|body| {
        pattern!(r#"\b[gmn]?awk(?:[ \\\n]+(?:-[fv] *(?:'[^'\n]*'|"[^"\n]*"|[^\s'"])+|-[\w-]+))*[ \\\n]+'[^'`]*'"#)
            .find_iter(body)
    });
    calls.map(|found| Span::from(found.range()).shifted(start)).collect()
}

/// The host leaves a call of awk alone if it has no option but `-F`, and only prints fields.
fn is_spared(call: &str) -> bool {
    let (command, program) = call.trim_end_matches('\'').rsplit_once('\'').unwrap_or_default();
    pattern!(r#"(?-i)^\w+ +(-F *('[^'$]*'|"[^"$]*"|[^\s'"$]+) +)?$"#).is_match(command)
        && pattern!(r"^\{ *print *(\$\d+[ ,]*)+\}$").is_match(program)
}

/// `None` where it may be meant as an argument.
fn meaning_of(text: &Text, markdown: &Document, place: Span) -> Option<Meaning> {
    let Some(block) = markdown.code_block_at(place.start()) else {
        return is_near_money(text, place).then_some(Meaning::Amount);
    };
    match block.language(text) {
        language if language.is_empty() || is_shell(language) => {
            has_parameters(&text[block.span]).then_some(Meaning::ShellParameter)
        }
        "markdown" | "md" | "text" | "yaml" => None,
        _ => Some(Meaning::OtherCode),
    }
}

/// One finding for the file. It has `severity` if a word that the file asks for would change a program.
pub fn report(snapshot: &Snapshot, path: &Path, severity: Severity, sink: &mut Sink<'_>) {
    let (Some(text), front_matter) = (snapshot.text(path), snapshot.front_matter(path)) else { return };
    let start = front_matter.as_ref().map_or(0, |front_matter| front_matter.body_start);
    let places: Vec<Span> = numbered(&text, start).collect();
    let Some(markdown) = places.first().and_then(|_| snapshot.markdown(path)) else { return };
    let field = |key: &str| front_matter.as_ref().and_then(|it| it.yaml.root().get(key));
    let has_all = text.contains("$ARGUMENTS");
    let words = field("argument-hint").or(field("arguments")).map_or(usize::from(has_all), slots_in);

    let calls = awk_calls(&text, start);
    // Without `$ARGUMENTS`, the numbers of a script may be the only way to the user's words.
    let meaning = |place: Span| match calls.iter().find(|call| call.contains(place)) {
        Some(&call) => (!is_spared(&text[call])).then_some(Meaning::AwkField),
        None => meaning_of(&text, &markdown, place).filter(|_| has_all),
    };
    let found: Vec<(Span, Meaning)> = places.into_iter().filter_map(|it| Some((it, meaning(it)?))).collect();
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
