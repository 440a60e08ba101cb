//! Writing fixes: all files or none, and each one whole.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use kleene_db::Source;
use kleene_lint::fix::FileWrite;

/// One change to the disk.
enum Step {
    Replace { path: PathBuf, before: Vec<u8>, after: Vec<u8> },
    Create { path: PathBuf, after: Vec<u8> },
    Rename { from: PathBuf, to: PathBuf },
}

/// What it takes to undo a step.
enum Undo {
    Restore(PathBuf, Vec<u8>),
    RemoveFile(PathBuf),
    RemoveFolder(PathBuf),
    Rename { from: PathBuf, to: PathBuf },
}

/// Writes the result of the fix loop. `root_of` gives the folder that a file's write must stay inside.
///
/// On an error, every file is as it was before, unless the error says otherwise.
pub(crate) fn write_all(writes: &[FileWrite], root_of: impl Fn(&Path) -> PathBuf) -> Result<()> {
    for write in writes {
        verify(write, &root_of(&write.path))
            .with_context(|| format!("nothing was written: {}", write.path.display()))?;
    }
    let mut undo = Vec::new();
    let Err(error) = plan(writes).into_iter().try_for_each(|step| perform(step, &mut undo)) else { return Ok(()) };
    let stuck: Vec<String> =
        undo.into_iter().rev().filter_map(|step| revert(step).err()).map(|error| format!("{error:#}")).collect();
    Err(error.context(if stuck.is_empty() {
        "every file is as it was".to_owned()
    } else {
        format!("some fixes are written and could not be taken back ({})", stuck.join("; "))
    }))
}

/// For files in a folder that the user named, which need not exist yet.
pub(crate) fn write_in(folder: &Path, writes: &[FileWrite]) -> Result<()> {
    let bound = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
    write_all(writes, |_| bound.to_owned())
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
    if fs::metadata(&write.path)?.permissions().readonly() {
        bail!("it is read-only");
    }
    unchanged(&write.path, &bytes(before))
}

fn unchanged(path: &Path, expected: &[u8]) -> Result<()> {
    if fs::read(path)? != expected {
        bail!("it changed on disk while the fixes were worked out, so run the command again");
    }
    Ok(())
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
            undo.push(Undo::Restore(path, before));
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
        Undo::Restore(path, bytes) => (replace(path, bytes), path),
        Undo::RemoveFile(path) => (fs::remove_file(path), path),
        Undo::RemoveFolder(path) => (fs::remove_dir(path), path),
        Undo::Rename { from, to } => (rename(from, to), to),
    };
    result.with_context(|| path.display().to_string())
}

/// A complete file beside `path`, with the mode that a new file would get.
fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().prefix(".kleene-").make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Keeps the file's mode and owner, and writes through a link instead of over it.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = dunce::canonicalize(path)?;
    let metadata = fs::metadata(&real)?;
    let file = staged(&real, bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root would otherwise take one over.
        _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.persist(&real).map(drop).map_err(|error| error.error)
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    staged(path, bytes)?.persist_noclobber(path).map(drop).map_err(|error| error.error)
}

/// Goes by the folder's listing, since `exists` cannot tell `skill.md` from `SKILL.md` on every system.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut siblings = fs::read_dir(to.parent().unwrap_or(to))?.flatten();
    if siblings.any(|entry| Some(&*entry.file_name()) == to.file_name()) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    fs::rename(from, to)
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
