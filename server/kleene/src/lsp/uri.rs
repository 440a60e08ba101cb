//! Between the client's URIs and the paths that the analysis knows.

use std::path::{Path, PathBuf};

use kleene_project::paths;
use kleene_project::settings::SETTINGS_FILE;
use tower_lsp::lsp_types::Url;

/// The path that a `file:` URI spells, the same however it is escaped.
pub(super) fn decode(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    let mut path = uri.to_file_path().ok()?;
    if cfg!(windows)
        && let Some((drive, rest)) = path.to_str().and_then(|path| path.split_once(':'))
    {
        path = format!("{}:{rest}", drive.to_ascii_uppercase()).into();
    }
    Some(paths::normalize(&path))
}

/// A path with every link followed, as far as it exists.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let resolved = |above| rebase(path, above, &dunce::canonicalize(above).ok()?);
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}

fn rebase(path: &Path, from: &Path, onto: &Path) -> Option<PathBuf> {
    Some(onto.iter().chain(path.strip_prefix(from).ok()?).collect())
}

#[derive(Clone, PartialEq)]
struct Root {
    spelled: PathBuf,
    real: PathBuf,
}

/// The folders that files lie in, as the client reaches them and as they really are.
///
/// Links on the way to a root are followed, so that all ways to it meet. Links inside a root are
/// not, because a file's name and place there decide what it is.
#[derive(Clone, Default)]
pub(super) struct Roots {
    folders: Vec<Root>,
    /// Those that open files came through.
    others: Vec<Root>,
}

impl Roots {
    pub(super) fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        let removed: Vec<PathBuf> = removed.iter().filter_map(decode).collect();
        self.folders.retain(|folder| !removed.contains(&folder.spelled));
        self.folders.extend(added.iter().filter_map(decode).map(|spelled| Root { real: real_path(&spelled), spelled }));
    }

    pub(super) fn folders(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|folder| folder.real.clone()).collect()
    }

    /// The analysis's path for one of the client's.
    pub(super) fn resolve(&self, spelled: &Path) -> PathBuf {
        let root = self.root_of(spelled);
        rebase(spelled, &root.spelled, &root.real).unwrap_or_else(|| spelled.to_owned())
    }

    /// Notes the way that the client took to a file, to name its neighbours by the same.
    pub(super) fn remember(&mut self, spelled: &Path) {
        let root = self.root_of(spelled);
        if !self.others.contains(&root) {
            self.others.push(root);
        }
    }

    fn root_of(&self, spelled: &Path) -> Root {
        let root = |folder: &Path| Root { spelled: folder.to_owned(), real: real_path(folder) };
        let above: Vec<&Path> = spelled.ancestors().collect();
        let is_in_workspace = |root: &Root| self.folders.iter().any(|folder| root.real.starts_with(&folder.real));
        let is_marked = |folder: &&Path| [SETTINGS_FILE, ".git"].iter().any(|marker| folder.join(marker).exists());
        (above.iter().rev().map(|folder| root(folder)).find(is_in_workspace))
            .unwrap_or_else(|| root(spelled.ancestors().find(is_marked).or(spelled.parent()).unwrap_or(spelled)))
    }

    /// The URI of a file that is not open.
    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        // A neighbour of a lone file may lie above that file's folder, so each way is also tried from higher up.
        let respelled = self.folders.iter().chain(&self.others).find_map(|root| {
            let mut ways = root.real.ancestors().zip(root.spelled.ancestors());
            let (real, spelled) = ways.find(|(real, _)| path.starts_with(real))?;
            let is_same = real == root.real || (real != spelled && real_path(spelled) == real);
            rebase(path, real, spelled).filter(|_| is_same)
        });
        Url::from_file_path(respelled.as_deref().unwrap_or(path)).ok()
    }
}
