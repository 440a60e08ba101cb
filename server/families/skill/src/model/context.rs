//! Whether the words around a path say that it is there to be read, or that it is an example or an output.
//!
//! This is a heuristic on English. It errs towards silence.

use kleene_project::paths::file_name;
use kleene_syntax::Span;
use kleene_syntax::markdown::Setting;
use kleene_syntax::quotations::straighten;
use kleene_syntax::words::{is_name_part, runs};

use super::content::Content;

/// How far around a path words are read.
const REACH: usize = 300;

/// Right before a path, these tell the reader to open it.
const POINTERS: &[&str] =
    &["see", "read", "run", "load", "consult", "open", "execute", "follow", "refer", "use", "copy"];
/// These may stand between such a word and the path.
const FILLERS: &[&str] = &[
    "to", "the", "also", "file", "script", "bundled", "full", "first", "template", "from", "python", "python3", "bash",
    "sh", "node", "uv",
];

const EXAMPLES: &[&str] = &[
    "e.g",
    "eg",
    "such as",
    "for example",
    "for instance",
    "example",
    "examples",
    "like",
    "named",
    "called",
    "would",
    "could",
    "might",
    "good",
    "bad",
    "imagine",
    "suppose",
];
const OUTPUTS: &[&str] = &[
    "create",
    "creates",
    "creating",
    "created",
    "write",
    "writes",
    "writing",
    "written",
    "save",
    "saves",
    "saved",
    "saving",
    "generates",
    "generated",
    "output",
    "outputs",
    "produce",
    "produces",
    "add",
    "adds",
    "put",
    "place",
    "store",
    "stores",
    "stored",
    "keep",
    "move",
    "moved",
    "rename",
    "renamed",
    "delete",
    "remove",
    "removed",
    "scaffold",
    "emit",
    "emits",
];
/// Anywhere in the sentence, these put the path in another project, or allow that it is absent.
const ELSEWHERE: &[&str] = &[
    "repo",
    "repo's",
    "repository",
    "repository's",
    "your project",
    "the project",
    "project's",
    "user's",
    "upstream",
    "if present",
    "if it exists",
    "if exists",
    "when present",
    "if available",
    "optional",
    "not yet",
    "not created",
    "does not exist",
    "doesn't exist",
    "no longer",
    "planned",
    "todo",
    "coming soon",
];

/// Marks of an example or an output in Chinese, Japanese and Korean, where spaces do not set words apart.
const UNSPACED: &[&str] =
    &["例", "比如", "生成", "保存", "写入", "输出", "创建", "新建", "作成", "出力", "예시", "생성", "저장"];

/// The lower-case words of some prose, each between spaces. Code and link targets are left out.
fn words(prose: &str) -> String {
    let prose: String = prose.chars().map(straighten).collect();
    let outside_code =
        prose.split('`').step_by(2).flat_map(|part| runs(part, |c| is_name_part(c) || ".'/".contains(c)));
    outside_code
        .map(|word| word.trim_matches(['.', '\'', '-', '_']))
        .filter(|word| !word.is_empty())
        .fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

fn has_any(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        words
            .match_indices(phrase)
            .any(|(at, _)| words[..at].ends_with(' ') && words[at + phrase.len()..].starts_with(' '))
    })
}

/// The offsets just after each full stop that ends a sentence.
fn sentence_ends(prose: &str) -> impl DoubleEndedIterator<Item = usize> {
    let ends_sentence = |&(at, _): &(usize, &str)| {
        prose[at + 1..].starts_with(char::is_whitespace)
            && !["e.g", "i.e", "etc", "vs"].iter().any(|short| prose[..at].ends_with(short))
    };
    let stops = prose.match_indices(['.', '!', '?', '。']).filter(|stop| stop.1 == "。" || ends_sentence(stop));
    stops.map(|(at, stop)| at + stop.len()).collect::<Vec<_>>().into_iter()
}

/// The words of the sentence around an inline element.
pub(crate) struct Sentence {
    before: String,
    after: String,
    /// What introduces its list or table, and its heading.
    lead_in: String,
}

/// Where an inline element stands in its paragraph, list item or cell. A label such as `Script:` does not count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Alone,
    /// A mark such as a dash sets it off from what follows.
    Entry,
    /// It is the first word of a sentence.
    Leading,
    InSentence,
}

