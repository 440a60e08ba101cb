//! The steps of a plan, in whatever form they are written.

mod series;

use kleene_syntax::Span;
use kleene_syntax::wording::{excerpt, quoted};
use series::{ASIDES, Series};

use super::outline::{Outline, Part, Statement};
use super::substance::substance;
use super::topic::{Topic, Topics};
use super::verdict::Verdict;

pub(crate) struct Step<'a> {
    pub(crate) head: Part<'a>,
    pub(crate) extent: Span,
    pub(crate) statements: &'a [Statement],
}

impl Step<'_> {
    pub(crate) fn span(&self) -> Span {
        self.head.span()
    }

    pub(crate) fn label(&self) -> String {
        quoted(excerpt(self.head.head(), 60).trim_end_matches([':', ' ']))
    }

    /// Whether it has a word beyond its title, its check and its estimate.
    pub(crate) fn has_text(&self) -> bool {
        let is_only_a_title = self.head.is_section() && self.head.lines()[0].value().trim().is_empty();
        let is_a_title = |it: &Statement| it.is_heading() || (is_only_a_title && self.span().contains(it.span));
        !self.work().all(is_a_title)
    }

    /// Whether it says what changes.
    pub(crate) fn substance(&self, least: usize) -> Verdict {
        // Real work names a file or code, comes up again in the files, tests or risks, or takes some words to tell.
        let said = || self.work().filter(|it| !it.is_heading());
        let is_anchored = said().any(|it| it.wording.is_anchored);
        if self.has_text() && !is_anchored && said().flat_map(|it| &it.wording.particulars).nth(1).is_none() {
            return Verdict::Unmet;
        }
        substance(least, self.work().map(|it| &it.wording))
    }

    /// What it says to do, without how to check that and how long it takes.
    pub(crate) fn work(&self) -> impl Iterator<Item = &Statement> {
        let around = self.statements.first().map(|first| first.topics).unwrap_or_default();
        // To test may be all that a step does.
        let name = self.head.title().split_once([':', '.', '—']).map_or("", |(_, name)| name);
        let is_a_test = Topics::named(name).has_any(&[Topic::Tests, Topic::Check]);
        let asides = if is_a_test { &[Topic::Time] } else { ASIDES };
        self.statements.iter().filter(move |it| !asides.iter().any(|&topic| it.is_under(topic) && !around.has(topic)))
    }
}

#[derive(Default)]
pub(crate) struct Steps<'a> {
    pub(crate) all: Vec<Step<'a>>,
    /// Whether they are numbered or called steps. If not, they only read like steps.
    pub(crate) are_certain: bool,
}

impl<'a> Steps<'a> {
    pub(crate) fn read(outline: &'a Outline) -> Steps<'a> {
        let Some(series) = Series::likeliest(outline) else { return Steps::default() };
        let heads: Vec<Part<'a>> = series.members.iter().flat_map(|&member| parts_of_phase(member)).collect();
        let step = |(index, &head): (usize, &Part<'a>)| {
            let extent = extent_of(head, heads.get(index + 1).copied());
            Step { head, extent, statements: outline.statements_in(extent) }
        };
        Steps { all: heads.iter().enumerate().map(step).collect(), are_certain: series.is_certain() }
    }

    pub(crate) fn hold(&self, place: Span) -> bool {
        let begun = self.all.partition_point(|step| step.extent.start() <= place.start());
        self.all[..begun].last().is_some_and(|step| step.extent.touches(place.start()))
    }
}

/// The numbered sections of a phase, or else the phase itself.
fn parts_of_phase(member: Part<'_>) -> Vec<Part<'_>> {
    let parts = member.outermost(|part| part.is_section() && part.is_numbered());
    if parts.is_empty() || member.numbered_kind().is_some() { vec![member] } else { parts }
}

/// A paragraph does not hold the paragraphs after it, so such a step goes on to the next, or over its own check.
fn extent_of(head: Part<'_>, next: Option<Part<'_>>) -> Span {
    let mut extent = head.extent();
    let is_followed = next.is_some_and(|next| next.heading() == head.heading());
    let belongs =
        |it: &Part<'_>| !it.is_section() && (is_followed || it.topics().has_any(&[Topic::Check, Topic::Time]));
    if !head.is_section() && !head.is_item() {
        let rest = head.following().take_while(|&it| Some(it) != next && belongs(&it));
        extent = rest.fold(extent, |extent, it| extent.cover(it.extent()));
    }
    extent
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::outline;

    #[test]
    fn steps_are_found_in_any_layout() {
        let (one, two) = ("add the queue to `a.rs`.", "drain it in `b.rs`.");
        for (layout, are_certain) in [
            (format!("## Step 1: A\n{one}\n## Step 2: B\n{two}"), true),
            (format!("## Marching orders\n1. {one}\n2. {two}"), true),
            (format!("| # | Do |\n|-|-|\n| 1 | {one} |\n| 2 | {two} |"), true),
            (format!("First, {one}\n\nIt is slow.\n\nThen, {two}"), true),
            (format!("## Monday\n### Day 1: A\n{one}\n### Day 2: B\n{two}"), true),
            (format!("**Move one (5 min).** {one}\n\n**Move two.** {two}"), true),
            (format!("ACTION 1 [5 min]\n\n{one}\n\nACTION 2\n\n{two}"), true),
            (format!("## Monday (2 hours)\n{one}\n## Tuesday (30 minutes)\n{two}"), true),
            (format!("## On the day\n- {one}\n- {two}"), false),
        ] {
            let text =
                format!("# Plan\n\n{layout}\n\n## Rollback\n1. Stop the `worker`.\n2. Drop the `queue`.\n3. Go.\n");
            let outline = outline(&text);
            let steps = Steps::read(&outline);
            let says = |step: &Step<'_>, work: &str| outline.text[step.extent].contains(work);
            assert!(matches!(&steps.all[..], [a, b] if says(a, one) && says(b, two)), "{layout}");
            assert_eq!(steps.are_certain, are_certain, "{layout}");
        }
    }
}
