//! Which files are packs and plans, and which pack a plan rests on.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use kleene_db::{Query, Snapshot};
use kleene_lint::completer::Completer;
use kleene_lint::names::PathUse;
use kleene_project::directives::{Directives, Pointer};
use kleene_project::paths::{file_name, folder_of, is_markdown};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::settings::{Config, Settings, SettingsFile};
use kleene_syntax::english::{Ending, closed_class, ending_of};
use kleene_syntax::link::Destination;
use kleene_syntax::words::words;
use kleene_syntax::{Span, Text, limits, pattern};
use memchr::memmem;

use super::outline::{Outline, Part};
use super::shapes::{CONDITION, denies};
use crate::DocumentRole;

const INPUT_LABEL: &str = r"^(based on|depends on|inputs?|research( ?pack)?( \w+)?)$";

const MARKDOWN_FILE: &str = r#"[^\s`(\[<"'*|]+\.md\b"#;

pub(crate) enum Research {
    Pack(PathBuf, Outline),
    /// The plan says that it has none.
    Waived,
    /// With the name that the plan gives, if it gives one.
    Missing(Option<(String, Span)>),
}

pub(crate) fn is_too_long(snapshot: &Snapshot, path: &Path) -> bool {
    snapshot.text(path).is_some_and(|text| text.len() > limits::SCORED_BYTES)
}

/// `None` for a file that is no text, or is too long.
pub(crate) fn read(snapshot: &Snapshot, path: &Path, is_wanted: impl Fn(usize) -> bool) -> Option<Outline> {
    read_with(snapshot, path, &snapshot.get::<Directives>(path).pointers, is_wanted)
}

/// The same, with these directives in place of the file's.
pub(crate) fn read_with(
    snapshot: &Snapshot,
    path: &Path,
    pointers: &[Pointer],
    is_wanted: impl Fn(usize) -> bool,
) -> Option<Outline> {
    if is_too_long(snapshot, path) {
        return None;
    }
    let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
    Some(Outline::read(&snapshot.text(path)?, start, pointers, is_wanted))
}

/// What a file's title calls it.
#[derive(PartialEq)]
struct Titled(Option<DocumentRole>);

impl Query for Titled {
    const IS_TRANSIENT: bool = true;
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Titled {
        // Every Markdown file comes here, and most need no parse.
        let Some(text) = snapshot.text(path) else { return Titled(None) };
        let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
        let opening = &text.as_str()[..end_of_title(&text, start)];
        let title = may_have_title(opening).then(|| Outline::title_of(&Text::new(opening), start)).flatten();
        let role = |title: String| match title_words().find(&title)?.as_str() {
            "implementation plan" => Some(DocumentRole::Plan),
            // As two words, it may be about any kind of research.
            name => (!name.contains(' ') || says_pack(file_name(path))).then_some(DocumentRole::Pack),
        };
        Titled(title.and_then(role))
    }
}

fn title_words() -> &'static pattern::Regex {
    pattern!(r"^(research ?pack|implementation plan)\b")
}

/// The title is the first heading of level 1, so nothing after a line that surely is one matters.
fn end_of_title(text: &str, start: usize) -> usize {
    let heading =
        if text[start..].starts_with("# ") { Some(0) } else { memmem::find(&text.as_bytes()[start..], b"\n# ") };
    let is_sure = |&at: &usize| {
        let (before, line) = (&text[start..start + at], text[start + at + 1..].lines().next().unwrap_or_default());
        !before.contains("```")
            && !before.contains("~~~")
            && !before.contains('<')
            && line.contains(char::is_alphabetic)
    };
    heading
        .filter(is_sure)
        .and_then(|at| Some(start + at + 1 + text[start + at + 1..].find('\n')?))
        .unwrap_or(text.len())
}

