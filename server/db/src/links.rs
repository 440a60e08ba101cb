//! Following symbolic links.

use std::path::{Component, Path, PathBuf};

/// As on Linux. A longer chain is taken for a loop.
const MOST_LINKS: usize = 40;

/// Follows every link in an absolute path. `None` for a loop.
pub fn follow_links(path: &Path, mut target_of: impl FnMut(&Path) -> Option<PathBuf>) -> Option<PathBuf> {
    let mut rest = path.to_owned();
    let mut real = PathBuf::new();
    for _ in 0..=MOST_LINKS {
        let mut components = rest.components();
        let target = components.find_map(|component| {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                _ => real.push(component),
            }
            matches!(component, Component::Normal(_)).then(|| target_of(&real))?
        });
        let Some(target) = target else { return Some(real) };
        real.pop();
        rest = target.join(components.as_path());
    }
    None
}
