//! Globs as `.gitignore` has them: without a `/` one matches at any depth, and a folder covers its files.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use kleene_syntax::yaml::Node;

use super::Problem;
use crate::wording::code;

#[derive(Default)]
pub(super) struct Globs(GlobSet);

impl Globs {
    /// Reads one glob or a list of them.
    pub(super) fn read(node: Node<'_>, problems: &mut Vec<Problem>) -> Globs {
        let mut set = GlobSetBuilder::new();
        for item in node.items().chain(Some(node).filter(|node| !node.is_sequence() && !node.is_null())) {
            let Some(written) = item.filled_text() else {
                problems.push(Problem::new(
                    item.first_line(),
                    format!("A glob must be text, but this is {}, so it is ignored.", item.describe()),
                ));
                continue;
            };
            let trimmed = written.trim_end_matches('/');
            let anchored = if trimmed.contains('/') {
                trimmed.trim_start_matches("./").trim_start_matches('/').to_owned()
            } else {
                format!("**/{trimmed}")
            };
            let build = |pattern: &str| GlobBuilder::new(pattern).literal_separator(true).build();
            match build(&anchored).and_then(|itself| Ok([itself, build(&format!("{anchored}/**"))?])) {
                Ok(globs) => globs.into_iter().for_each(|glob| _ = set.add(glob)),
                Err(error) => problems.push(Problem::new(
                    item.span(),
                    format!("The glob {} is ignored: {}.", code(written), error.kind()),
                )),
            }
        }
        Globs(set.build().unwrap_or_else(|error| {
            problems.push(Problem::new(node.first_line(), format!("These globs are ignored: {}.", error.kind())));
            GlobSet::empty()
        }))
    }

    pub(super) fn matches(&self, folder: &Path, path: &Path) -> bool {
        !self.0.is_empty() && path.strip_prefix(folder).is_ok_and(|inside| self.0.is_match(inside))
    }
}
