//! Stage 3: the defined states that a prediction can be drawn from.

use kleene_syntax::wording::and;

use crate::model::document::Status;
use crate::model::map::{Map, State};

const MOST_NEIGHBOURS: usize = 4;

pub(crate) struct Neighbour<'a> {
    pub(crate) state: &'a State,
    pub(crate) relation: &'static str,
}

pub(crate) struct Neighbourhood<'a> {
    map: &'a Map,
    /// The defined states, by the indices of their source and branch.
    defined: Vec<((usize, usize), &'a State)>,
}

fn place(state: &State) -> Option<(usize, usize)> {
    state.source.zip(state.binding.branch())
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn of(map: &'a Map) -> Neighbourhood<'a> {
        let mut defined: Vec<_> = map.with_status(Status::Defined).filter_map(|it| Some((place(it)?, it))).collect();
        defined.sort_by_key(|&(place, _)| place);
        Neighbourhood { map, defined }
    }

    /// Those that it links to, then the ones before and after it in its file.
    pub(crate) fn defined_near(&self, state: &State) -> Vec<Neighbour<'a>> {
        let map = self.map;
        let linked = state.steps().filter_map(|(_, other)| Some(&map.states[other?]));
        let linked =
            linked.filter(|it| it.status() == Status::Defined).map(|state| Neighbour { state, relation: "linked" });
        let function = |state: &State| map.branch_of(state).map(|(_, branch)| &branch.record.function);
        let after = self.defined.partition_point(|&(other, _)| Some(other) < place(state));
        let adjacent = self.defined[after.saturating_sub(1)..self.defined.len().min(after + 1)].iter();
        let adjacent =
            adjacent.filter(|(_, other)| place(state).is_some() && other.source == state.source).map(|&(_, other)| {
                Neighbour {
                    state: other,
                    relation: if function(other) == function(state) { "same function" } else { "same file" },
                }
            });
        let mut near: Vec<Neighbour<'a>> = Vec::new();
        for neighbour in linked.chain(adjacent) {
            if near.len() < MOST_NEIGHBOURS && near.iter().all(|it| it.state.id != neighbour.state.id) {
                near.push(neighbour);
            }
        }
        near
    }
}

pub(crate) fn summary(near: &[Neighbour<'_>]) -> String {
    and(near.iter().map(|it| format!("{} ({})", it.state.title(), it.relation)))
}
