//! Following symbolic links.

use std::path::{Component, Path, PathBuf};

use crate::{Query, Snapshot};

/// As on Linux. A longer chain is taken for a loop.
const MOST_LINKS: usize = 40;

/// Whether a path is a link, or lies behind one.
pub(crate) fn has_link(snapshot: &Snapshot, path: &Path) -> bool {
    path.parent().is_some_and(|folder| snapshot.get::<HasLink>(folder).0 || snapshot.link_target(path).is_some())
}

/// Remembered for each folder, so that a path without links need not be followed step by step.
#[derive(PartialEq)]
struct HasLink(bool);

impl Query for HasLink {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, folder: &Path) -> HasLink {
        HasLink(has_link(snapshot, folder))
    }
}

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
