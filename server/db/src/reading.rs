//! What a snapshot tells of the files: their text, their trees, and what is where.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{Text, json, markdown, yaml};

use crate::inputs::{Content, Disk, Executable, LinkTarget, Listing, Probe, Walk, read};
use crate::links::{follow_links, has_link};
use crate::trees::{Body, Header, Json, Yaml};
use crate::{DirEntry, FileKind, ReadError, Snapshot, Source, SourceError};

impl Snapshot {
    /// A file's text, unless it is missing or cannot be read.
    pub fn source(&self, path: &Path) -> Option<Source> {
        self.try_source(path).ok()
    }

    pub fn try_source(&self, path: &Path) -> Result<Source, SourceError> {
        self.get::<Content>(path).0.clone().inspect(|source| self.before_looking_at(source.text.len()))
    }

    /// For a file that Kleene itself wrote, and so must be able to read. The error is the cause.
    pub fn source_of_any_size(&self, path: &Path) -> Result<Source, String> {
        const ALL_THAT_SPANS_REACH: usize = u32::MAX as usize;
        let source = match &self.get::<Disk>(path).0 {
            Err(SourceError::Read(ReadError::TooLarge)) => read(self, path, ALL_THAT_SPANS_REACH),
            source => source.clone(),
        };
        source.map_err(|error| error.to_string())
    }

    pub fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.is_one_run() { self.shared.file_system.exists(path) } else { self.get::<Probe>(path).0 }
    }

    /// `None` where the system has no such mark.
    pub fn is_executable(&self, path: &Path) -> Option<bool> {
        self.get::<Executable>(path).0
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    pub fn link_target(&self, path: &Path) -> Option<PathBuf> {
        match self.is_one_run() {
            true => self.shared.file_system.link_target(path),
            false => self.get::<LinkTarget>(path).0.clone(),
        }
    }

    /// The path with every symbolic link in it followed. It need not exist, and a loop of links is left as it is.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let followed = has_link(self, path).then(|| follow_links(path, |it| self.link_target(it)));
        followed.flatten().unwrap_or_else(|| path.to_owned())
    }

    /// Like `real_path`, but what lies in `root` keeps that name for it, even if `root` is itself reached through a link.
    pub fn real_path_in(&self, root: &Path, path: &Path) -> PathBuf {
        let real = self.real_path(path);
        if !has_link(self, root) {
            return real;
        }
        real.strip_prefix(self.real_path(root)).map_or(real.clone(), |inside| root.iter().chain(inside).collect())
    }

    /// A folder's entries by name.
    pub fn list(&self, folder: &Path) -> Arc<[DirEntry]> {
        if self.is_one_run() { self.shared.file_system.list(folder) } else { self.get::<Listing>(folder).0.clone() }
    }

    /// The files that a walk of `root` meets, in order. A quick snapshot does not wait for the walk.
    pub fn walk(&self, root: &Path) -> Option<Arc<[PathBuf]>> {
        self.get_slow::<Walk>(root).map(|walk| walk.files.clone())
    }

    pub fn text(&self, path: &Path) -> Option<Text> {
        self.source(path).map(|source| source.text)
    }

    /// A YAML file's tree, with whatever errors it has.
    pub fn yaml(&self, path: &Path) -> Option<Arc<yaml::Document>> {
        self.get::<Yaml>(path).0.clone()
    }

    /// A YAML file's tree if it can be relied on. A file that does not parse is unknown, not empty.
    pub fn sound_yaml(&self, path: &Path) -> Option<Arc<yaml::Document>> {
        self.yaml(path).filter(|document| {
            document.errors().iter().all(|error| matches!(error.kind, yaml::ErrorKind::DuplicateKey { .. }))
        })
    }

    pub fn front_matter(&self, path: &Path) -> Option<Arc<FrontMatter>> {
        self.get::<Header>(path).0.clone()
    }

    pub fn markdown(&self, path: &Path) -> Option<Arc<markdown::Document>> {
        self.get::<Body>(path).0.clone()
    }

    /// A JSON file's tree, with whatever errors it has.
    pub fn json(&self, path: &Path) -> Option<Arc<json::Document>> {
        self.get::<Json>(path).0.clone()
    }

    /// A JSON file's tree if it can be relied on, for a reader that takes no comment and no trailing comma.
    pub fn sound_json(&self, path: &Path) -> Option<Arc<json::Document>> {
        self.json(path).filter(|document| document.is_sound(json::Dialect::Strict))
    }
}
