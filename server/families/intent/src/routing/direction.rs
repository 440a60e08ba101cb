//! Inferring which end of the priorities wins.

use crate::model::{Rule, RuleId};

/// The rule whose priority shows that the author means the higher number to win.
#[derive(Clone, Copy)]
pub(crate) enum Inference {
    CatchAllIsSmallest(RuleId),
    HelpIsLargest(RuleId),
}

/// Files that write `conditions` come from a tool in which the higher number wins, but only their priorities can confirm it.
pub(crate) fn infer<'a>(rules: impl Iterator<Item = (&'a Rule, Option<f64>)> + Clone) -> Option<Inference> {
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
