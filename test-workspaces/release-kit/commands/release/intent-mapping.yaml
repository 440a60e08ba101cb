# Routes `/release <request>` to one of the plugin's skills.
#
# expect: "ship it" -> ship
# expect: "ship a beta" -> ship_beta
# expect: "revert the last release" -> kit-rollback
# expect: "good morning" -> fallback

intent_flags:
  has_help:
    keywords: [help, how do i]
  has_ship:
    keywords: [ship, publish, release]
    negative_keywords: [release notes]
  has_beta:
    keywords: [beta, preview]
  has_undo:
    keywords: [roll back, rollback, revert]
  has_notes:
    keywords: [changelog, release notes, what changed]

rules:
  - name: help
    condition: { has_help: T }
    action: show_help
    priority: 1

  - name: undo
    condition: { has_undo: T }
    action: kit-rollback
    priority: 10

  - name: ship_beta
    condition: { has_ship: T, has_beta: T }
    action: kit-ship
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
