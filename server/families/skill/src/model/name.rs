//! The names that the specification allows a skill.

use kleene_syntax::words::runs;

use kleene_project::hosts::keys::NAME_LIMIT;

pub(crate) fn is_valid(name: &str) -> bool {
    (1..=NAME_LIMIT).contains(&name.chars().count()) && slug(name) == name
}

pub(crate) fn slug(name: &str) -> String {
    // A combining accent is part of its letter, as macOS writes folder names.
    let is_part_of_word = |c: char| c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c);
    runs(&name.to_lowercase(), is_part_of_word).collect::<Vec<_>>().join("-")
}
