slug: town-library
status: DRAFT

project_structure:
  directories:
    - path: src/
      purpose: The service.
  key_files:
    - path: src/main.rs
      purpose: Starts it.

libraries:
  - name: axum
    version: "0.8"
  - name: shelfmark
    version: "2.1"

components:
  - name: desk
    responsibility: Lends and takes back copies.
    key_files: [src/desk.rs]

feature_mapping:
  - feature_ref: F2
    components: [desk]
