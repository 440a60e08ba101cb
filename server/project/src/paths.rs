//! Paths as text. Nothing here asks the disk.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` without asking the disk. Every path given to a snapshot has this form.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The way from the folder `base` to `path`, with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    // Most paths asked about lie in the folder, and taking them apart is slow.
    if let Some(inside) = inside(path, base) {
        return inside.to_owned();
    }
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.display().to_string();
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> = up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// The way down from `base`, where cutting the text gives it.
pub fn inside<'a>(path: &'a Path, base: &Path) -> Option<&'a str> {
    let inside = path.to_str()?.strip_prefix(base.to_str()?)?.strip_prefix('/')?;
    (cfg!(unix) && !inside.is_empty() && base.has_root()).then_some(inside)
}

/// The folders that no walk enters.
pub fn is_skipped(name: &OsStr) -> bool {
    [".git", "node_modules", "target"].iter().any(|skipped| name == *skipped)
}

/// A folder and a name. Paths here are normal, so cutting the bytes gives what `Path` does, in a fraction of the time.
#[cfg(unix)]
pub fn split(path: &Path) -> Option<(&Path, &OsStr)> {
    use std::os::unix::ffi::OsStrExt;
    let bytes = path.as_os_str().as_bytes();
    let slash = bytes.iter().rposition(|&byte| byte == b'/').filter(|&at| at > 0 && at + 1 < bytes.len());
    let part = |range: std::ops::Range<usize>| OsStr::from_bytes(&bytes[range]);
    slash.map(|at| (Path::new(part(0..at)), part(at + 1..bytes.len()))).or_else(|| path.parent().zip(path.file_name()))
}

#[cfg(not(unix))]
pub fn split(path: &Path) -> Option<(&Path, &OsStr)> {
    path.parent().zip(path.file_name())
}

pub fn file_name(path: &Path) -> &str {
    split(path).and_then(|(_, name)| name.to_str()).unwrap_or_default()
}

pub fn folder_of(path: &Path) -> &Path {
    split(path).map_or(path, |(folder, _)| folder)
}

/// Like `Path::ancestors`.
pub fn ancestors(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| Some(split(path)?.0))
}

/// A folder and those above it, for as long as they lie within `top`.
pub fn folders_up_to<'a>(folder: &'a Path, top: &Path) -> impl Iterator<Item = &'a Path> {
    ancestors(folder).take_while(move |above| is_within(above, top))
}

/// Like `Path::starts_with`.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let (bytes, start) = (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    if cfg!(not(unix)) || start.last().is_none_or(|&last| last == b'/') {
        return path.starts_with(folder);
    }
    matches!(bytes.strip_prefix(start), Some([] | [b'/', ..]))
}

/// Like `Path::join`, which allocates twice and then holds double the room.
pub fn child(folder: &Path, name: impl AsRef<Path>) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.as_ref().as_os_str().len());
    path.extend([folder, name.as_ref()]);
    path
}

pub fn extension(path: &Path) -> &str {
    let bytes = path.as_os_str().as_encoded_bytes();
    let is_separator = |at: usize| std::path::is_separator(bytes[at].into());
    let last = (0..bytes.len()).rfind(|&at| bytes[at] == b'.' || is_separator(at));
    let dot = last.filter(|&at| at > 0 && !is_separator(at) && !is_separator(at - 1));
    dot.and_then(|at| str::from_utf8(&bytes[at + 1..]).ok()).unwrap_or_default()
}

pub fn is_yaml(path: &Path) -> bool {
    matches!(extension(path), "yaml" | "yml")
}

pub fn is_json(path: &Path) -> bool {
    matches!(extension(path), "json" | "jsonc")
}

pub fn is_toml(path: &Path) -> bool {
    extension(path) == "toml"
}

pub fn is_markdown(path: &Path) -> bool {
    extension(path).eq_ignore_ascii_case("md")
}

pub fn is_script(path: &Path) -> bool {
    matches!(extension(path), "ts" | "js")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_forms_agree_with_those_of_path() {
        let paths = ["", "/", "/a", "/a/", "/ab", "/a/b", "/a/b.md", "/a/b.MD", "/a/.md", "/a.md/b", "b.md", ".md"];
        for path in paths.map(Path::new) {
            assert!(ancestors(path).eq(path.ancestors()), "{path:?}");
            assert_eq!(child(path, "c"), path.join("c"));
            assert_eq!(extension(path), path.extension().unwrap_or_default(), "{path:?}");
            for folder in paths.map(Path::new) {
                assert_eq!(is_within(path, folder), path.starts_with(folder), "{path:?} in {folder:?}");
            }
        }
    }
}
