//! The paths in backticks that have the form of one of a skill's own files.

use std::path::Path;

use kleene_project::resolve::{PathSort, Start, WrittenPath};
use kleene_syntax::Span;
use kleene_syntax::link::without_place;
use kleene_syntax::markdown::CodeSpan;
use memchr::{memchr, memchr_iter};

use super::content::Content;
use super::resolve::judged;

pub(crate) const SKILL_FOLDERS: &[&str] = &["scripts", "references", "reference"];
/// Skills have these too, but so do the projects that skills work on.
pub(crate) const COMMON_FOLDERS: &[&str] = &["assets", "templates", "examples", "resources"];
/// The end of a code span, and the words that may place it in the skill.
const IN_THIS: &str = "` in this ";

/// A path in backticks that is meant as one of the skill's own.
pub(crate) struct Bundled<'a> {
    pub(crate) code_span: &'a CodeSpan,
    pub(crate) token: Span,
    pub(crate) path: WrittenPath<'a>,
}

pub(crate) fn bundled<'a>(content: &'a Content<'_>) -> impl Iterator<Item = Bundled<'a>> {
    // The target of a link is what counts, and `broken_link` judges that.
    content.markdown().code_spans.iter().filter(|code_span| !code_span.is_in_link).filter_map(|code_span| {
        let token = path_in(content, code_span)?;
        let path = judged(&content.text[token])?;
        let is_the_skills = is_said_to_be_here(content, code_span) || is_bundled(content, path);
        is_the_skills.then_some(Bundled { code_span, token, path })
    })
}

/// Whether the text between two backticks reads as a bundled path that is broken, or is said to be "in this" folder.
pub(crate) fn may_miss_a_file(content: &Content<'_>) -> bool {
    let (text, resolver) = (content.text.as_str(), content.resolver(PathSort::Mention));
    let is_missed = |written: &str| {
        is_bundled(content, WrittenPath::read(written))
            && judged(written).is_some()
            && resolver.resolve(written).is_broken()
    };
    let mut ticks = memchr_iter(b'`', text.as_bytes());
    let Some(mut last) = ticks.next() else { return false };
    ticks.any(|end| {
        let start = std::mem::replace(&mut last, end);
        let (before, code) = (&text[..start], &text[start + 1..end]);
        let is_fence = (before == "``" || before.ends_with("\n``")) && code.contains('\n');
        let path = || memchr(b'/', code.as_bytes()).and_then(|_| first_path(code));
        text[end..].starts_with(IN_THIS) || (!is_fence && path().is_some_and(is_missed))
    })
}

fn path_in(content: &Content<'_>, code: &CodeSpan) -> Option<Span> {
    let source =
        Some(&content.text[code.span]).filter(|source| source.contains('/') || is_said_to_be_here(content, code))?;
    let path = first_path(source)?;
    Some(Span::at(code.span.start() + source.find(path)?, path.len()))
}

/// The path that some code is, or the program that it runs. A command's arguments may be files to write.
fn first_path(code: &str) -> Option<&str> {
    const RUNNERS: &[&str] = &[
        "python", "python3", "bash", "sh", "zsh", "node", "bun", "deno", "uv", "run", "npx", "tsx", "ruby", "pwsh",
        "source", "cat",
    ];
    let word = code.split_whitespace().find(|word| !word.starts_with('-') && !RUNNERS.contains(word))?;
    let path =
        Some(word).filter(|word| word.contains('.')).map(|word| without_place(word.trim_matches(['"', '\''])))?;
    let has_extension = Path::new(path)
        .extension()
        .is_some_and(|ending| ending.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric) && !ending.is_empty());
    // With a quotation mark inside, it is not the path that the shell makes of it.
    (has_extension && !path.contains(['`', '"'])).then_some(path)
}

/// "See `x.md` in this directory".
pub(crate) fn is_said_to_be_here(content: &Content<'_>, code: &CodeSpan) -> bool {
    let place = content.text.as_str()[code.span.end()..].strip_prefix(IN_THIS);
    place.is_some_and(|place| ["directory", "folder", "skill"].iter().any(|word| place.starts_with(word)))
}

pub(crate) fn first_folder(path: WrittenPath<'_>) -> Option<&str> {
    path.rest.trim_start_matches("./").split_once('/').map(|(folder, _)| folder)
}

fn is_bundled(content: &Content<'_>, path: WrittenPath<'_>) -> bool {
    let has_its_like = |folder: &str| {
        let entries = content.snapshot.list(&content.folder.join(folder));
        entries.iter().any(|entry| Path::new(&entry.name).extension() == Path::new(path.rest).extension())
    };
    match first_folder(path) {
        Some(folder) if folder.is_empty() || folder.starts_with('.') => false,
        _ if path.start != Start::Relative => true,
        Some(folder) => SKILL_FOLDERS.contains(&folder) || COMMON_FOLDERS.contains(&folder) || has_its_like(folder),
        None => false,
    }
}

pub(crate) fn with_ticks(content: &Content<'_>, code: &CodeSpan) -> Span {
    // The closing ones, since an escaped backtick may stand before those that open it.
    let ticks = content.text.as_str()[code.span.end()..].bytes().take_while(|&byte| byte == b'`').count();
    Span::new(code.span.start() - ticks, code.span.end() + ticks)
}
