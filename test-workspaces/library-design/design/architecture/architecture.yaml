slug: town-library
status: DRAFT

principles:
  - id: TP1
    principle: One service owns all lending data.
    rationale: Three branches do not justify more.

stack:
  - component: Service
    technology: Rust 1.95
    purpose: Serves the catalogue and the lending desk.
  - component: Storage
    technology: PostgreSQL 17
    purpose: Holds titles, copies and loans.

platforms:
  - category: messaging
    platform: Postmark
    purpose: Sends reminders.

integrations:
  - name: Book data
    provider: Open Library
    purpose: Fills in a title from its ISBN.

agentic: null
