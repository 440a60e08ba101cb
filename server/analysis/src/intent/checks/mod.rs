checks! {
    super::Context<'_>:
    // Structure
    schema,
    duplicate_name,
    priority_direction,
    actions_unchecked,
    analysis_incomplete,
    // Coverage
    skill_coverage,
    action_target,
    fallback_present,
    non_fallback_reachability,
    trigger_misroute,
    expectation,
    // Collisions
    subset_collision,
    ambiguous_collision,
    priority_conflict,
    duplicate_rule,
    ambiguous_match,
    partial_match_wins,
    // Gaps
    keyword_coverage,
    unhandled_combination,
    unhandled_combinations,
    missing_negative_keywords,
    dead_keyword,
    unused_flag,
    empty_flag,
    // Three-valued semantics
    invalid_condition_value,
    undeclared_flag,
    ranking_tie,
    redundant_rules,
    empty_conditions,
    shadowed_rule,
    broad_swallows_specific,
}