/// Whether some line starts with the words of one of our titles.
fn may_have_title(text: &str) -> bool {
    let starts_line = |at: usize| {
        let lead = text[..at]
            .trim_end_matches(char::is_alphabetic)
            .trim_end_matches(|c: char| !c.is_alphabetic() && !matches!(c, '\n' | '\r'));
        lead.is_empty() || lead.ends_with(['\n', '\r'])
    };
    // Each needle lacks its first letter, which may be in either case.
    let is_a_title = |at: usize| text.get(at.saturating_sub(1)..).is_some_and(|rest| title_words().is_match(rest));
    static WORDS: LazyLock<[memmem::Finder<'static>; 4]> =
        LazyLock::new(|| ["esearch", "ESEARCH", "mplementation", "MPLEMENTATION"].map(memmem::Finder::new));
    WORDS.iter().any(|word| word.find_iter(text.as_bytes()).any(|at| starts_line(at) && is_a_title(at)))
}

fn says_pack(text: &str) -> bool {
    pattern!(r"research[ _-]?pack(\b|_|(?-i:[A-Z]))").is_match(text)
}

/// A title is a hint, and so is a file's name.
fn is_pack(snapshot: &Snapshot, path: &Path) -> bool {
    let by_title = || snapshot.get::<Titled>(path).0.map(|role| role == DocumentRole::Pack);
    is_markdown(path) && by_title().unwrap_or_else(|| says_pack(file_name(path)) && snapshot.is_file(path))
}

fn says_plan(text: &str) -> bool {
    pattern!(r"plan(\b|_)").is_match(text)
}

/// What a file is to this family, if anything.
pub(crate) fn role(snapshot: &Snapshot, path: &Path) -> Option<DocumentRole> {
    if Config::of(snapshot).is_forced("quality", path)
        || (is_markdown(path) && SettingsFile::governing(snapshot, path).adds("quality", path))
    {
        return Some(likely_role(snapshot, path));
    }
    match is_markdown(path).then(|| snapshot.get::<Titled>(path).0)?? {
        // Other tools use this title too.
        DocumentRole::Plan => {
            let text = snapshot.text(path)?;
            let is_ours = says_pack(&text)
                || same_stem(snapshot, path).iter().any(|file| is_pack(snapshot, file))
                || named_pack(snapshot, path, &text).is_some();
            is_ours.then_some(DocumentRole::Plan)
        }
        DocumentRole::Pack => Some(DocumentRole::Pack),
    }
}

/// For a file that is scored whatever its title.
fn likely_role(snapshot: &Snapshot, path: &Path) -> DocumentRole {
    let by_words = || {
        let title = read(snapshot, path, |_| true).and_then(|outline| Some(outline.title()?.title().to_owned()));
        // The name goes first, since the subject of a pack may be a plan.
        let name = file_name(path);
        let is_plan = !says_pack(name) && (says_plan(name) || says_plan(&title.unwrap_or_default()));
        if is_plan { DocumentRole::Plan } else { DocumentRole::Pack }
    };
    Settings::of(snapshot, path)
        .options
        .rubric
        .map(DocumentRole::scored_by)
        .or(snapshot.get::<Titled>(path).0)
        .unwrap_or_else(by_words)
}

fn files_beside(snapshot: &Snapshot, plan: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let folder = folder_of(plan);
    let listing = snapshot.list(folder);
    let files = listing.iter().map(|entry| folder.join(&entry.name));
    files.filter(|path| path != plan && is_markdown(path) && is_wanted(path)).collect()
}

/// The files beside a plan whose names differ from its own only in what they call the document.
fn same_stem(snapshot: &Snapshot, plan: &Path) -> Vec<PathBuf> {
    let stem = |path: &Path| {
        pattern!(r"\.md$|research|pack|implementation|plan|[ ._-]").replace_all(file_name(path), "").to_lowercase()
    };
    files_beside(snapshot, plan, |path| stem(path) == stem(plan))
}

/// The first pack that a plan names, in whatever words.
fn named_pack(snapshot: &Snapshot, plan: &Path, text: &str) -> Option<PathBuf> {
    const MOST_NAMES: usize = 20;
    let resolver = Resolver::new(snapshot, plan, PathSort::ResearchPack);
    let names = pattern!(MARKDOWN_FILE).find_iter(text).take(MOST_NAMES);
    names.into_iter().find_map(|name| resolver.resolve_among(name.as_str(), &|file| is_pack(snapshot, file)).found())
}

/// The section of a plan that is its pack.
pub(crate) fn embedded(plan: &Outline) -> Option<Span> {
    let is_pack = |part: Part<'_>| {
        let name = part.title().split([':', '(', '-', '—']).next().unwrap_or_default();
        part.is_heading() && Some(part) != plan.title() && says_pack(name) && words(name).count() < 3
    };
    plan.whole().outermost(is_pack).into_iter().find(|section| is_long(*section)).map(Part::extent)
}

/// Whether a section holds research itself, and does not only say where that is.
fn is_long(section: Part<'_>) -> bool {
    const LEAST_WORDS: usize = 25;
    section.lines().iter().flat_map(|line| words(line.value())).nth(LEAST_WORDS).is_some()
}

/// A Markdown file that a plan says it rests on.
struct Input {
    name: String,
    span: Span,
    is_called_pack: bool,
    /// The path that it stands for, which differs from the name in a link with escapes.
    written: String,
}

impl Input {
    fn file(&self, snapshot: &Snapshot, plan: &Path) -> Option<PathBuf> {
        let is_other_file = |file: &Path| file != plan && snapshot.is_file(file);
        Resolver::new(snapshot, plan, PathSort::ResearchPack).resolve_among(&self.written, &is_other_file).found()
    }
}

fn input_labels(plan: &Outline) -> Vec<Part<'_>> {
    plan.whole().labelled(pattern!(INPUT_LABEL))
}

fn inputs(snapshot: &Snapshot, path: &Path, plan: &Outline, labels: &[Part<'_>]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for label in labels.iter().filter(|label| !label.is_heading() || !is_long(**label)) {
        for line in label.lines() {
            for found in pattern!(MARKDOWN_FILE).find_iter(line.value()) {
                let (name, span) = (found.as_str(), plan.locate(line.span, found.as_str()));
                let linked = line.value().contains("](").then(|| linked_path(snapshot, path, span)).flatten();
                inputs.push(Input {
                    name: name.to_owned(),
                    span,
                    is_called_pack: says_pack(name) || says_pack(label.title()),
                    written: linked.unwrap_or_else(|| name.to_owned()),
                });
            }
        }
    }
    inputs
}

