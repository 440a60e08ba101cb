//! Writing fixes: all files or none, each one whole, and one run at a time.

mod atomic;
mod lock;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use anyhow::{Context, Result, bail};
use kleene_db::Source;
use kleene_lint::fix::FileWrite;

use atomic::{create, rename, replace};
use lock::Lock;

/// The error that a file is no longer what was read.
#[derive(Debug)]
pub(crate) struct ChangedMeanwhile;

impl fmt::Display for ChangedMeanwhile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it changed on disk while the fixes were worked out, so run the command again")
    }
}

/// What the user must be told about a write that succeeded.
#[must_use]
#[derive(Debug, Default)]
pub(crate) struct Written {
    split_links: Vec<PathBuf>,
}

impl Written {
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.split_links.iter().map(|path| {
            format!(
                "{} was a hard link, and is now a file of its own. Its other names no longer change with it.",
                path.display()
            )
        })
    }
}

/// One change to the disk.
enum Step {
    Replace { path: PathBuf, before: Vec<u8>, after: Vec<u8> },
    Create { path: PathBuf, after: Vec<u8> },
    Rename { from: PathBuf, to: PathBuf },
}

/// What it takes to undo a step.
enum Undo {
    Restore { path: PathBuf, before: Vec<u8>, after: Vec<u8> },
    RemoveFile(PathBuf),
    RemoveFolder(PathBuf),
    Rename { from: PathBuf, to: PathBuf },
}

/// Writes the result of the fix loop. `root_of` gives the folder that a file's write must stay inside.
///
/// On an error, every file is as it was before, unless the error says otherwise.
pub(crate) fn write_all(writes: &[FileWrite], root_of: impl Fn(&Path) -> PathBuf) -> Result<Written> {
    let _lock = Lock::on(writes.iter().map(|write| root_of(&write.path)))?;
    write_locked(writes, root_of)
}

/// For files in a folder that the user named, which need not exist yet.
pub(crate) fn write_in(folder: &Path, writes: &[FileWrite]) -> Result<Written> {
    let bound = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
    write_all(writes, |_| bound.to_owned())
}

/// For a file whose new text is made from its old one. No other run writes between `read_and_change` and this write.
pub(crate) fn update_in(folder: &Path, read_and_change: impl FnOnce() -> Result<FileWrite>) -> Result<Written> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    let _lock = Lock::on([folder.to_owned()])?;
    write_locked(&[read_and_change()?], |_| folder.to_owned())
}

/// Removes those of `files` that an interrupted run left behind, from the disk and from the list.
pub(crate) fn remove_strays(files: &mut Vec<PathBuf>, root_of: impl Fn(&Path) -> PathBuf) -> Result<()> {
    let strays: Vec<PathBuf> = files.extract_if(.., |file| atomic::is_staged(file)).collect();
    // Until the lock is ours, one of them may be the work of a run that is alive.
    let _lock = Lock::on(strays.iter().map(|stray| root_of(stray)))?;
    strays.iter().for_each(|stray| _ = fs::remove_file(stray));
    Ok(())
}

fn write_locked(writes: &[FileWrite], root_of: impl Fn(&Path) -> PathBuf) -> Result<Written> {
    for write in writes {
        verify(write, &root_of(&write.path))
            .with_context(|| format!("nothing was written: {}", write.path.display()))?;
    }
    remove_strays_beside(writes);
    let (steps, mut undo) = (plan(writes), Vec::new());
    let split_links = steps.iter().filter_map(|step| match step {
        Step::Replace { path, .. } if atomic::is_hard_link(path) => Some(path.clone()),
        _ => None,
    });
    let written = Written { split_links: split_links.collect() };
    let Err(error) = steps.into_iter().try_for_each(|step| perform(step, &mut undo)) else { return Ok(written) };
    let stuck: Vec<String> =
        undo.into_iter().rev().filter_map(|step| revert(step).err()).map(|error| format!("{error:#}")).collect();
    Err(error.context(if stuck.is_empty() {
        "every file is as it was".to_owned()
    } else {
        format!("some fixes are written and could not be taken back ({})", stuck.join("; "))
    }))
}

fn remove_strays_beside(writes: &[FileWrite]) {
    let real = writes.iter().map(|write| dunce::canonicalize(&write.path).unwrap_or_else(|_| write.path.clone()));
    let folders: BTreeSet<PathBuf> = real.filter_map(|path| Some(path.parent()?.to_owned())).collect();
    folders.iter().flat_map(|folder| atomic::staged_in(folder)).for_each(|stray| _ = fs::remove_file(stray));
}

