//! `--write-baseline`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use kleene_analysis as analysis;
use kleene_analysis::checks;
use kleene_db::{Effort, Snapshot, Source};
use kleene_lint::Diagnostic;
use kleene_lint::fix::FileWrite;
use kleene_project::settings::{Config, settings_path_for};
use kleene_syntax::Text;
use kleene_syntax::wording::count;
use rustc_hash::FxHashSet;

use super::{say, session, warn_of};
use crate::workspace::write::update_in;

/// What an old baseline has about other files, or about checks that were not selected, stays in it.
pub(super) fn write(snapshot: &Snapshot, named: &Path, files: &[PathBuf], found: &[Diagnostic]) -> Result<()> {
    let path = session::absolute(named)?;
    let files: FxHashSet<&Path> =
        files.iter().chain(found.iter().map(|it| &it.place.path)).map(PathBuf::as_path).collect();
    let was_checked = |file: &Path, code: &str| {
        files.contains(file)
            && checks()
                .find(|check| check.code == code)
                .is_none_or(|check| check.is_selected(&Config::of(snapshot).selection))
    };
    warn_of(update_in(path.parent().unwrap_or(&path), || {
        // Another run may have written the baseline since `snapshot` was taken.
        let now = session::open(Config::default()).snapshot(Effort::Full);
        let text = analysis::baseline_text(&now, &path, found, was_checked)
            .map_err(|cause| anyhow!("{} is left as it is: {cause}", named.display()))?;
        let after = Some(Source { text: Text::new(text), encoding: Default::default() });
        Ok(FileWrite { path: path.clone(), before: now.source_of_any_size(&path).ok(), after, renamed_from: None })
    })?);
    say(&format!(
        "Wrote {} to {}. Give it to --baseline, or name it as `baseline` in .kleene.yaml.",
        count(found.len(), "finding"),
        named.display()
    ));
    let governing: FxHashSet<_> = found.iter().map(|it| settings_path_for(snapshot, &it.place.path)).collect();
    if governing.iter().flatten().any(|settings| settings.parent() != Some(Config::of(snapshot).base())) {
        say(
            "Only the nearest .kleene.yaml counts for a file, so name the baseline in each one that is above a finding.",
        );
    }
    Ok(())
}
