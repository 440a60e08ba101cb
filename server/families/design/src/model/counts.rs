//! The numbers that a set states about itself, beside what they should be.

use kleene_lint::fix::Safety;
use kleene_lint::{Finding, Sink};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::edit::{Value, replace_value};
use kleene_syntax::yaml::{Entry, Node};
use rustc_hash::FxHashMap;

use super::set::Set;
use super::{FEATURE_KEYS, FeatureGate, Id, Plan, Scenario, Scenarios, Step};

pub(crate) struct Count<'a> {
    pub(crate) stated: Entry<'a>,
    pub(crate) actual: usize,
    /// What has the actual number, to go before it in a sentence.
    pub(crate) subject: &'static str,
}

impl Count<'_> {
    pub(crate) fn is_right(&self) -> bool {
        self.stated.value.number() == Some(self.actual as f64)
    }

    pub(crate) fn correction(&self) -> Option<TextEdit> {
        let value = Some(self.stated.value)
            .filter(|value| value.text().is_some() && !value.is_aliased() && !self.stated.merged)?;
        Some(replace_value(value, &Value::Raw(self.actual.to_string())))
    }

    /// Recounting is unsafe where the lists, and not this number, may be what is wrong. It is `None` where they are.
    pub(crate) fn report<'s>(&self, set: &Set<'_>, sink: &'s mut Sink<'_>, recount: Option<Safety>) -> &'s mut Finding {
        let Count { stated, actual, subject } = *self;
        let written = stated.value.filled_text().map_or_else(|| stated.value.describe().to_owned(), str::to_owned);
        let difference = stated
            .value
            .number()
            .map(|number| format!(", a difference of {}", (number - actual as f64).abs()))
            .unwrap_or_default();
        let advice = match recount {
            Some(_) => "Correct the number, or the list that it counts.",
            None => "Put each scenario in exactly one gate first.",
        };
        let message = format!("{} is {written}, but {subject} {actual}{difference}. {advice}", code(stated.name()));
        let fix = self.correction().map(|edit| set.handle(stated.value).fix(format!("Change to {actual}"), [edit]));
        set.report_part(sink, stated.key, stated.token(), message)
            .data("declared", stated.value.number().map(|number| number as i64))
            .data("computed", actual)
            .offer(fix.zip(recount).map(|(fix, safety)| if safety == Safety::Safe { fix.safe() } else { fix }))
    }
}

fn count<'a>(map: Node<'a>, keys: &[&str], actual: usize, subject: &'static str) -> Option<Count<'a>> {
    Some(Count { stated: map.entry_of(keys)?, actual, subject })
}

/// Small enough to add up without overflow.
fn stated_number(map: Node<'_>, key: &str) -> Option<usize> {
    Some(map.get(key)?.number()? as u32 as usize)
}

/// A gate without a list is taken at its word.
fn size(step: &Step<'_>) -> usize {
    let stated = step.gate().and_then(|gate| stated_number(gate.value, "count"));
    stated.filter(|_| step.gate_list().is_none()).unwrap_or_else(|| step.held_items().len())
}

impl<'a> Plan<'a> {
    pub(crate) fn stated_total(&self) -> Option<Entry<'a>> {
        let summary = self.root.get("summary")?;
        summary.entry("total_scenarios").or_else(|| summary.get("scenario_coverage")?.entry("total_scenarios"))
    }

    /// How many scenarios the gate of each step holds.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        self.steps.iter().map(size).collect()
    }

    /// Every count of the plan, were the gate of the step at `change.0` to grow by `change.1`.
    pub(crate) fn counts(&self, change: (usize, isize)) -> Vec<Count<'a>> {
        let mut sizes = self.sizes();
        sizes.get_mut(change.0).into_iter().for_each(|size| *size = size.saturating_add_signed(change.1));
        let of_gate = |step: &Step<'a>, size: usize| {
            count(step.gate()?.value, &["count"], size, "the gate lists").filter(|_| step.gate_list().is_some())
        };

        let mut counts: Vec<Count<'a>> =
            self.steps.iter().zip(&sizes).filter_map(|(step, &size)| of_gate(step, size)).collect();
        let prerequisites = self.prerequisites();
        let others = self.steps.iter().flat_map(|step| &step.tasks).chain(&prerequisites).flat_map(Step::with_tasks);
        counts.extend(others.filter_map(|task| of_gate(task, size(task))));
        let total = self.stated_total().filter(|_| !self.is_dag());
        counts.extend(total.map(|stated| Count {
            stated,
            actual: sizes.iter().sum(),
            subject: "the scenario gates add up to",
        }));
        counts.extend(self.row_counts(&sizes));
        counts
    }

    /// The counts of `summary.per_feature`.
    fn row_counts(&self, sizes: &[usize]) -> Vec<Count<'a>> {
        let places: FxHashMap<&str, usize> =
            self.steps.iter().enumerate().filter_map(|(place, step)| Some((step.id?.text, place))).collect();
        let totals: Vec<usize> = sizes
            .iter()
            .scan(0, |total, size| {
                *total += size;
                Some(*total)
            })
            .collect();
        let rows = self.rows().into_iter().flat_map(Node::items);
        let has_one_step_each =
            self.steps.iter().all(|step| step.feature.is_none_or(|feature| self.places_of(feature.text).len() == 1));
        let (mut counts, mut running) = (Vec::new(), 0);
        for row in rows {
            let of_feature = Id::at(row, FEATURE_KEYS).map_or(&[][..], |feature| self.places_of(feature.text));
            let by_number = Id::at(row, &["sequence", "order"]).and_then(|id| places.get(id.text));
            // A row that is one step's has that step's place in the order. Otherwise the rows' own order counts.
            let (size, place) = match (of_feature, by_number) {
                _ if self.is_dag() => (None, None),
                ([place], _) | ([], Some(place)) => (Some(sizes[*place]), Some(*place)),
                (_, Some(place)) if of_feature.contains(place) => (Some(sizes[*place]), Some(*place)),
                ([], None) => (None, None),
                (several, _) => (Some(several.iter().map(|&place| sizes[place]).sum()), None),
            };
            let stated = stated_number(row, "scenario_count");
            running = match (place, size.or(stated)) {
                (Some(place), _) if by_number.is_some() || has_one_step_each => totals[place],
                (_, Some(size)) => running + size,
                (_, None) => break,
            };
            counts.extend(size.and_then(|size| count(row, &["scenario_count"], size, "its gate lists")));
            counts.extend(count(row, &["cumulative_scenarios"], running, "the running total here is"));
        }
        counts
    }
}

