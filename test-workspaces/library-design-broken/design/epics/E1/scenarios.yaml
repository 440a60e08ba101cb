slug: town-library
status: DRAFT

groups:
  - id: GRP-FIND
    scenarios:
      - id: SC-FIND-001
        feature_ref: F1
        behavior_ref: F1-B1
        description: A reader types half of a title and sees that book first.
        automation: automated
      - id: SC-FIND-002
        feature_ref: F1
        description: A search with no match offers to clear the filters.
        automation: automated
  - id: GRP-LOAN
    scenarios:
      - id: SC-LOAN-001
        feature_ref: F22
        behavior_ref: F2-B1
        description: Two readers ask for the last copy and only one gets it.
        automation: automated
      - id: SC-LOAN-002
        feature_ref: F3
        behavior_ref: F3-B1
        description: A reader who renews in time is not reminded of the old date.
        automation: hybrid

feature_gates:
  - feature_ref: F1
    required_scenarios: [SC-FIND-001, SC-FIND-002]
    total_count: 2
  - feature_ref: F2
    required_scenarios: [SC-LOAN-001]
    total_count: 1
  - feature_ref: F3
    required_scenarios: [SC-LOAN-002]
    total_count: 1

coverage:
  total_scenarios: 4
  automated: 4
  hybrid: 1
