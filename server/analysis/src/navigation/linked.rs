//! What symbolic links make of a move: it has other names, and it may leave a link dangling.

use std::path::{Path, PathBuf};

use kleene_db::Snapshot;
use kleene_lint::names::Move;
use kleene_project::paths::{file_name, folder_of};
use kleene_project::root::{name_of, root_of};
use kleene_project::standing::{aliases, links_into};

/// The move as it was given, where it really happens, and as it looks through each link above it.
pub(super) fn under_every_name(snapshot: &Snapshot, moved: &Move) -> Vec<Move> {
    let real = Move { from: really(snapshot, &moved.from), to: really(snapshot, &moved.to) };
    let folder = folder_of(&real.from);
    let through = |alias: PathBuf| {
        let shared = folder.iter().rev().zip(alias.iter().rev()).take_while(|(one, other)| one == other).count();
        // The new place is seen through the link too, if it is in the part of the way that the two names share.
        let (behind, link) = (folder.ancestors().take(shared + 1), alias.ancestors());
        let seen = behind.zip(link).find_map(|(behind, link)| {
            let is_linked = snapshot.real_path_in(&root_of(snapshot, &real.from), link) == behind;
            Some(link.join(real.to.strip_prefix(behind).ok().filter(|_| is_linked)?))
        });
        Move { from: alias.join(file_name(&real.from)), to: seen.unwrap_or_else(|| real.to.clone()) }
    };
    let mut all = vec![Move { from: moved.from.clone(), to: moved.to.clone() }];
    for other in aliases(snapshot, folder).into_iter().map(through).collect::<Vec<_>>().into_iter().chain([real]) {
        if all.iter().all(|known| known.from != other.from) {
            all.push(other);
        }
    }
    all
}

/// Names a link that will lead nowhere once `from` has moved. No edit of an editor can mend one.
pub fn dangling_link(snapshot: &Snapshot, from: &Path) -> Option<String> {
    let link = links_into(snapshot, &really(snapshot, from)).into_iter().next()?;
    Some(format!("{} is a symbolic link to what moves, and will lead nowhere", name_of(snapshot, &link)))
}

/// Its last part is not followed, since a link moves by itself.
fn really(snapshot: &Snapshot, path: &Path) -> PathBuf {
    snapshot.real_path_in(&root_of(snapshot, path), folder_of(path)).join(file_name(path))
}
