//! One file for each check.

pub(crate) mod action_target;
pub(crate) mod actions_unchecked;
pub(crate) mod ambiguous_collision;
pub(crate) mod ambiguous_match;
pub(crate) mod analysis_incomplete;
pub(crate) mod broad_swallows_specific;
pub(crate) mod dead_keyword;
pub(crate) mod duplicate_name;
pub(crate) mod duplicate_rule;
pub(crate) mod empty_conditions;
pub(crate) mod empty_flag;
pub(crate) mod expectation;
pub(crate) mod fallback_present;
pub(crate) mod inferred_engine;
pub(crate) mod invalid_condition_value;
pub(crate) mod keyword_coverage;
pub(crate) mod missing_negative_keywords;
pub(crate) mod non_fallback_reachability;
pub(crate) mod partial_match_wins;
pub(crate) mod priority_conflict;
pub(crate) mod priority_direction;
pub(crate) mod ranking_tie;
pub(crate) mod redundant_rules;
pub(crate) mod schema;
pub(crate) mod shadowed_rule;
pub(crate) mod skill_coverage;
pub(crate) mod subset_collision;
pub(crate) mod trigger_misroute;
pub(crate) mod undeclared_flag;
pub(crate) mod undispatched_action;
pub(crate) mod unhandled_combination;
pub(crate) mod unhandled_combinations;
pub(crate) mod unused_flag;

use kleene_lint::{Declaration, Input, Sink};

use crate::Context;
use crate::report::Tally;

impl Input for Context<'static> {
    type Borrowed<'a> = Context<'a>;
    type Run = fn(&Context<'_>, &mut Sink<'_>);
    type Traits = Tally;

    fn is_checkable(context: &Context<'_>) -> bool {
        context.mapping().is_usable
    }
}

/// In the order of the report.
pub(crate) static ALL: &[&Declaration<Context<'static>>] = &[
    &schema::CHECK,
    &duplicate_name::CHECK,
    &inferred_engine::CHECK,
    &priority_direction::CHECK,
    &actions_unchecked::CHECK,
    &analysis_incomplete::CHECK,
    &skill_coverage::CHECK,
    &action_target::CHECK,
    &undispatched_action::CHECK,
    &fallback_present::CHECK,
    &non_fallback_reachability::CHECK,
    &trigger_misroute::CHECK,
    &expectation::CHECK,
    &subset_collision::CHECK,
    &ambiguous_collision::CHECK,
    &priority_conflict::CHECK,
    &ambiguous_match::CHECK,
    &partial_match_wins::CHECK,
    &duplicate_rule::CHECK,
    &keyword_coverage::CHECK,
    &unhandled_combination::CHECK,
    &unhandled_combinations::CHECK,
    &missing_negative_keywords::CHECK,
    &dead_keyword::CHECK,
    &unused_flag::CHECK,
    &empty_flag::CHECK,
    &invalid_condition_value::CHECK,
    &undeclared_flag::CHECK,
    &ranking_tie::CHECK,
    &redundant_rules::CHECK,
    &shadowed_rule::CHECK,
    &broad_swallows_specific::CHECK,
    &empty_conditions::CHECK,
];
