//! The library that a pack is about: a name with a version, wherever the two stand.

use kleene_syntax::words::words;
use kleene_syntax::{Span, pattern};

use super::manifests::package_key;
use super::outline::{Outline, Statement};
use super::shapes::UNIT;
use super::substance::particular;
use super::topic::{LIBRARY, Topic};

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
        let names = pattern!(r"@?\pL[\w./-]*").find_iter(self.name).take(3).map(|name| package_key(name.as_str()));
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
        let is_called_so = is_label(&it.label)
            || (is_label(holder.title()) && it.span.start() > holder.span().start())
            || (it.is_under(Topic::Library) && outline.names_of(it).contains(&"name"));
        let value = it.text.split_once(':').map_or(&*it.text, |(_, value)| value);
        let is_a_name = words(value).take(3).any(|word| particular(&word.to_lowercase()).is_some());
        is_called_so && it.is_prose() && is_a_name && !is_label(&it.text.to_lowercase())
    };
    let named = outline.statements.iter().find(is_name)?;
    let name = named.text.split_once(": ").map_or(&*named.text, |(_, value)| value);
    let is_a_version = |it: &&Statement| {
        it.span == named.span || outline.names_of(it).iter().any(|it| pattern!(r"\bversion$").is_match(it))
    };
    let near = outline.holder_of(named).heading().statements();
    let version = near.iter().filter(is_a_version).find_map(|it| version_in(outline, it, &it.text));
    Some(Library { name, span: named.span, version, is_certain: true, is_labelled: true })
}

fn version_in<'a>(outline: &Outline, statement: &Statement, text: &'a str) -> Option<(&'a str, Span)> {
    let text = pattern!("https?://").split(text).next()?;
    let dotted = pattern!(r"(?:\bv|\b)(\d+(?:\.(?:\d+|x))+|\d{4}-\d\d-\d\d)").captures(text);
    let found = dotted.or_else(|| pattern!(r"(?:\bv|@|^| )(\d+)\b").captures(text))?;
    let version = found.get(1)?.as_str();
    Some((version, outline.locate(statement.span, version)))
}

/// `Pillow v11.0.0`, `httpx, version 0.27` or `ioredis@5.4.1`. A figure with a unit is no version.
fn versioned_in<'a>(outline: &'a Outline, statement: &'a Statement) -> impl Iterator<Item = Library<'a>> {
    let named = pattern!(
        r#"(@?\pL[\w./-]*)(?:\[\w+\])?(?:@[v^~]?|[=~>]=|`?[ ,(]+(?:at |is )?(?:(?:version|release) )?`?v?|"?\s*[:=]\s*["']?[v^~]?)"#,
        r"(\d+(?:\.(?:\d+|x))+|\B\d+\b)( ?(?:",
        UNIT,
        r"|(?:seconds|hours|times)\b))?"
    );
    named.captures_iter(&statement.text).filter_map(move |found| {
        let (name, version) = (found.get(1)?.as_str(), found.get(2)?.as_str());
        let is_a_label = ["section", "chapter", "version"].contains(&&*name.to_lowercase());
        let is_a_name =
            !is_a_label && words(&name.to_lowercase()).any(|word| word.len() > 1 && particular(word).is_some());
        // In code, a number with a point is mostly a value.
        let is_pinned = !statement.is_code() || statement.is_shell || version.matches('.').count() > 1;
        let is_a_version = version.contains('.') || found[0].to_lowercase().contains(&format!("v{version}"));
        // Nothing but a release has three numbers, even after an everyday word such as "Go".
        let is_a_release = version.matches('.').count() == 2 && name.starts_with(char::is_uppercase) && !is_a_label;
        let is_a_name = is_a_name || is_a_release || (!version.contains('.') && name.eq_ignore_ascii_case("api"));
        (is_a_name && is_a_version && is_pinned && found.get(3).is_none()).then(|| Library {
            name,
            span: statement.span,
            version: Some((version, outline.locate(statement.span, version))),
            is_certain: false,
            is_labelled: false,
        })
    })
}
