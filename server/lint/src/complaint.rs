//! Words and a fix for a value that has not the shape that its host wants.

use std::path::Path;

use kleene_project::hosts::loading::swallowed;
use kleene_project::hosts::shape::{Fault, Mismatch, Shape, is_date};
use kleene_project::secrets::SECRET_KEYS;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::edit::replace_text;
use kleene_syntax::yaml::{Node, ScalarType, double_quoted};
use kleene_syntax::{Span, TextEdit};

use crate::fix::Fix;

pub struct Complaint {
    pub span: Span,
    pub fault: String,
    pub advice: String,
    pub fix: Option<Fix>,
}

impl Complaint {
    pub fn of(path: &Path, mismatch: &Mismatch<'_>) -> Complaint {
        let (name, value) = (name_of(mismatch), mismatch.value);
        match mismatch.fault {
            Fault::Expected(shape) => {
                let is_secret = mismatch.steps.iter().any(|step| SECRET_KEYS.contains(&step.as_str()));
                let fix = mend(path, mismatch, shape).filter(|_| !is_secret);
                let found = if is_secret { value.describe().to_owned() } else { found(value) };
                Complaint {
                    span: if value.span().is_empty() { mismatch.span() } else { value.first_line() },
                    fault: format!("{name} is {found}, but must be {}.", shape.describe()),
                    advice: fix.as_ref().map_or("Change it.".to_owned(), |fix| format!("{}.", fix.title)),
                    fix,
                }
            }
            Fault::Missing(field) => Complaint {
                span: mismatch.span(),
                fault: format!("{name} has no {}.", code(field.key)),
                advice: "Add one.".to_owned(),
                fix: None,
            },
            Fault::UnknownKey(fields) => {
                let near = meant_key(mismatch.steps.last().map_or("", String::as_str), fields.iter().map(|it| it.key));
                let rename = |(near, key): (&str, Node<'_>)| Fix::change_to(near).edit(path, [replace_text(key, near)]);
                Complaint {
                    span: mismatch.span(),
                    fault: format!("{name} is no key that belongs here."),
                    advice: if near.is_some() { did_you_mean(near).trim().to_owned() } else { "Remove it.".to_owned() },
                    fix: near.zip(mismatch.entry.map(|entry| entry.key)).map(rename),
                }
            }
        }
    }
}

/// A slip for a known key, or a longer or shorter form of it, as `env` is of `environment`.
fn meant_key<'a>(key: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let is_form = |other: &&str| key.len().min(other.len()) >= 3 && (key.starts_with(other) || other.starts_with(key));
    nearest(key, known.clone()).or_else(|| known.into_iter().find(is_form))
}

fn name_of(mismatch: &Mismatch<'_>) -> String {
    match (&mismatch.steps[..], mismatch.entry) {
        ([], _) => "This".to_owned(),
        ([_], None) => "This item".to_owned(),
        ([list @ .., _], None) => format!("This item of {}", code(list.join("."))),
        _ => code(mismatch.path()),
    }
}

fn found(value: Node<'_>) -> String {
    match value.filled_text() {
        _ if value.is_null() => "empty".to_owned(),
        _ if is_date(value) => "a date".to_owned(),
        Some(text) if value.scalar_type() == Some(ScalarType::String) => format!("the text {}", code(text)),
        None if value.text().is_some() => "empty".to_owned(),
        _ => value.describe().to_owned(),
    }
}

/// Prose on the lines below its key is a map to YAML if it has a colon. No key of a real map has a space.
fn sentence_taken_for_map(value: Node<'_>) -> Option<String> {
    let is_prose = !value.is_flow() && !value.is_alias() && value.entries().next()?.name().contains(' ');
    let source = &value.document().text()[value.span()];
    (is_prose && !source.contains('#')).then(|| source.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Every edit is as right in JSON as in YAML.
fn mend(path: &Path, mismatch: &Mismatch<'_>, shape: &'static Shape) -> Option<Fix> {
    let value = mismatch.value;
    let source = &value.document().text()[value.span()];
    let write =
        |title: &str, source: String| Fix::new(title).preferred().edit(path, [TextEdit::replace(value.span(), source)]);
    if let Some(comment) = mismatch.entry.and_then(swallowed).filter(|_| value.span().is_empty()) {
        let words = &value.document().text()[comment];
        let edit = TextEdit::replace(comment, double_quoted(words));
        return (!words.contains(' '))
            .then(|| Fix::new("Put it in quotes, or it is a comment").preferred().edit(path, [edit]));
    }
    let is_on_one_line = value.first_line() == value.span() && !value.is_alias();
    let takes = |wanted: fn(&Shape) -> bool| shape.choices().into_iter().any(wanted);
    let takes_text =
        takes(|it| matches!(it, Shape::Text | Shape::Undated | Shape::Filled(Shape::Text | Shape::Undated)));
    let Some(text) = value.filled_text().filter(|_| !value.is_null()) else {
        if takes_text && let Some(words) = sentence_taken_for_map(value) {
            return Some(write("Put it in quotes, since its `: ` starts a key", double_quoted(&words)));
        }
        // As in `argument-hint: [file]`.
        let is_words = value.is_flow() && is_on_one_line && !source.contains(['"', ',']) && source.len() > 2;
        return (takes_text && is_words).then(|| write("Put it in quotes", double_quoted(source)));
    };
    if let Some(near) = nearest(text, shape.words()) {
        // A fix never grants anything.
        let fix = Fix::change_to(near).preferred().edit(path, [replace_text(value, near)]);
        return (!["allow", "ask"].contains(&near)).then_some(fix);
    }
    match text.to_lowercase().as_str() {
        _ if !is_on_one_line => None,
        _ if takes_text => Some(write("Put it in quotes", double_quoted(text))),
        "false" | "no" | "off" if takes(|it| matches!(it, Shape::Boolean)) => {
            Some(write("Change to `false`", "false".into()))
        }
        _ if takes(|it| matches!(it, Shape::Number | Shape::Integer(_)))
            && source != text
            && text.parse::<f64>().is_ok() =>
        {
            Some(write("Take the quotes off", text.to_owned()))
        }
        // With a space in it, it may be several items or one.
        _ if takes(|it| matches!(it, Shape::List(Shape::Text)))
            && text.split(',').all(|item| !item.trim().contains(' ')) =>
        {
            let items: Vec<String> = text.split(',').map(|item| double_quoted(item.trim())).collect();
            Some(write("Make it a list", format!("[{}]", items.join(", "))))
        }
        _ => None,
    }
}
