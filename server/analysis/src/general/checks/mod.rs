//! One file for each check.

mod duplicate_key;
mod encoding;
mod settings;
mod unreadable;
pub(super) mod unused_suppression;
pub(crate) mod yaml;

use kleene_lint::Declaration;

use super::File;

pub(super) static OF_A_FILE: &[&Declaration<File<'static>>] =
    &[&unreadable::CHECK, &encoding::CHECK, &yaml::CHECK, &duplicate_key::CHECK, &settings::CHECK];
