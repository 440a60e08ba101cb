//! The files that the client has open.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kleene_syntax::{ColumnUnit, Text};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::buffer::Buffer;
use super::uri;
use super::uri::Roots;

#[derive(Clone)]
pub(super) struct Document {
    pub(super) uri: Url,
    pub(super) version: i32,
    /// The paths at which the analysis meets it: that by which it was opened, then links to it.
    pub(super) paths: Vec<PathBuf>,
    /// Worked out at most once between two changes, however often the cursor moves.
    pub(super) has_safe_fix: Arc<OnceLock<bool>>,
    spelled: PathBuf,
    real: PathBuf,
    buffer: Buffer,
}

#[derive(Clone, Default)]
pub(super) struct Documents {
    /// From the one that was edited last.
    open: Vec<Document>,
    pub(super) roots: Roots,
}

impl Documents {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Document> {
        self.open.iter()
    }

    pub(super) fn get(&self, uri: &Url) -> Option<&Document> {
        self.open.get(self.index(uri)?)
    }

    /// The document that stands in for a file.
    pub(super) fn at(&self, path: &Path) -> Option<&Document> {
        self.iter().find(|document| document.paths.iter().any(|own| own.as_os_str() == path))
    }

    pub(super) fn text_at(&self, path: &Path) -> Option<Text> {
        self.at(path).map(|document| document.buffer.text())
    }

    pub(super) fn uri_of(&self, path: &Path) -> Option<Url> {
        self.at(path).map(|document| document.uri.clone()).or_else(|| self.roots.uri(path))
    }

    fn index(&self, uri: &Url) -> Option<usize> {
        let spelled = uri::decode(uri)?;
        self.iter().position(|document| document.spelled == spelled).or_else(|| {
            let real = uri::real_path(&spelled);
            self.iter().position(|document| document.real == real)
        })
    }

    /// Like the other changes, it gives the paths whose text is now another.
    pub(super) fn open(&mut self, item: TextDocumentItem) -> Vec<PathBuf> {
        let Some(spelled) = uri::decode(&item.uri) else { return Vec::new() };
        let mut changed: Vec<PathBuf> =
            self.open.extract_if(.., |document| document.spelled == spelled).flat_map(|old| old.paths).collect();
        self.roots.remember(&spelled);
        let document = Document {
            uri: item.uri,
            version: item.version,
            paths: vec![self.roots.resolve(&spelled)],
            has_safe_fix: Arc::default(),
            real: uri::real_path(&spelled),
            spelled,
            buffer: Buffer::new(&item.text),
        };
        changed.extend(document.paths.clone());
        self.open.insert(0, document);
        changed
    }

    pub(super) fn edit(&mut self, params: &DidChangeTextDocumentParams, unit: ColumnUnit) -> Vec<PathBuf> {
        let Some(index) = self.index(&params.text_document.uri) else { return Vec::new() };
        self.open[..=index].rotate_right(1);
        let document = &mut self.open[0];
        document.version = params.text_document.version;
        params.content_changes.iter().for_each(|change| document.buffer.apply(change, unit));
        document.paths.clone()
    }

    pub(super) fn close(&mut self, uri: &Url) -> Vec<PathBuf> {
        self.index(uri).map(|index| self.open.remove(index).paths).unwrap_or_default()
    }

    /// Whether a file is open, under any name.
    pub(super) fn has_real(&self, real: &Path) -> bool {
        self.iter().any(|document| document.real == real)
    }

    /// Lets the document for the file `real` stand in for a link to it too.
    pub(super) fn add_link(&mut self, link: &Path, real: &Path) -> Vec<PathBuf> {
        for document in self.open.iter_mut().filter(|document| document.real == real) {
            document.paths.push(link.to_owned());
        }
        vec![link.to_owned()]
    }

    pub(super) fn forget_answers(&mut self) {
        self.open.iter_mut().for_each(|document| document.has_safe_fix = Arc::default());
    }
}