fn bytes(source: &Source) -> Vec<u8> {
    source.encoding.encode(&source.text)
}

fn verify(write: &FileWrite, root: &Path) -> Result<()> {
    let existing = write.path.ancestors().find_map(|path| dunce::canonicalize(path).ok()).unwrap_or_default();
    if !existing.starts_with(dunce::canonicalize(root)?) {
        bail!("it is a link to {}, outside the workspace", existing.display());
    }
    let Some(before) = &write.before else { return Ok(()) };
    unchanged(&write.path, &bytes(before))?;
    if fs::metadata(&write.path)?.permissions().readonly() {
        bail!("it is read-only");
    }
    Ok(())
}

fn unchanged(path: &Path, expected: &[u8]) -> Result<()> {
    match fs::read(path) {
        Ok(found) if found == expected => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => bail!(ChangedMeanwhile),
    }
}

fn plan(writes: &[FileWrite]) -> Vec<Step> {
    let mut steps = Vec::new();
    for write in writes {
        let Some(after) = write.after.as_ref().map(bytes) else { continue };
        let path = write.path.clone();
        let origin = writes.iter().find(|origin| Some(&origin.path) == write.renamed_from.as_ref());
        steps.extend(origin.map(|origin| Step::Rename { from: origin.path.clone(), to: path.clone() }));
        match origin.unwrap_or(write).before.as_ref().map(bytes) {
            Some(before) if before == after => {}
            Some(before) => steps.push(Step::Replace { path, before, after }),
            None => steps.push(Step::Create { path, after }),
        }
    }
    steps
}

fn perform(step: Step, undo: &mut Vec<Undo>) -> Result<()> {
    let failed = |path: &Path| format!("cannot write {}", path.display());
    match step {
        Step::Replace { path, before, after } => {
            unchanged(&path, &before).and_then(|()| Ok(replace(&path, &after)?)).with_context(|| failed(&path))?;
            undo.push(Undo::Restore { path, before, after });
        }
        Step::Create { path, after } => {
            let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder).with_context(|| failed(folder))?;
                undo.push(Undo::RemoveFolder(folder.to_owned()));
            }
            create(&path, &after).with_context(|| failed(&path))?;
            undo.push(Undo::RemoveFile(path));
        }
        Step::Rename { from, to } => {
            rename(&from, &to).with_context(|| failed(&to))?;
            undo.push(Undo::Rename { from: to, to: from });
        }
    }
    Ok(())
}

fn revert(step: Undo) -> Result<()> {
    let (result, path) = match &step {
        Undo::Restore { path, after, .. } if fs::read(path).is_ok_and(|found| found != *after) => {
            bail!("{} has been changed again", path.display())
        }
        Undo::Restore { path, before, .. } => (replace(path, before), path),
        Undo::RemoveFile(path) => (fs::remove_file(path), path),
        Undo::RemoveFolder(path) => (fs::remove_dir(path), path),
        Undo::Rename { from, to } => (rename(from, to), to),
    };
    result.with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use kleene_syntax::Text;

    use super::*;

    fn write(folder: &Path, name: &str, before: Option<&str>, after: &str) -> FileWrite {
        let source = |text: &str| Source { text: Text::new(text), encoding: Default::default() };
        FileWrite {
            path: folder.join(name),
            before: before.map(source),
            after: Some(source(after)),
            renamed_from: None,
        }
    }

    fn contents(folder: &Path) -> Vec<String> {
        let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        entries.sort();
        entries.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn a_file_that_changed_meanwhile_stops_every_write() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("a"), "old").unwrap();
        fs::write(folder.join("b"), "typed since").unwrap();
        let writes = [write(folder, "a", Some("old"), "new"), write(folder, "b", Some("old"), "new")];
        let error = write_all(&writes, |_| folder.to_owned()).unwrap_err();
        assert!(format!("{error:#}").contains("changed on disk"));
        assert_eq!(contents(folder), ["old", "typed since"]);
    }

    #[test]
    fn a_failed_write_restores_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("a"), "old").unwrap();
        fs::write(folder.join("z"), "appeared").unwrap();
        let writes = [
            write(folder, "a", Some("old"), "new"),
            write(folder, "m/n", None, "new"),
            write(folder, "z", None, "new"),
        ];
        let error = write_all(&writes, |_| folder.to_owned()).unwrap_err();
        assert!(format!("{error:#}").starts_with("every file is as it was: cannot write"));
        assert_eq!(contents(folder), ["old", "appeared"]);
    }
}
