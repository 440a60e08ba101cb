//! The test harness, with this family alone, and the fixtures that several files share.

use kleene_lint::fix::FileWrite;
use kleene_project::paths::relative;

use crate::model::binding::Binding;
use crate::model::map::Map;

kleene_lint::harness!(crate::States);

/// A document in `map/` that has only a title and a behaviour.
pub(crate) fn state(id: u32, behaviour: &str) -> String {
    format!("//- map/S-00{id}-a.md\n# State: S-00{id}\n## What the code does\n{behaviour}\n")
}

/// Those of the states in `map/`.
pub(crate) fn bindings(files: &str) -> Vec<Binding> {
    Fixture::new(files)
        .snapshot()
        .get::<Map>(&Fixture::path("map"))
        .states
        .iter()
        .map(|it| it.binding.clone())
        .collect()
}

/// The files that `init` writes to `map/` for one source file.
pub(crate) fn initial_map(name: &str, code: &str) -> String {
    let fixture = Fixture::new(&format!("//- {name}\n{code}"));
    let update = crate::init(&fixture.snapshot(), "d", &Fixture::path("map"), &fixture.files(), &Ok(Vec::new()));
    let file =
        |write: FileWrite| format!("//- {}\n{}", relative(&write.path, &Fixture::root()), &*write.after.unwrap().text);
    update.unwrap().writes.into_iter().map(file).collect()
}
