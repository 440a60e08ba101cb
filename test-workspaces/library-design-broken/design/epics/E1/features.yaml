slug: town-library
status: DRAFT

identity:
  what_it_is: A way for readers to find and borrow the town's books.

invariants:
  - id: INV1
    description: A copy is lent to one reader at a time.

scope:
  in_scope: [Search, Loans, Reminders]

features:
  - id: F1
    name: Catalogue search
    description: Readers find a book by title or author, through Elasticsearch.
    blast_radius: null
    behaviors:
      - id: F1-B1
        description: Matching books are listed with the number of free copies.

  - id: F2
    name: Loans
    description: Readers sign in with Google and borrow a free copy for three weeks.
    depends_on: [F1]
    blast_radius:
      existing_systems: [The desk's MySQL ledger]
    behaviors:
      - id: F2-B1
        description: Borrowing sets a due date and takes the copy off the shelf.

  - id: F3
    name: Reminders
    description: Readers hear from the library before a loan is due.
    depends_on: [F2]
    behaviors:
      - id: F3-B1
        description: One reminder goes out two days before the due date.
