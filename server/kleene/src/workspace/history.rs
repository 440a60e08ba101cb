//! The messages of a repository's commits. No `git` is run, and no setting of the repository is obeyed.

use std::path::Path;

use anyhow::Result;
use kleene_analysis::states::{Commit, History};

const MOST_COMMITS: usize = 10_000;

pub(crate) fn history(folder: &Path) -> History {
    let top = folder.ancestors().find(|above| above.join(".git").exists()).ok_or("no repository")?;
    read(top).map_err(|error| format!("the repository cannot be read: {error}"))
}

fn read(top: &Path) -> Result<Vec<Commit>> {
    let repository = gix::open_opts(top, gix::open::Options::isolated())?;
    let Some(head) = repository.head()?.id() else { return Ok(Vec::new()) };
    let commit = |info: gix::revision::walk::Info<'_>| {
        let message = info.object().ok()?.message_raw().ok()?.to_string();
        Some(Commit { id: info.id.to_hex_with_len(8).to_string(), message })
    };
    Ok(head.ancestors().all()?.map_while(Result::ok).take(MOST_COMMITS).filter_map(commit).collect())
}
