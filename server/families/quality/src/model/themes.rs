//! The themes of philosophy or pattern research.

use kleene_syntax::pattern;
use kleene_syntax::words::runs;

use super::outline::{Outline, Part};
use super::sources::cite_a_source;
use super::topic::{Topic, Topics};

/// The parts that every pack has, whatever its themes.
pub(crate) const FRAME: &[Topic] =
    &[Topic::Sources, Topic::Confidence, Topic::Checklist, Topic::Questions, Topic::Synthesis];

#[derive(Default)]
pub(crate) struct Themes<'a> {
    pub(crate) all: Vec<Part<'a>>,
    /// Whether they are called themes or patterns. If not, some may be no themes at all.
    pub(crate) are_certain: bool,
}

impl<'a> Themes<'a> {
    /// The parts called "Theme 1" and so on, or those under a heading for themes, or else the pack's main parts.
    pub(crate) fn read(outline: &'a Outline) -> Themes<'a> {
        let called = |kinds: &[&str]| {
            outline.whole().outermost(|part| part.numbered_kind().is_some_and(|kind| kinds.contains(&kind)))
        };
        let under =
            |topic: Topic| -> Vec<Part<'a>> { outline.sections(topic).into_iter().flat_map(Part::entries).collect() };
        let mut main = outline.title().unwrap_or(outline.whole()).entries();
        main.retain(|&part| {
            !is_frame(part) && (part.is_heading() || part.weighed(LEAST_PARTICULARS).verdict.is_possible())
        });
        // Where themes cite sources, what follows the last that does draws the conclusions.
        let is_sourced = |part: &Part<'_>| cite_a_source(part.statements());
        if main.iter().filter(|it| is_sourced(it)).count() > 2 {
            main.truncate(main.iter().rposition(is_sourced).map_or(0, |last| last + 1));
        }
        let numbered: Vec<Part<'a>> = main.iter().copied().filter(|part| part.is_numbered()).collect();
        let (series, patterns) = (called(&["pattern"]), under(Topic::Patterns));
        let are_few = main.iter().filter(|part| part.numbered_kind().is_none()).count() < 3;
        let ways = [
            (called(&["theme", "principle"]), true),
            (Some(under(Topic::Themes)).filter(|all| are_the_bulk(outline, all)).unwrap_or_default(), true),
            (if are_few { series } else { Vec::new() }, true),
            (if numbered.len() > 1 { numbered } else { Vec::new() }, false),
            (if are_few && patterns.len() > main.len() { patterns } else { main }, false),
        ];
        let found = ways.into_iter().find(|(all, _)| !all.is_empty());
        found.map(|(all, are_certain)| Themes { all, are_certain }).unwrap_or_default()
    }
}

/// A short list of principles in a long pack is not what organises it.
fn are_the_bulk(outline: &Outline, parts: &[Part<'_>]) -> bool {
    5 * parts.iter().map(|part| part.extent().len()).sum::<usize>() >= outline.whole().extent().len()
}

/// A paragraph with fewer is a remark, and no theme.
const LEAST_PARTICULARS: usize = 16;

fn is_frame(part: Part<'_>) -> bool {
    let opens_or_closes = pattern!(
        r"\b(summary|overview|introduction|background|context|scope|contents|conclusion|appendix|metadata|patterns)\b"
    );
    let is_on_a_library = part.topics().has_any(&[Topic::Library, Topic::Apis, Topic::Setup, Topic::Example])
        && part.title().split(' ').count() < 4;
    part.numbered_kind().is_none()
        && (part.topics().has_any(FRAME) || is_on_a_library || opens_or_closes.is_match(part.title()))
}

/// Whether a title says more than "Theme 3".
pub(crate) fn has_name(part: Part<'_>) -> bool {
    let is_own = |word: &str| word.len() > 1 && !Topics::named(word).has_any(&[Topic::Themes, Topic::Patterns]);
    runs(part.title(), char::is_alphabetic).any(is_own) || !part.is_heading()
}
