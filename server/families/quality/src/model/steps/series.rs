//! Of all the series of headings, labels, items, rows and paragraphs in a plan, the one that is most like work.

use kleene_syntax::pattern;
use kleene_syntax::words::leading_run;
use rustc_hash::FxHashMap;

use crate::model::outline::{Outline, Part, Statement};
use crate::model::shapes::{
    duration, may_be_an_order, names_code, opens_with_a_condition, orders_in, ordinal, paths_in,
};
use crate::model::topic::Topic;

/// What a plan has beside its steps. These have series too.
pub(super) const ASIDES: &[Topic] =
    &[Topic::Rollback, Topic::Risks, Topic::Tests, Topic::Check, Topic::Success, Topic::Time, Topic::Questions];

pub(super) struct Series<'a> {
    pub(super) members: Vec<Part<'a>>,
    /// Whether they, or the part above them, are called steps.
    is_hinted: bool,
    is_ordered: bool,
}

impl<'a> Series<'a> {
    pub(super) fn likeliest(outline: &'a Outline) -> Option<Series<'a>> {
        let called = outline
            .whole()
            .outermost(|part| part.numbered_kind().is_some_and(is_a_step) && part.is_numbered() && !is_in_aside(part));
        // Items called "Step 1" may be a timeline.
        if called.iter().any(|step| !step.is_item()) {
            return Some(Series { members: called, is_hinted: true, is_ordered: true });
        }
        let all = groups(outline).into_iter().map(|(members, is_hinted)| Series::new(members, is_hinted));
        all.filter(Series::may_be_steps).rev().max_by_key(Series::weight)
    }

    pub(super) fn is_certain(&self) -> bool {
        self.is_hinted || self.is_ordered
    }

    fn new(mut members: Vec<Part<'a>>, is_hinted: bool) -> Series<'a> {
        // Among numbered steps, "4. Tests" is one. Among a document's numbered sections, it is not.
        let is_top = |member: Part<'_>| member.is_heading() && member.ancestors().all(|above| above.level() < 2);
        members.retain(|&member| {
            let is_other = is_aside(member) || (member.topics().has(Topic::Steps) && !member.entries().is_empty());
            !is_other || (is_in_order(member) && !is_top(member)) || is_a_phase(member)
        });
        let ordered = members.iter().filter(|&&member| is_in_order(member)).count();
        if ordered > 1 {
            members.retain(|&member| is_in_order(member));
            let is_last =
                |it: &Part<'_>| ordinal().captures(it.head()).is_some_and(|found| found.name("last").is_some());
            let last = members.iter().position(|it| it.is_paragraph() && is_last(it));
            members.truncate(last.map_or(usize::MAX, |last| last + 1));
        } else if !is_hinted {
            // A list is of one kind, and the paragraphs of a document are not.
            let is_a_list = members.iter().filter(|&&it| it.is_item() && is_work(it)).count() > 1;
            members.retain(|&member| is_a_list || is_work(member) || may_be_work(member));
        }
        let is_hinted = is_hinted || (ordered > 1 && members.iter().all(|&it| is_a_phase(it)));
        Series { members, is_hinted, is_ordered: ordered > 1 }
    }

    /// It grows with the work in it. A heading only multiplies that, so a misleading one can be outweighed.
    fn weight(&self) -> usize {
        let has_a_check = |part: Part<'_>| part.statements().iter().skip(1).any(|it| Topic::Check.is_in(&it.label));
        let signs_of_work =
            |it: Part<'_>| usize::from(has_code(it)) + usize::from(has_a_check(it)) + 2 * usize::from(is_work(it));
        let work: usize = self.members.iter().map(|&it| signs_of_work(it)).sum();
        // Only work is given a time.
        let is_timed = 2 * self.members.iter().filter(|&&it| has_a_time(it)).count() > self.members.len();
        let signs = [(is_timed, 16), (self.is_ordered, 3), (self.is_hinted, 4), (!self.is_in_aside(), 8)];
        let factor: usize = signs.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
        (work + self.members.len().min(2)) * factor
    }

    fn is_in_aside(&self) -> bool {
        self.members.iter().any(|&member| is_in_aside(member))
    }

    fn may_be_steps(&self) -> bool {
        let mostly_has_code = || 2 * self.members.iter().filter(|&&it| has_code(it)).count() > self.members.len();
        let least = if self.is_hinted { 1 } else { 2 };
        self.members.len() >= least && (!self.is_in_aside() || (self.is_ordered && mostly_has_code()))
    }
}

/// The parts of one level under one title, and whether that hints at steps. Lists under the same label in several
/// phases make one group, and so does a list whose numbers go on under the next heading.
fn groups(outline: &Outline) -> Vec<(Vec<Part<'_>>, bool)> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    // The number that would go on with a list, and that list's place.
    let mut awaited: Option<(usize, usize)> = None;
    for part in outline.whole().descendants().filter(|&part| may_be_a_step(part)) {
        let above = part.ancestors().find(|above| !above.title().is_empty() && !above.is_paragraph());
        let is_hinted = is_pointed_at(part) || above.is_some_and(is_called_steps) || is_in_a_table_of_steps(part);
        // Without a section around them, two lists with a paragraph between have nothing in common.
        let is_loose = part.is_item() && !is_hinted && above.is_none_or(|above| above.level() < 2);
        let list = part.ancestors().next().filter(|_| is_loose).map(|list| list.index);
        let key = (above.map_or("", Part::title), list, part.level(), is_hinted);
        let number = leading_run(&outline.text[part.span()], |c| c.is_ascii_digit()).parse::<usize>().ok();
        let place = match awaited {
            Some((next, place)) if number == Some(next) => place,
            _ => *places.entry(key).or_insert(groups.len()),
        };
        if place == groups.len() {
            groups.push((Vec::new(), is_hinted));
        }
        groups[place].0.push(part);
        awaited = number.map(|number| (number.saturating_add(1), place)).or(awaited);
    }
    groups
}

fn may_be_a_step(part: Part<'_>) -> bool {
    let is_a_table = !part.is_paragraph() && !part.is_item() && part.title().is_empty();
    let is_a_detail = part.ancestors().next().is_some_and(|above| above.is_item() && !is_called_steps(above));
    let has_no_steps = |above: Part<'_>| above.topics().has_any(&[Topic::Rollback, Topic::Risks]) || lists_files(above);
    let is_ruled_out = !is_pointed_at(part) && part.ancestors().any(has_no_steps);
    !part.is_piece() && part.level() > 1 && !is_a_table && !is_a_detail && !is_ruled_out
}

fn is_called_steps(part: Part<'_>) -> bool {
    part.topics().has(Topic::Steps) && !is_before_or_after(part)
}

/// "Prerequisites" come before the work, and "Next steps" after it.
fn is_before_or_after(part: Part<'_>) -> bool {
    pattern!(r"^(prereq|next \w+s$)").is_match(part.title())
}

fn is_in_a_table_of_steps(row: Part<'_>) -> bool {
    row.is_item() && row.statements().iter().take(2).any(|cell| is_a_step(&cell.label))
}

fn is_a_step(name: &str) -> bool {
    matches!(name, "step" | "task")
}

fn is_pointed_at(part: Part<'_>) -> bool {
    part.outline.is_declared_as(Topic::Steps, part.span())
}

fn is_aside(part: Part<'_>) -> bool {
    !is_pointed_at(part) && (part.topics().has_any(ASIDES) || is_before_or_after(part) || lists_files(part))
}

/// "Changes" may head the steps as well as the files.
fn lists_files(part: Part<'_>) -> bool {
    part.topics().has(Topic::Files) && part.title().contains("file") && !part.topics().has(Topic::Steps)
}

fn is_in_aside(part: Part<'_>) -> bool {
    !is_pointed_at(part) && part.ancestors().any(|above| is_aside(above) && !is_a_phase(above))
}

fn is_a_phase(part: Part<'_>) -> bool {
    part.is_numbered() && pattern!("^(phase|stage|milestone)").is_match(part.title())
}

fn is_in_order(part: Part<'_>) -> bool {
    let is_timed = part.is_heading() && has_a_time(part);
    part.is_numbered() || part.has_a_box() || is_timed || (!part.is_item() && ordinal().is_match(part.head()))
}

fn has_a_time(part: Part<'_>) -> bool {
    let head = part.head();
    duration().find_iter(head).any(|found| head[..found.start()].ends_with(['(', '~']))
}

fn has_code(part: Part<'_>) -> bool {
    part.statements().iter().any(|it| it.is_code() || names_code(&it.text))
}

/// Not every order can be told by its form. One that may be one is work if it names a file.
fn may_be_work(part: Part<'_>) -> bool {
    let first = part.statements().iter().find(|it| it.is_prose());
    first.is_some_and(|it| {
        let names_a_file = paths_in(&it.text).next().is_some_and(|path| it.text[..path.start()].contains(' '));
        part.is_heading() && may_be_an_order(&it.text) && names_a_file
    })
}

fn is_work(part: Part<'_>) -> bool {
    // What is done only on a condition is a way back.
    let is_an_order = |it: &Statement| !it.is_code() && orders_in(&it.text) > 0 && !opens_with_a_condition(&it.text);
    has_code(part) && part.statements().iter().any(is_an_order)
}
