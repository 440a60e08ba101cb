slug: town-library
status: DRAFT

prerequisites:
  goal: An empty service that runs.
  exit_gate: The health page answers.

execution_order:
  - sequence: 1
    feature_ref: F1
    exit_gate:
      description: Any book on the shelves can be found from the front page.
      observable: true
    scenario_gate:
      scenario_ids: [SC-FIND-001, SC-FIND-002]
      count: 2
      exit_criteria: Both pass.

  - sequence: 2
    feature_ref: F2
    exit_gate:
      description: All tests pass, and a borrowed copy shows its due date.
      observable: true
    scenario_gate:
      scenario_ids: [SC-LOAN-001]
      count: 1

  - sequence: 3
    feature_ref: F3
    exit_gate:
      description: A loan that is nearly due sends one message.
      observable: true
    scenario_gate:
      scenario_ids: [SC-LOAN-002]
      count: 1

summary:
  total_scenarios: 4
  per_feature:
    - { sequence: 1, feature_ref: F1, scenario_count: 2, cumulative_scenarios: 2 }
    - { sequence: 2, feature_ref: F2, scenario_count: 1, cumulative_scenarios: 3 }
    - { sequence: 3, feature_ref: F3, scenario_count: 1, cumulative_scenarios: 4 }
