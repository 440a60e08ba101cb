//! The one place where a family of checks plugs in.

use std::path::Path;
use std::sync::LazyLock;

use kleene_db::Snapshot;
use kleene_lint::{Check, Family, Format};

use crate::general::General;

pub(crate) static FAMILIES: &[&dyn Family] = &[
    &General,
    &kleene_skill::Skills,
    &kleene_intent::Intent,
    &kleene_design::Design,
    &kleene_quality::Quality,
    &kleene_component::Components,
    &kleene_config::Configuration,
    &kleene_states::States,
];

/// The families that may have something to say about a file, the general one first.
pub(crate) fn families_for(snapshot: &Snapshot, path: &Path) -> impl Iterator<Item = &'static dyn Family> + use<> {
    let owner = FAMILIES.iter().find(|family| family.reserves(snapshot, path)).map(|family| family.name());
    let is_asked = move |family: &dyn Family, owner: &str| {
        [owner, General.name()].contains(&family.name()) || (owner == General.name() && family.checks_settings())
    };
    FAMILIES.iter().copied().filter(move |&family| owner.is_none_or(|owner| is_asked(family, owner)))
}

pub(crate) fn format_of(snapshot: &Snapshot, path: &Path) -> Option<Format> {
    FAMILIES.iter().find_map(|family| family.claim(snapshot, path))
}

/// Every check, by family.
pub fn checks() -> impl Iterator<Item = &'static Check> {
    static ALL: LazyLock<Vec<&Check>> = LazyLock::new(|| FAMILIES.iter().flat_map(|family| family.checks()).collect());
    ALL.iter().copied()
}

pub fn family_names() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().map(|family| family.name())
}

#[cfg(test)]
mod tests {
    use kleene_syntax::{Text, markdown};

    use crate::testing::Fixture;

    #[test]
    fn every_example_in_a_manual_page_does_what_it_says() {
        // No text file shows these faults, or only a very long one does.
        let told_in_words = "syntax/encoding syntax/unreadable syntax/internal_error skill/bom skill/body_size skill/listing_budget intent/analysis_incomplete";
        for check in super::checks() {
            let manual = Text::new(check.manual());
            let has_both = manual.contains(" bad\n") && manual.contains(" good\n");
            assert!(
                has_both || told_in_words.split(' ').any(|code| code == check.code),
                "{} lacks an example",
                check.code
            );
            for block in markdown::Document::parse(&manual, 0).code_blocks {
                let (opening, rest) = manual[block.span].split_once('\n').unwrap();
                let fixture = Fixture::new(rest.trim_end().trim_end_matches('`'));
                let found: Vec<_> = fixture
                    .files()
                    .iter()
                    .flat_map(|file| crate::diagnostics(&fixture.snapshot(), file).diagnostics)
                    .collect();
                assert_eq!(
                    found.iter().any(|found| found.code() == check.code),
                    opening.ends_with(" bad"),
                    "{}: {opening}",
                    check.code
                );
            }
        }
    }
}
