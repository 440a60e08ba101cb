//! The test harness, with this family alone, and the fixtures that several files share.

use kleene_lint::fix::FileWrite;
use kleene_lint::{Check, Severity};
use kleene_project::paths::relative;

use crate::model::binding::Binding;
use crate::model::map::Map;

kleene_lint::harness!(crate::States);

/// A document in `map/` that has only a title and a behaviour.
pub(crate) fn state(id: u32, behaviour: &str) -> String {
    format!("//- map/S-00{id}-a.md\n# State: S-00{id}\n## What the code does\n{behaviour}\n")
}

/// Puts each text in the place of `@@`. Those of the first list get no finding, and the others an info, a warning
/// and an error.
#[track_caller]
pub(crate) fn check_verdicts(check: &Check, files: &str, texts: [&[&str]; 4]) {
    let severities = [None, Some(Severity::Info), Some(Severity::Warning), Some(Severity::Error)];
    let mut wrong = Vec::new();
    for (texts, expected) in texts.into_iter().zip(severities) {
        for text in texts {
            let mut found = Fixture::new(&files.replace("@@", text)).all_diagnostics();
            found.retain(|it| it.code() == check.code);
            if found.iter().map(|it| it.severity()).ne(expected) {
                let messages: Vec<_> = found.iter().map(|it| (it.severity(), it.message().to_owned())).collect();
                wrong.push(format!("{text}: expected {expected:?}, found {messages:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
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
