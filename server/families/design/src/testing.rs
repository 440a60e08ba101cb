//! The test harness, with this family alone, and faults seeded into the clean set of `test-workspaces/`.

use kleene_lint::fix::Safety;
use kleene_lint::{Check, Diagnostic};

use crate::model::members::Artifact;

kleene_lint::harness!(crate::Design);

pub(crate) fn clean(artifact: Artifact) -> String {
    let folder = if artifact == Artifact::Architecture { "architecture" } else { "epics/E1" };
    let path = format!(
        "{}/../../../test-workspaces/library-design/design/{folder}/{}",
        env!("CARGO_MANIFEST_DIR"),
        artifact.file_name()
    );
    std::fs::read_to_string(path).unwrap().replace('\r', "")
}

/// In one file, the first `old` becomes `new`. `a…b` stands for all from `a` up to `b`, or to the end if `b` is empty.
pub(crate) type Edit = (Artifact, &'static str, &'static str);

pub(crate) fn edited(edits: &[Edit]) -> String {
    let file = |artifact: Artifact| {
        let text = edits.iter().filter(|edit| edit.0 == artifact).fold(clean(artifact), |mut text, (_, old, new)| {
            let (from, to) = old.split_once('…').map_or((*old, None), |(from, to)| (from, Some(to)));
            let start = text.find(from).unwrap_or_else(|| panic!("no {from:?}"));
            let end = to.map_or(start + from.len(), |to| {
                if to.is_empty() { text.len() } else { start + text[start..].find(to).unwrap() }
            });
            text.replace_range(start..end, new);
            text
        });
        format!("//- {}\n{text}", artifact.file_name())
    };
    Artifact::ALL.map(file).concat()
}

/// Each finding as `name severity token`.
pub(crate) fn summary(files: &str) -> Vec<String> {
    let line = |found: &Diagnostic| {
        format!("{} {} {}", found.check().name(), found.severity().name(), &found.place.text[found.place.span])
    };
    Fixture::new(files).all_diagnostics().iter().map(line).collect()
}

/// The files after all preferred fixes.
pub(crate) fn fixed(edits: &[Edit]) -> String {
    fixed_up_to(Safety::Unsafe, edits)
}

pub(crate) fn fixed_up_to(safety: Safety, edits: &[Edit]) -> String {
    fully_fixed(&edited(edits), safety)
}

/// Each fault gives an error of `check` on the token, and no finding of another check than those `beside` it.
#[track_caller]
pub(crate) fn check_faults(check: &Check, beside: &[&Check], faults: &[(Edit, &str)]) {
    let expected: Vec<&str> = beside.iter().chain([&check]).map(|check| check.name()).collect();
    for (edit, token) in faults {
        let found = summary(&edited(&[*edit]));
        assert!(found.contains(&format!("{} error {token}", check.name())), "{edit:?} gives {found:#?}");
        let is_expected = |line: &&String| expected.contains(&line.split(' ').next().unwrap());
        assert_eq!(found.iter().find(|line| !is_expected(line)), None, "{edit:?}");
    }
}

/// The fault gives this one finding, written as in a [`summary`].
#[track_caller]
pub(crate) fn check_only_finding(fault: Edit, finding: &str) {
    assert_eq!(summary(&edited(&[fault])), [finding]);
}

/// After each fault, the preferred fixes bring back the clean set.
#[track_caller]
pub(crate) fn check_restored(faults: &[Edit]) {
    for fault in faults {
        assert_eq!(fixed(&[*fault]), edited(&[]), "{fault:?}");
    }
}
