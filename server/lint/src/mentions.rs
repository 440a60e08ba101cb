//! The words of some prose that may name a skill, an agent or a command.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::paths::is_markdown;
use kleene_syntax::Span;
use kleene_syntax::markdown::CodeBlock;
use kleene_syntax::words::{is_name_part, leading_run, name_parts, runs, trailing_run};

use crate::names::Role;

pub struct Word<'a> {
    text: &'a str,
    /// With any prefix, as in `plugin:name`.
    pub whole: &'a str,
    pub name: &'a str,
    /// That of the name.
    pub span: Span,
    /// Whether it is in a fence of some programming language.
    is_in_program: bool,
}

/// Parts of paths, addresses and file names are left out.
pub fn words<'a>(snapshot: &Snapshot, path: &Path, text: &'a str) -> impl Iterator<Item = Word<'a>> + use<'a> {
    let markdown = is_markdown(path).then(|| snapshot.markdown(path)).flatten();
    let is_program = |block: &CodeBlock| {
        !["", "text", "txt", "md", "markdown", "yaml", "json", "dot", "mermaid"].contains(&block.language(text))
    };
    runs(text, |c| is_name_part(c) || c == ':').filter_map(move |run| {
        let whole = run.trim_matches([':', '_']);
        let start = whole.as_ptr() as usize - text.as_ptr() as usize;
        let (before, after) = (&text[..start], &text[start + whole.len()..]);
        let is_attached = |before: &str| before.ends_with(|c: char| is_name_part(c) || "/.:}~)<".contains(c));
        let nearby = &before[before.floor_char_boundary(start.saturating_sub(200))..];
        let is_in_path = before.ends_with(['.', '\\', '#'])
            || nearby.rsplit(char::is_whitespace).next().is_some_and(|token| token.contains("://"))
            || before.strip_suffix(['/', '@']).is_some_and(is_attached)
            || after.starts_with(['/', '\\'])
            || after.strip_prefix(['.', '@']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let name = whole.rsplit(':').next().filter(|name| !name.is_empty() && !is_in_path)?;
        let is_in_program = markdown.as_ref().and_then(|it| it.code_block_at(start)).is_some_and(is_program);
        Some(Word { text, whole, name, is_in_program, span: Span::at(start + whole.len() - name.len(), name.len()) })
    })
}

impl Word<'_> {
    fn before(&self) -> &str {
        &self.text[..self.span.end() - self.whole.len()]
    }

    pub fn prefix(&self) -> Option<&str> {
        self.whole.rsplit_once(':').map(|(prefix, _)| prefix)
    }

    /// Whether it is an argument of one of some tools, as in `Skill(name *)` or `Agent(one, other)`.
    pub fn is_argument_of(&self, tools: &[&str]) -> bool {
        let head = self.before().trim_end_matches(|c| is_name_part(c) || ", /".contains(c));
        let is_listed =
            self.before()[head.len()..].rsplit(',').next().is_some_and(|it| it.trim_matches([' ', '/']).is_empty());
        is_listed && head.strip_suffix('(').is_some_and(|head| tools.iter().any(|tool| head.ends_with(tool)))
    }

    /// How surely it names one of the things that are called by `nouns` and written after `sigils`.
    /// A name of one plain word needs a sign, since it may be any word.
    pub fn role(&self, nouns: &[&str], sigils: &[char]) -> Option<Role> {
        const MARKS: [char; 9] = [' ', '`', '*', '"', '\'', '(', ':', '=', '_'];
        let (before, after) = (self.before(), &self.text[self.span.end()..]);
        let is_noun =
            |word: Option<&str>| word.is_some_and(|word| nouns.iter().any(|it| it.eq_ignore_ascii_case(word)));
        let previous = Some(trailing_run(before.trim_end_matches(MARKS), is_name_part));
        let next =
            after.trim_start_matches(['`', '*', '"', '\'']).strip_prefix(' ').map(|it| leading_run(it, is_name_part));
        let is_marked = before.ends_with(['`', '"', '\'', '(', '*']) && after.starts_with(['`', '"', '\'', ')', '*']);
        let is_compound = self.whole.contains(['-', '_', ':']) || name_parts(self.name).len() > 1;
        let has_article = previous.is_some_and(|it| it.eq_ignore_ascii_case("the"));
        let is_other = ["plugin", "install", "uninstall", "package", "branch"]
            .map(Some)
            .iter()
            .any(|it| [previous, next].contains(it))
            && !before.ends_with(sigils);
        let is_shell = before.trim_end_matches(['/', '$']).strip_suffix(' ').is_some_and(|lead| {
            ["cd", "echo", "GET", "POST", "PUT", "PATCH", "DELETE"].iter().any(|verb| lead.ends_with(verb))
        });
        match () {
            () if is_noun(next) && (is_marked || is_compound || has_article) => Some(Role::Reference),
            () if is_noun(previous) && (is_marked || is_compound) => Some(Role::Reference),
            () if is_other || (is_shell && before.ends_with(['/', '$'])) => None,
            () if self.is_in_program && self.prefix().is_none() && !before.trim_end_matches(' ').ends_with("\n/") => {
                None
            }
            () if before.ends_with(sigils) => Some(if before.ends_with('@') { Role::Reference } else { Role::Mention }),
            () => (is_compound && !before.ends_with('/')).then_some(Role::Mention),
        }
    }
}

/// Of several things with one name, those nearest to the file that names it.
pub fn nearest<'a, T: 'a>(from: &Path, all: impl IntoIterator<Item = T>, path: impl Fn(&T) -> &'a Path) -> Vec<T> {
    let shared = |item: &T| path(item).components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let mut all: Vec<T> = all.into_iter().collect();
    let most = all.iter().map(shared).max();
    all.retain(|item| Some(shared(item)) == most);
    all
}
