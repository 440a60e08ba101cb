//! Globs as `.gitignore` has them: without a `/` one matches at any depth, a folder covers its files, and `!` takes back.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use super::Problem;

#[derive(Default)]
pub(super) struct Globs(Option<Gitignore>);

impl Globs {
    /// Reads one glob or a list of them.
    pub(super) fn read(node: Node<'_>, problems: &mut Vec<Problem>) -> Globs {
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        for item in node.items().chain(Some(node).filter(|node| !node.is_sequence() && !node.is_null())) {
            let Some(written) = item.filled_text() else {
                let message = format!("A glob must be text, but this is {}, so it is ignored.", item.describe());
                problems.push(Problem::new(item.first_line(), message));
                continue;
            };
            if let Err(error) = builder.add_line(None, &as_line(written)) {
                let message = format!("The glob {} is ignored: {}.", code(written), cause(&error));
                problems.push(Problem::new(item.span(), message));
            }
        }
        let built = builder.build().inspect_err(|error| {
            problems.push(Problem::new(node.first_line(), format!("These globs are ignored: {}.", cause(error))));
        });
        Globs(built.ok())
    }

    /// `base` is the folder that the globs are relative to.
    pub(super) fn matches(&self, base: &Path, path: &Path) -> bool {
        let Some(globs) = &self.0 else { return false };
        let Ok(inside) = path.strip_prefix(base) else { return false };
        // Each part counts as a folder, so that `name/` matches a file of that name too.
        globs.matched_path_or_any_parents(inside, true).is_ignore()
    }

    /// Whether they match whatever file is put in a folder. Only a wildcard matches a name that no file can have.
    pub(super) fn covers(&self, base: &Path, folder: &Path) -> bool {
        self.matches(base, &folder.join("\0"))
    }
}

/// A list has no comments, and `./a` means `/a`, though git would match nothing with it.
fn as_line(glob: &str) -> String {
    let (negation, rest) = glob.split_at(usize::from(glob.starts_with('!')));
    match rest.strip_prefix("./").filter(|anchored| !anchored.is_empty()) {
        Some(anchored) => format!("{negation}/{}", anchored.trim_start_matches("./").trim_start_matches('/')),
        None if glob.starts_with('#') => format!("\\{glob}"),
        None => glob.to_owned(),
    }
}

fn cause(error: &ignore::Error) -> String {
    match error {
        ignore::Error::Glob { err, .. } => err.clone(),
        error => error.to_string(),
    }
}
