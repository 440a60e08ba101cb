//! From a path as it is written to the file that it names.
//!
//! Checks, navigation, rename and completion all ask here, so what one calls broken the others do not find.

mod sort;
#[cfg(test)]
mod tests;
mod written;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use kleene_db::{Query, Snapshot};
use kleene_syntax::pattern;
use kleene_syntax::unicode_form::plain_letters;
use kleene_syntax::wording::code;
use rustc_hash::FxHashMap;
use sort::Bases;
pub use sort::PathSort;
pub use written::{Start, WrittenPath};

use crate::paths::{file_name, normalize};
use crate::root::root_of;

/// Where a written path leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// A file or a folder.
    Found(PathBuf),
    /// With the path as it should be written. Letter case counts on every system.
    InOtherCase(String),
    Missing,
    /// It starts from a folder that is not known, or fits several files.
    Unsure,
}

impl Resolution {
    pub fn found(self) -> Option<PathBuf> {
        match self {
            Resolution::Found(path) => Some(path),
            _ => None,
        }
    }

    pub fn is_broken(&self) -> bool {
        matches!(self, Resolution::InOtherCase(_) | Resolution::Missing)
    }

    /// What a message says of a broken path. A finding that shows two Unicode forms of a name explains that by itself.
    pub fn absence(&self) -> String {
        match self {
            Resolution::InOtherCase(right) => format!("is spelt {} on disk", code(right)),
            _ => "does not exist".to_owned(),
        }
    }
}

/// For the paths of one sort in one file.
pub struct Resolver<'a> {
    snapshot: &'a Snapshot,
    file: &'a Path,
    sort: PathSort<'a>,
    relative_bases: OnceCell<Vec<PathBuf>>,
}

