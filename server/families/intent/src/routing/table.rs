//! A ranking as a table.

use kleene_lint::page::Page;
use kleene_project::settings::{Direction, Engine};

use super::{Routing, Standing};
use crate::model::RuleId;

const HEADER: [&str; 7] = ["place", "rule", "hard", "soft", "total", "priority", "result"];
/// Of a wide tie, only so many rows come before the marked one.
const MOST_ABOVE_MARKED: usize = 2;

/// From 1, and shared by rules that no key separates. `None` for a rule that does not contend.
pub(crate) fn place_in(ranking: &[Standing], standing: &Standing) -> Option<usize> {
    let place = standing.place?;
    Some(ranking.partition_point(|other| other.place.is_some_and(|other| other < place)) + 1)
}

impl Routing {
    /// At most `most` rows of a ranking. The row of `marked` comes right after first place, where a popup shows it.
    pub(crate) fn ranking_table(&self, page: &mut Page, ranking: &[Standing], most: usize, marked: Option<RuleId>) {
        let leaders = ranking.iter().take_while(|standing| place_in(ranking, standing) == Some(1)).count();
        let outcome = |standing: &Standing| self.router.logic(standing.rule).outcome;
        let is_tie = ranking[..leaders].iter().any(|leader| outcome(leader) != outcome(&ranking[0]));
        let own = ranking.iter().position(|standing| Some(standing.rule) == marked).unwrap_or(0);
        let above = (0..own.min(leaders)).take(MOST_ABOVE_MARKED);
        let row = |index: usize| {
            let standing = &ranking[index];
            let marker = marked.map_or("", |rule| if rule == standing.rule { "> " } else { "  " });
            let place = place_in(ranking, standing).map_or("-".to_owned(), |place| place.to_string());
            let mut row = vec![format!("{marker}{place}"), self.mapping.rules[standing.rule].name.text.clone()];
            if let Some(flag) = standing.excluded_by {
                row.push(format!("excluded by {}", self.mapping.flags[flag].name.text));
                return row;
            }
            let result = match index < leaders {
                true if is_tie => "ties",
                true => "wins",
                false => self.shortfall(standing, &ranking[0]),
            };
            row.extend([standing.hard, standing.soft, standing.effective].map(|number| number.to_string()));
            row.extend([self.describe_priority(standing.rule), result.to_owned()]);
            row
        };
        page.table(&HEADER, above.chain(own..ranking.len()).take(most).map(row));
    }

    /// What keeps a rule out of first place.
    fn shortfall(&self, standing: &Standing, first: &Standing) -> &'static str {
        match (self.engine(), standing.place) {
            (Engine::FirstMatch, None) => "not fully met",
            (Engine::FirstMatch, Some(_)) => "loses: later in file",
            (Engine::Ranked, None) => "no hard match",
            _ if standing.hard != first.hard => "loses: fewer hard",
            _ if standing.soft != first.soft => "loses: more soft",
            _ => "loses: priority",
        }
    }

    /// What the columns of the table mean.
    pub(crate) fn describe_columns(&self) -> String {
        let order = match (self.engine(), self.direction) {
            (Engine::FirstMatch, _) => "A rule needs all of them hard.",
            (Engine::Ranked, Direction::Ignored) => "Most hard wins, then fewest soft.",
            (Engine::Ranked, Direction::LowerWins) => "Most hard wins, then fewest soft, then the lowest priority.",
            (Engine::Ranked, Direction::HigherWins) => "Most hard wins, then fewest soft, then the highest priority.",
        };
        format!("A rule's conditions are hard if the request meets them, and soft if their flag is U. {order}")
    }
}