impl Content<'_> {
    /// `element` includes its backticks or brackets.
    pub(crate) fn position_of(&self, element: Span, setting: Setting) -> Position {
        let (text, block) = (self.text.as_str(), setting.block);
        let before = text.get(block.start()..element.start()).unwrap_or_default().trim_end_matches([' ', '*', '_']);
        let after = text.get(element.end()..block.end()).unwrap_or_default().trim_start_matches([' ', '*', '_', '.']);
        let is_first =
            before.ends_with(['|', ':', '：']) || !before.contains(|c: char| c.is_alphabetic() || "#`".contains(c));
        match is_first {
            true if after.is_empty() || after.starts_with(['|', '\n', '\r']) => Position::Alone,
            true if !after.starts_with(char::is_alphabetic) => Position::Entry,
            true => Position::Leading,
            false => Position::InSentence,
        }
    }

    /// What stands between quotation marks is shown, and not followed.
    pub(crate) fn is_quoted(&self, element: Span, setting: Setting) -> bool {
        self.text_before(element, setting).matches(['"', '“', '”']).count() % 2 == 1
    }

    /// What its block has before an element. A block may be a whole file, so only the end of a long one counts.
    pub(crate) fn text_before(&self, element: Span, setting: Setting) -> &str {
        const LONGEST: usize = 2_000;
        let start = self.text.ceil_char_boundary(setting.block.start().max(element.start().saturating_sub(LONGEST)));
        self.text.as_str().get(start..element.start()).unwrap_or_default()
    }

    /// `element` includes its backticks or brackets.
    pub(crate) fn sentence_around(&self, element: Span, setting: Setting) -> Sentence {
        let text = &self.text;
        let start = text.ceil_char_boundary(setting.block.start().max(element.start().saturating_sub(REACH)));
        let end = text.floor_char_boundary(setting.block.end().min(element.end() + REACH));
        let (before, after) =
            (&text[Span::new(start.min(element.start()), element.start())], &text[Span::new(element.end(), end)]);
        let before = &before[sentence_ends(before).next_back().unwrap_or(0)..];
        let lead_in = setting.lead_in.map_or("", |span| text[span].trim_end()).strip_suffix(':').unwrap_or_default();
        let lead_in = &lead_in[lead_in.ceil_char_boundary(lead_in.len().saturating_sub(REACH))..];
        let heading = self.markdown().heading_before(element.start()).map_or("", |heading| &heading.text);
        let heading = &heading[..heading.floor_char_boundary(REACH)];
        Sentence {
            before: words(before),
            after: words(&after[..sentence_ends(after).next().unwrap_or(after.len())]),
            lead_in: words(&lead_in[sentence_ends(lead_in).next_back().unwrap_or(0)..]) + words(heading).trim_start(),
        }
    }

    /// Whether the file tells how to write skills, or is about this skill rather than for it. There, most paths are examples.
    pub(crate) fn is_about_skills(&self) -> bool {
        let is_for_maintainers =
            ["SPEC.md", "SOURCES.md", "CHANGELOG.md", "CONTRIBUTING.md", "TODO.md"].contains(&file_name(self.path));
        is_for_maintainers || file_name(&self.folder).split(['-', '_']).any(|word| matches!(word, "skill" | "skills"))
    }
}

impl Sentence {
    /// In another script, none of the words that mark an example or an output would be noticed.
    pub(crate) fn can_be_read(&self) -> bool {
        let is_latin = |c: char| c < '\u{250}' || !c.is_alphabetic();
        self.before.chars().chain(self.after.chars()).all(is_latin)
    }

    /// "See `x`", "Run the script `x`".
    pub(crate) fn points_to_it(&self) -> bool {
        self.before
            .split_whitespace()
            .rev()
            .find(|word| !FILLERS.contains(word))
            .is_some_and(|word| POINTERS.contains(&word))
    }

    /// "Worked examples live in `x`".
    fn locates_it(&self) -> bool {
        let verbs = ["live", "lives", "are", "is", "found", "available", "documented"];
        let before_in = self.before.strip_suffix(" in ").and_then(|words| words.rsplit(' ').next());
        before_in.is_some_and(|verb| verbs.contains(&verb))
    }

    pub(crate) fn shows_an_example(&self) -> bool {
        let is_indefinite = self.before.ends_with(" a ") || self.before.ends_with(" an ");
        // "For examples, see `x`" points to a file that has them.
        let introduces = has_any(&self.before, EXAMPLES)
            && (!(self.points_to_it() || self.locates_it())
                || has_any(&self.before, &["e.g", "such as", "for example", "good", "bad"]));
        is_indefinite || introduces || self.after.starts_with(" would ")
    }

    pub(crate) fn names_an_output(&self) -> bool {
        let is_made = ["is", "are", "will be", "gets"].iter().any(|verb| {
            ["created", "generated", "written"].iter().any(|made| self.after.contains(&format!(" {verb} {made} ")))
        });
        let is_copied_to =
            has_any(&self.before, &["copy"]) && [" to ", " into ", " as "].iter().any(|it| self.before.ends_with(it));
        is_made
            || is_copied_to
            || UNSPACED.iter().any(|mark| self.before.contains(mark))
            || (!self.points_to_it()
                && self.before != " moved to "
                && (has_any(&self.before, OUTPUTS) || has_any(&self.lead_in, OUTPUTS)))
    }

    pub(crate) fn is_about_elsewhere(&self) -> bool {
        has_any(&self.before, ELSEWHERE)
            || has_any(&self.after, ELSEWHERE)
            || (self.before.starts_with(" if ") && self.after.starts_with(" exists "))
    }

    /// Whether it stands in a list of examples.
    pub(crate) fn is_under_examples(&self) -> bool {
        !self.points_to_it() && has_any(&self.lead_in, &["e.g", "such as", "for example", "example"])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_curly_apostrophe_stays_inside_its_word() {
        assert_eq!(super::words("The user’s `a.md` doesn't ‘exist’."), " the user's doesn't exist ");
    }
}
