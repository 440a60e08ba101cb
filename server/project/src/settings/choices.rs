//! The values of the options that take one of a few words.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    Default,
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Off,
}

impl Level {
    pub const NAMES: &[&str] = &["error", "warning", "info", "off"];
}

/// How a mapping picks a rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// The rule with the most hard matches wins.
    #[default]
    Ranked,
    /// The first rule whose conditions are all hard matches wins.
    FirstMatch,
}

/// Which end of the priorities wins.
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
    pub fn order(self, priority: Option<f64>) -> i64 {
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
    pub fn better_than(self, rival: Option<f64>) -> Option<f64> {
        match self {
            Direction::LowerWins => Some(rival.map_or(1.0, |rival| rival - 1.0)),
            Direction::HigherWins => Some(rival.map_or(1.0, |rival| rival + 1.0)),
            Direction::Ignored => None,
        }
    }
}

/// What a pack or a plan is scored by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rubric {
    Api,
    Philosophy,
    Pattern,
    Plan,
}

impl Rubric {
    pub fn name(self) -> &'static str {
        match self {
            Rubric::Api => "api",
            Rubric::Philosophy => "philosophy",
            Rubric::Pattern => "pattern",
            Rubric::Plan => "plan",
        }
    }
}

/// The house rules for components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Idumb,
    #[serde(alias = "off")]
    None,
}
