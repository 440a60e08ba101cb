# Routes `/release <request>` to one of the plugin's skills, with mistakes that are easy to miss.

intent_flags:
  has_help:
    keywords: [help, how do i]
  has_ship:
    keywords: [ship, publish, release]
  has_beta:
    keywords: [beta, preview]
  has_undo:
    keywords: [roll back, rollback, revert]
  has_notes:
    keywords: [changelog, release notes, what changed]

rules:
  - name: undo_help
    condition: { has_help: T, has_undo: T }
    action: show_help
    priority: 1

  - name: undo
    condition: { has_undo: T, has_ship: F, has_beta: F }
    action: kit-rollback
    priority: 10

  - name: ship_beta
    condition: { has_ship: T, has_beta: yes }
    action: kit-shpi
    params: { channel: next }
    priority: 20

  - name: ship
    condition: { has_ship: T }
    action: kit-ship
    priority: 30

  - name: notes
    condition: { has_notes: T }
    action: kit-changelog
    priority: 30

fallback:
  action: show_menu
