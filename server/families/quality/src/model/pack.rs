//! A research pack as its criteria see it.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use regex::Regex;

use super::apis::{Api, api_sections};
use super::library::Library;
use super::outline::{Outline, Part};
use super::sources::Url;
use super::{apis, sources};

pub(crate) struct Pack<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) path: &'a Path,
    pub(crate) outline: &'a Outline,
    pub(crate) library: Option<Library<'a>>,
    pub(crate) apis: Vec<Api<'a>>,
    pub(crate) urls: Vec<Url<'a>>,
    pub(crate) themes: Vec<Part<'a>>,
}

impl<'a> Pack<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, path: &'a Path, outline: &'a Outline) -> Pack<'a> {
        Pack {
            snapshot,
            path,
            outline,
            library: Library::read(outline),
            apis: apis::documented(outline),
            urls: sources::urls(outline),
            themes: themes(outline),
        }
    }

    /// The type of research, and the indicator that decided it.
    pub(crate) fn detect(&self) -> (Rubric, &'static str) {
        let whole = self.outline.whole();
        let stated = whole
            .labelled(pattern!("^(research )?type$"))
            .into_iter()
            .filter(|label| label.title().starts_with("research") || label.heading().level() < 2);
        let stated =
            stated.filter_map(|label| pattern!("api|library|philosophy|pattern").find(label.lines()[0].value())).next();
        let headings = |name: &Regex| {
            whole
                .descendants()
                .filter(|part| part.is_section() && name.is_match(part.title()))
                .map(|part| if part.level() == 1 { 5 } else { 1 })
                .sum::<usize>()
        };
        let philosophy = headings(pattern!(r"philosoph|\bthem(e|atic)|principle|methodolog|best practice|synthesis"));
        let patterns = headings(pattern!(r"pattern|architect|trade-?off|strateg"));
        let api = 3 * (api_sections(self.outline).len() + self.apis.len() + usize::from(self.library.is_some()));
        let has_library = self.library.as_ref().is_some_and(|library| library.span != self.outline.anchor());
        match stated.map(|word| word.as_str().to_lowercase()).as_deref() {
            Some("philosophy") => (Rubric::Philosophy, "it says so"),
            Some("pattern") => (Rubric::Pattern, "it says so"),
            Some(_) => (Rubric::Api, "it says so"),
            None if headings(pattern!(r"^theme ?\d")) > 1 && headings(pattern!(r"^research ?pack.*pattern")) == 0 => {
                (Rubric::Philosophy, "it is organised by themes")
            }
            None if has_library || self.apis.len() > 2 => (Rubric::Api, "it names a library or documents calls"),
            None if philosophy.max(patterns) <= api && (api > 0 || self.themes.len() < 3) => {
                (Rubric::Api, "it is no more about themes or patterns than about APIs")
            }
            None if philosophy >= patterns => (Rubric::Philosophy, "its headings are about themes and principles"),
            None => (Rubric::Pattern, "its headings are about patterns and architecture"),
        }
    }
}

pub(crate) fn synthesis_name() -> &'static Regex {
    pattern!(
        r"synthes|^how .*(connect|relate|fit|interact|combine)|relationships|connections|cross[ -](theme|cutting|pattern)|(putting|tying|bringing) .*together|big picture|common threads|^(combining|composing|comparing) (the|them|patterns|themes)|interplay|comparison( (table|matrix))?$"
    )
}

pub(crate) fn questions_name() -> &'static Regex {
    pattern!(
        r"\bquestions\b|unknowns|\bunknown$|unresolved|undecided|uncertainties|(knowledge|research) gaps|needs? clarif|(open|pending) (issue|decision|point)|decisions? (needed|to make|required)|to (be )?decide"
    )
}

fn checklist_name() -> &'static Regex {
    pattern!(
        r"check ?list|action (items|plan)|^((recommended|proposed|suggested|follow-up) )?(actions|tasks)$|\broadmap$|adoption (plan|steps)|^what to do|next (steps|actions)|immediate actions|^to.?do|implementation (steps|tasks|requirements|roadmap)|recommendations?( for.*)?$"
    )
}

pub(crate) fn checklists(outline: &Outline) -> Vec<Part<'_>> {
    outline.sections(checklist_name())
}

/// The sections called "Theme 1" and so on, or those under a heading for themes, or else the main sections that are no part of every pack.
fn themes(outline: &Outline) -> Vec<Part<'_>> {
    let numbered = outline.whole().outermost(|part| {
        part.is_section() && pattern!(r"^(theme|principle) ?#?(\d|[a-z]:)|^theme:").is_match(part.title())
    });
    let under = |name: &Regex| -> Vec<Part<'_>> {
        outline.sections(name).into_iter().flat_map(Part::children).filter(|part| part.is_section()).collect()
    };
    let grouped = under(pattern!(r"^((key|core|main|major) )?(themes|thematic \w+|findings)$"));
    let frame = pattern!(
        r"summary|overview|^task|^context|^goal|contents|quick ref|\bsources\b|citation|reference|metadata|appendi|conclusion|confidence|",
        r"^((key|extracted) )?patterns( extracted.*)?$|^introduction|^background|^(scope|method(ology)?|glossary|objective|risks?( assessment)?)$"
    );
    let is_frame = |title: &str| {
        [frame, sources::sources_name(), synthesis_name(), questions_name(), checklist_name()]
            .iter()
            .any(|name| name.is_match(title))
    };
    let top = outline.title().unwrap_or(outline.whole()).children();
    let main: Vec<Part<'_>> = top.into_iter().filter(|part| part.is_heading() && !is_frame(part.title())).collect();
    // Beside a numbered series of patterns, the other sections are its frame.
    let series: Vec<Part<'_>> = main.iter().copied().filter(|part| part.is_entry()).collect();
    let main = if series.len() > 1 { series } else { main };
    let patterns = under(pattern!(r"\b(patterns|principles)\b"));
    let found = [numbered, grouped, if main.len() < 3 && patterns.len() > main.len() { patterns } else { main }];
    found.into_iter().find(|themes| !themes.is_empty()).unwrap_or_default()
}

/// Whether a title says more than "Theme 3".
pub(crate) fn has_name(part: Part<'_>) -> bool {
    !pattern!(r"^((theme|pattern|principle) ?#?\w?\d*)?$").is_match(part.title())
}