impl<'a> Resolver<'a> {
    pub fn new(snapshot: &'a Snapshot, file: &'a Path, sort: PathSort<'a>) -> Resolver<'a> {
        Resolver { snapshot, file, sort, relative_bases: OnceCell::new() }
    }

    pub fn resolve(&self, written: &str) -> Resolution {
        self.resolve_among(written, &|_| true)
    }

    /// Passes over whatever is not wanted, as if it were not there.
    pub fn resolve_among(&self, written: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Resolution {
        let written = self.with_slashes(written);
        let resolution = match self.sort {
            PathSort::ResearchPack => self.by_ending(&written, is_wanted),
            _ => self.by_start(&written, is_wanted),
        };
        if resolution.is_broken() { self.by_name(&written, is_wanted).unwrap_or(resolution) } else { resolution }
    }

    /// The file that a path names, or else the first place where it was looked for.
    pub fn found_or_expected(&self, written: &str) -> PathBuf {
        self.resolve(written).found().unwrap_or_else(|| self.expected(written))
    }

    /// The first place where a path is looked for, whether or not anything is there.
    pub fn expected(&self, written: &str) -> PathBuf {
        let written = self.with_slashes(written);
        let path = WrittenPath::read(&written);
        match self.bases(path.start).first() {
            Some(base) => normalize(&base.join(path.rest)),
            None => normalize(&self.relative_bases()[0].join(&*written)),
        }
    }

    /// The folders that a path with this start is tried against, in order.
    pub fn bases(&self, start: Start) -> Cow<'_, [PathBuf]> {
        self.bases_and_miss(start).0
    }

    /// Also what it means that a path is in none of them.
    fn bases_and_miss(&self, start: Start) -> (Cow<'_, [PathBuf]>, Resolution) {
        if start == Start::Relative {
            return (self.relative_bases().into(), Resolution::Missing);
        }
        match self.sort.bases(self.snapshot, self.file, start) {
            Bases::Known(bases) => (bases.into(), Resolution::Missing),
            Bases::Guessed(bases) => (bases.into(), Resolution::Unsure),
        }
    }

    fn relative_bases(&self) -> &[PathBuf] {
        self.relative_bases.get_or_init(|| self.sort.relative_bases(self.snapshot, self.file))
    }

    fn with_slashes<'w>(&self, written: &'w str) -> Cow<'w, str> {
        if self.sort.splits_at_backslash() { written.replace('\\', "/").into() } else { written.into() }
    }

    fn by_start(&self, written: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Resolution {
        if !self.sort.is_in_prose() && Path::new(written).has_root() {
            let path = self.expected(written);
            let is_there = self.snapshot.kind(&path).is_some() && is_wanted(&path);
            return if is_there { Resolution::Found(path) } else { Resolution::Missing };
        }
        let path = WrittenPath::read(written);
        // A folder may really be called `$id` or `{{name}}`.
        if path.start == Start::Variable
            && let found @ Resolution::Found(_) = self.in_bases(WrittenPath::relative(written), is_wanted)
        {
            return found;
        }
        self.in_bases(path, is_wanted)
    }

    fn in_bases(&self, path: WrittenPath<'_>, is_wanted: &dyn Fn(&Path) -> bool) -> Resolution {
        let (bases, mut best) = self.bases_and_miss(path.start);
        for base in bases.iter() {
            match follow(self.snapshot, base, path.rest) {
                Resolution::Found(found) if is_wanted(&found) => return Resolution::Found(found),
                Resolution::InOtherCase(right) if best == Resolution::Missing => {
                    best = Resolution::InOtherCase(format!("{}{right}", path.prefix));
                }
                _ => {}
            }
        }
        best
    }

    /// The longest end of a path that leads to something inside the root.
    fn by_ending(&self, written: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Resolution {
        let root = root_of(self.snapshot, self.file);
        let is_wanted = |path: &Path| path.starts_with(&root) && is_wanted(path);
        let later = written.match_indices('/').map(|(slash, _)| slash + 1).filter(|&at| at < written.len());
        let mut starts = [0].into_iter().chain(later);
        let found = starts.find_map(|at| self.in_bases(WrittenPath::relative(&written[at..]), &is_wanted).found());
        found.map_or(Resolution::Missing, Resolution::Found)
    }

    /// The last resort of some sorts: a file of that name anywhere in the root.
    fn by_name(&self, written: &str, is_wanted: &dyn Fn(&Path) -> bool) -> Option<Resolution> {
        let (name, cut_off) = match self.sort {
            // Prose does not show where a path with a space in it starts.
            PathSort::StateSource => (written, Some(format!(" {written}"))),
            PathSort::ResearchPack => (written.rsplit('/').next()?, None),
            _ => return None,
        };
        let Some(files) = self.snapshot.walk(&root_of(self.snapshot, self.file)) else {
            return Some(Resolution::Unsure);
        };
        let ends_so = |file: &Path| {
            cut_off.as_ref().is_some_and(|end| file.to_string_lossy().replace('\\', "/").ends_with(end.as_str()))
        };
        let mut namesakes = files.iter().filter(|file| (file_name(file) == name || ends_so(file)) && is_wanted(file));
        let first = namesakes.next()?;
        Some(if namesakes.next().is_some() { Resolution::Unsure } else { Resolution::Found(first.clone()) })
    }
}

/// Follows a relative path from one folder. It goes by listings, so that letter case counts on every system.
pub fn follow(snapshot: &Snapshot, base: &Path, path: &str) -> Resolution {
    let mut parts: Vec<Cow<'_, str>> = path.split('/').map(Cow::from).collect();
    let (mut current, mut names) = (base.to_owned(), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        match &**part {
            "" | "." => {}
            ".." if names.is_empty() => _ = current.pop(),
            ".." => _ = names.pop(),
            _ => names.push(index),
        }
    }
    let mut is_exact = true;
    for index in names {
        let Some(name) = listed_name(snapshot, &current, &parts[index]) else { return Resolution::Missing };
        if name != *parts[index] {
            (is_exact, parts[index]) = (false, name.to_string_lossy().into_owned().into());
        }
        current.push(name);
    }
    if is_exact { Resolution::Found(current) } else { Resolution::InOtherCase(parts.join("/")) }
}

/// A name as its folder spells it.
fn listed_name(snapshot: &Snapshot, folder: &Path, name: &str) -> Option<OsString> {
    let entries = snapshot.list_for_name(folder, name);
    let exact = entries.binary_search_by(|entry| entry.name.as_os_str().cmp(OsStr::new(name))).ok();
    let in_other_case = || {
        entries.iter().position(|entry| match entry.name.is_ascii() && name.is_ascii() {
            true => entry.name.eq_ignore_ascii_case(name),
            false => plain_letters(&entry.name.to_string_lossy()).eq(plain_letters(name)),
        })
    };
    if exact.is_none() && entries.len() > MOST_SEARCHED {
        return snapshot.get::<Spellings>(folder).0.get(&plain_letters(name).collect::<String>()).cloned();
    }
    exact.or_else(in_other_case).map(|index| entries[index].name.clone())
}

/// In a larger folder, a search for each missing name would take time in the square of its size.
const MOST_SEARCHED: usize = 256;

/// The names in a folder, by their plain letters.
struct Spellings(FxHashMap<String, OsString>);

impl Query for Spellings {
    fn compute(snapshot: &Snapshot, folder: &Path) -> Spellings {
        let entries = snapshot.list(folder);
        let names = entries.iter().rev().map(|entry| &entry.name);
        Spellings(names.map(|name| (plain_letters(&name.to_string_lossy()).collect(), name.clone())).collect())
    }
}

/// The end of an absolute path that is a file of this checkout. A folder such as the user's own `.claude` is in none.
pub fn end_in_checkout<'p>(snapshot: &Snapshot, checkout: &Path, path: &'p str) -> Option<&'p str> {
    (path.starts_with('/') && !pattern!(r"^/(root|(users|home)/[^/]+)/\.").is_match(path)).then_some(())?;
    let ends = path.match_indices('/').skip(1).map(|(slash, _)| &path[slash + 1..]);
    ends.filter(|end| end.contains('/') && !end.starts_with('/')).find(|end| snapshot.is_file(&checkout.join(end)))
}