/// The path of the link whose destination holds a span.
fn linked_path(snapshot: &Snapshot, path: &Path, span: Span) -> Option<String> {
    let markdown = snapshot.markdown(path)?;
    Some(Destination::of(markdown.links.iter().find(|link| link.span.contains(span))?)?.path)
}

/// The files that a plan says it rests on, and where each is.
pub(crate) fn paths(snapshot: &Snapshot, path: &Path) -> Vec<PathUse> {
    let is_plan = role(snapshot, path) == Some(DocumentRole::Plan);
    let Some(plan) = is_plan.then(|| read(snapshot, path, |_| true)).flatten() else { return Vec::new() };
    let markdown = snapshot.markdown(path);
    let links = || markdown.iter().flat_map(|markdown| &markdown.links).map(|link| link.span);
    let whole = |name: Span| {
        let link = links().find(|link| link.contains(name));
        link.map_or(name, |link| Span::new(link.start(), name.end()))
    };
    let inputs = inputs(snapshot, path, &plan, &input_labels(&plan)).into_iter();
    // A name that cannot be found in its line has the whole line for a span.
    let located = inputs.filter(|input| plan.text[input.span] == input.name);
    located.map(|input| PathUse { span: whole(input.span), target: input.file(snapshot, path) }).collect()
}

/// Offers paths after a label that names what a plan rests on.
pub(crate) fn complete(completer: &mut Completer<'_>) {
    let labelled = pattern!(r"^\W*(\w[\w ]*?)\W*:[*_]* *`?[^\s`]*$").captures(completer.before());
    let is_input = labelled.is_some_and(|found| pattern!(INPUT_LABEL).is_match(&found[1]));
    if is_input && role(completer.snapshot, completer.path) == Some(DocumentRole::Plan) {
        completer.path(PathSort::ResearchPack);
    }
}

pub(crate) fn research_for(snapshot: &Snapshot, path: &Path, plan: &Outline) -> Research {
    let open = |pack: PathBuf| Some(Research::Pack(pack.clone(), read(snapshot, &pack, |_| true)?));
    let labels = input_labels(plan);
    let mut lost = None;
    for input in inputs(snapshot, path, plan, &labels) {
        match input.file(snapshot, path).filter(|pack| input.is_called_pack || is_pack(snapshot, pack)).and_then(open) {
            Some(pack) => return pack,
            None => lost = lost.or(input.is_called_pack.then_some((input.name, input.span))),
        }
    }
    let says_none = |label: &Part<'_>| {
        pattern!(r"research.*?[:|]\W*(none|n/?a|not (needed|required|applicable|available))\b")
            .is_match(&plan.text[label.span()])
    };
    let denies_one = |text: &str| {
        let Some(found) = pattern!(r"(?:\b|_)(?:no|without(?: a)?) research ?pack").find(text) else { return false };
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        // In "no research pack covers the retries", there is one.
        let is_a_verb = |word: &str| closed_class(word).is_none() && ending_of(word) == Some(Ending::S);
        let is_a_subject = words(after).next().is_some_and(is_a_verb);
        let says_no_more = words(after.split(['.', ',', ';', '(']).next().unwrap_or_default()).count() < 2;
        // "Never start without a research pack" and "if no research pack exists" waive nothing.
        let clause = before.rsplit(['.', ';', ',']).next().unwrap_or_default();
        let is_a_rule = denies(clause) || pattern!(CONDITION).is_match(clause);
        (says_no_more || !is_a_subject) && !is_a_rule
    };
    let is_waived =
        labels.iter().any(says_none) || plan.lines.iter().any(|line| !line.is_code() && denies_one(&line.text));
    let held = || {
        embedded(plan)
            .and_then(|section| Some(Research::Pack(path.to_owned(), read(snapshot, path, |at| section.touches(at))?)))
    };
    let only = |mut files: Vec<PathBuf>| files.pop().filter(|_| files.is_empty() && lost.is_none());
    let (packs, mut namesakes): (Vec<_>, Vec<_>) =
        same_stem(snapshot, path).into_iter().partition(|file| is_pack(snapshot, file));
    namesakes.retain(|file| !says_plan(file_name(file)) && snapshot.get::<Titled>(file).0.is_none());
    held()
        .or_else(|| packs.last().cloned().and_then(open))
        .or_else(|| (is_waived && lost.is_none()).then_some(Research::Waived))
        .or_else(|| named_pack(snapshot, path, &plan.text).filter(|_| lost.is_none()).and_then(open))
        .or_else(|| only(namesakes).and_then(open))
        .or_else(|| only(files_beside(snapshot, path, |file| is_pack(snapshot, file))).and_then(open))
        .unwrap_or(Research::Missing(lost))
}