/// A scenario that is about to be added.
#[derive(Clone, Copy)]
pub(crate) struct Addition<'a> {
    /// `None` for a list that is new too.
    pub(crate) list: Option<Node<'a>>,
    pub(crate) automation: Option<&'a str>,
}

impl<'a> Scenarios<'a> {
    /// The counts of a feature's gate, were it to hold scenarios that are run as `members` say.
    pub(crate) fn gate_counts(&self, gate: &FeatureGate<'a>, members: &[Option<&str>]) -> Vec<Count<'a>> {
        let total = count(gate.node, &["total_count", "total", "count"], members.len(), "the gate lists");
        total.into_iter().chain(by_automation(gate.node, members, ["automated_count", "hybrid_count"])).collect()
    }

    /// The counts of `coverage`, were a scenario to be `added`.
    pub(crate) fn coverage_counts(&self, added: Option<Addition<'a>>) -> Vec<Count<'a>> {
        let Some(coverage) = self.coverage() else { return Vec::new() };
        let members = |list: Node<'a>| -> Vec<Option<&str>> {
            let new = added.filter(|added| added.list.is_some_and(|home| home.span() == list.span()));
            list.items().map(|item| item.get("automation")?.text()).chain(new.map(|it| it.automation)).collect()
        };
        let all: Vec<_> = self.all.iter().map(Scenario::automation).chain(added.map(|it| it.automation)).collect();
        let total = count(coverage, &["total_scenarios", "total"], all.len() + self.malformed.len(), "the file has");
        let breakdown = coverage.get("automation_breakdown").unwrap_or(coverage);
        let mut counts: Vec<Count<'a>> = total.into_iter().chain(by_automation(breakdown, &all, AUTOMATION)).collect();
        for key in ["baseline_scenarios", "new_scenarios", "regression_scenarios"] {
            counts.extend(
                self.root.get(key).and_then(|list| count(coverage, &[key], members(list).len(), "that list has")),
            );
        }
        let groups = self.root.get("groups").into_iter().flat_map(Node::items);
        let groups: FxHashMap<&str, Node<'a>> =
            groups.filter_map(|group| Some((Id::at(group, &["id"])?.text, group.get("scenarios")?))).collect();
        for row in coverage.get("per_group").into_iter().flat_map(Node::items) {
            let list = Id::at(row, &["group_id", "id"]).and_then(|id| groups.get(id.text));
            counts.extend(list.into_iter().flat_map(|&list| row_counts(row, &members(list))));
        }
        // A key such as `automated` may also hold a list of ids, or a share.
        counts.retain(|count| count.stated.value.text().is_some_and(|text| !text.contains('%')));
        counts
    }
}

/// The counts of an entry of `coverage.per_group`.
pub(crate) fn row_counts<'a>(row: Node<'a>, members: &[Option<&str>]) -> Vec<Count<'a>> {
    let total = count(row, &["count"], members.len(), "the group has");
    total.into_iter().chain(by_automation(row, members, AUTOMATION)).collect()
}

const AUTOMATION: [&str; 2] = ["automated", "hybrid"];

/// Nothing unless every scenario says how it is run.
fn by_automation<'a>(map: Node<'a>, members: &[Option<&str>], keys: [&str; 2]) -> Vec<Count<'a>> {
    let subjects = ["the automated scenarios come to", "the hybrid scenarios come to"];
    let of_kind = |((key, kind), subject): ((&str, &str), &'static str)| {
        count(map, &[key], members.iter().flatten().filter(|other| other.eq_ignore_ascii_case(kind)).count(), subject)
    };
    keys.into_iter().zip(AUTOMATION).zip(subjects).filter_map(of_kind).filter(|_| !members.contains(&None)).collect()
}

/// The edits that keep counts true across a change: those that were right before it, and differ after.
pub(crate) fn follow(before: &[Count<'_>], after: &[Count<'_>]) -> Vec<TextEdit> {
    before
        .iter()
        .zip(after)
        .filter(|(before, after)| before.is_right() && !after.is_right())
        .filter_map(|(_, after)| after.correction())
        .collect()
}
