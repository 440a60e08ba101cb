//! The library that a pack is about: a name with a version, wherever the two stand.

use kleene_syntax::words::{runs, words};
use kleene_syntax::{Span, pattern};
use regex::Regex;

use super::manifests::package_key;
use super::outline::{Outline, Part, Statement, nearest};
use super::shapes::UNIT;
use super::sources::address;
use super::substance::particular;
use super::topic::{LIBRARY, Topic, Topics};

pub(crate) struct Library<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) version: Option<(&'a str, Span)>,
    /// Whether a label or the title says that this is the subject, and this its version.
    pub(crate) is_certain: bool,
    pub(crate) is_labelled: bool,
}

impl<'a> Library<'a> {
    pub(crate) fn read(outline: &'a Outline) -> Option<Library<'a>> {
        let labelled = labelled(outline);
        if labelled.as_ref().is_some_and(|library| library.version.is_some()) {
            return labelled;
        }
        let subject = outline.title().map_or("", |title| title.title());
        let is_subject = |name: &str| {
            words(&name.to_lowercase()).any(|word| word.len() > 2 && words(subject).any(|own| own == word))
        };
        let mut versioned: Vec<Library<'a>> =
            outline.statements.iter().flat_map(|it| versioned_in(outline, it)).collect();
        if let Some(labelled) = &labelled {
            let names = labelled.packages();
            versioned.retain(|found| found.packages().iter().any(|name| names.contains(name)));
        }
        // A name that is said with its version and installed with it too is the subject, whatever the title.
        let is_repeated = |found: &Library<'_>| {
            let same = |other: &&Library<'_>| other.version.map(|it| it.0) == found.version.map(|it| it.0);
            versioned.iter().filter(same).nth(1).is_some()
        };
        let certain =
            versioned.iter().take(MOST_WEIGHED).position(|found| is_subject(found.name) || is_repeated(found));
        let likeliest = versioned.into_iter().nth(certain.unwrap_or(0));
        likeliest.map(|found| Library { is_certain: certain.is_some() && labelled.is_none(), ..found }).or(labelled)
    }

    /// The package names that its name may stand for: `express` for "Express.js".
    pub(crate) fn packages(&self) -> Vec<String> {
        let names = runs(self.name, |c| c.is_alphanumeric() || "@_./-".contains(c));
        let names = names.filter(|name| !name.starts_with(char::is_numeric)).take(3);
        let names =
            names.map(|name| package_key(name.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(name, |it| it.0)));
        names
            .flat_map(|name| [name.trim_end_matches(".js").to_owned(), name])
            .filter(|name| !["node", "python", "for"].contains(&name.as_str()))
            .collect()
    }
}

/// A pack names its subject early.
const MOST_WEIGHED: usize = 20;

/// The name after a label for it, with the version beside it or after a label of its own.
fn labelled(outline: &Outline) -> Option<Library<'_>> {
    let is_label =
        |label: &str| pattern!("^((target|primary) )?(", LIBRARY, r"|module|api)( ?[/&] ?\w+| name)?$").is_match(label);
    let is_name = |it: &&Statement| {
        let holder = outline.holder_of(it);
        // Under a heading for it, the name may be a field beside that of the version.
        let has_fields = |part: Part<'_>| {
            is_label(part.title()) && nearest(part.statements()).iter().any(|it| is_a_version_label(&it.label))
        };
        let is_called_so = is_label(&it.label)
            || (is_label(holder.title()) && it.span.start() > holder.span().start())
            || (!it.label.is_empty() && holder.lineage().take(3).any(has_fields));
        let value = it.text.split_once(':').map_or(&*it.text, |(_, value)| value);
        let is_a_name = words(value)
            .take(3)
            .any(|word| word.starts_with(char::is_alphabetic) && particular(&word.to_lowercase()).is_some());
        is_called_so && it.is_prose() && is_a_name && !is_label(&it.text.to_lowercase())
    };
    let named = outline.statements.iter().find(is_name)?;
    let name = named.text.split_once(": ").map_or(&*named.text, |(_, value)| value);
    let is_a_version =
        |it: &&Statement| it.span == named.span || outline.names_of(it).into_iter().any(is_a_version_label);
    let near = outline.holder_of(named).heading().statements();
    let version = near.iter().filter(is_a_version).find_map(|it| version_in(outline, it, &it.text));
    Some(Library { name, span: named.span, version, is_certain: true, is_labelled: true })
}

fn is_a_version_label(name: &str) -> bool {
    pattern!(r"\bversion$").is_match(name)
}

fn version_in<'a>(outline: &Outline, statement: &Statement, text: &'a str) -> Option<(&'a str, Span)> {
    let text = address().split(text).next()?;
    let numbers = pattern!(r"(?:\bv|\b)(\d+(?:\.(?:\d+|x))+|\d{4}-\d\d-\d\d|\d+\b)").captures_iter(text);
    let numbers = numbers.filter_map(|found| found.get(1));
    // The number in "utf-8" is a part of the name.
    let numbers = numbers.filter(|it| it.as_str().contains('.') || !text[..it.start()].ends_with('-'));
    let version = numbers.map(|it| it.as_str()).min_by_key(|number| !number.contains(['.', '-']))?;
    Some((version, outline.locate(statement.span, version)))
}

/// `Pillow v11.0.0`, `httpx, version 0.27` or `ioredis@5.4.1`. A figure with a unit is no version.
fn named_version() -> &'static Regex {
    pattern!(
        r#"(@?\pL[\w./-]*)(?:\[\w+\])?(?:@[v^~]?|[=~>]=|`?[ ,(]+(?:at |is )?(?:(?:version|release) )?`?v?|"?\s*[:=]\s*["']?[v^~]?|", "[~>= ]*)"#,
        r"(\d+(?:\.(?:\d+|x))+|\B\d+\b)( ?(?:",
        UNIT,
        r"|(?:seconds|hours|times)\b))?"
    )
}

/// Whether code names a package with a whole version, as a line of a manifest does.
pub(crate) fn pins_a_release(code: &str) -> bool {
    named_version().captures_iter(code).any(|found| found[2].matches('.').count() == 2)
}

fn versioned_in<'a>(outline: &'a Outline, statement: &'a Statement) -> impl Iterator<Item = Library<'a>> {
    named_version().captures_iter(&statement.text).filter_map(move |found| {
        let (name, version) = (found.get(1)?.as_str(), found.get(2)?.as_str());
        let is_a_name = words(&name.to_lowercase()).any(|word| word.len() > 1 && particular(word).is_some());
        // In code, a number with a point is mostly a value.
        let is_pinned = !statement.is_code() || statement.is_shell || version.matches('.').count() > 1;
        let is_a_version = version.contains('.') || found[0].to_lowercase().contains(&format!("v{version}"));
        // Nothing but a release has three numbers, even after an everyday word such as "Go".
        let is_a_release =
            version.matches('.').count() == 2 && name.starts_with(char::is_uppercase) && !is_a_version_label(name);
        let is_a_name = is_a_name || is_a_release || (!version.contains('.') && Topics::named(name).has(Topic::Apis));
        (is_a_name && is_a_version && is_pinned && found.get(3).is_none()).then(|| Library {
            name,
            span: statement.span,
            version: Some((version, outline.locate(statement.span, version))),
            is_certain: false,
            is_labelled: false,
        })
    })
}
