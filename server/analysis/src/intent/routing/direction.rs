//! Which end of the priorities wins.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::intent::model::{Rule, RuleId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    LowerWins,
    HigherWins,
    Ignored,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Direction::LowerWins => "lower-wins",
            Direction::HigherWins => "higher-wins",
            Direction::Ignored => "ignored",
        })
    }
}

impl Direction {
    /// A key by which the better priority is the smaller, and none at all is the worst.
    pub(in crate::intent) fn order(self, priority: Option<f64>) -> i64 {
        // The bits of a float order as it does, once the negative ones are mirrored.
        let key = |number: f64| number.abs().to_bits() as i64 * if number < 0.0 { -1 } else { 1 };
        match (self, priority) {
            (Direction::Ignored, _) => 0,
            (_, None) => i64::MAX,
            (Direction::LowerWins, Some(number)) => key(number),
            (Direction::HigherWins, Some(number)) => -key(number),
        }
    }

    /// A priority one step better than `rival`.
    pub(in crate::intent) fn better_than(self, rival: Option<f64>) -> Option<f64> {
        match self {
            Direction::LowerWins => Some(rival.map_or(1.0, |rival| rival - 1.0)),
            Direction::HigherWins => Some(rival.map_or(1.0, |rival| rival + 1.0)),
            Direction::Ignored => None,
        }
    }
}

/// The rule whose priority shows that the author means the higher number to win.
#[derive(Clone, Copy)]
pub(in crate::intent) enum Inference {
    CatchAllIsSmallest(RuleId),
    HelpIsLargest(RuleId),
}

/// Files that write `conditions` come from a tool in which the higher number wins, but only their priorities can confirm it.
pub(in crate::intent) fn infer<'a>(rules: impl Iterator<Item = (&'a Rule, Option<f64>)> + Clone) -> Option<Inference> {
    let priorities = || rules.clone().filter_map(|(_, priority)| priority);
    let (smallest, largest) = (priorities().reduce(f64::min)?, priorities().reduce(f64::max)?);
    if smallest == largest {
        return None;
    }
    let catch_all = rules.clone().position(|(rule, priority)| priority == Some(smallest) && rule.is_catch_all());
    let help =
        || rules.clone().position(|(rule, priority)| priority == Some(largest) && rule.action.text.contains("help"));
    catch_all.map(Inference::CatchAllIsSmallest).or_else(|| help().map(Inference::HelpIsLargest))
}
