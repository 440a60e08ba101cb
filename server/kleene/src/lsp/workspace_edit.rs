//! A fix's changes in a form that the client can apply.

use std::collections::BTreeSet;
use std::path::Path;

use kleene_lint::fix::Change;
use kleene_syntax::Text;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::*;

use super::encode;
use super::view::View;

/// An action that makes all of `changes`, unless the client cannot or a file would be overwritten.
pub(super) fn action(view: &View, title: &str, changes: &[Change]) -> Option<CodeAction> {
    let mut builder = Builder {
        view,
        operations: Vec::new(),
        encodings: Vec::new(),
        edited: Vec::new(),
        new_files: FxHashMap::default(),
    };
    changes.iter().try_for_each(|change| builder.add(change))?;
    let Builder { operations, encodings, .. } = builder;
    Some(CodeAction {
        title: title.to_owned(),
        edit: (!operations.is_empty()).then(|| workspace_edit(view, operations)),
        command: (!encodings.is_empty()).then(|| encode::command(title, &encodings)),
        ..Default::default()
    })
}

struct Builder<'a> {
    view: &'a View,
    operations: Vec<DocumentChangeOperation>,
    encodings: Vec<encode::Argument>,
    edited: Vec<&'a Path>,
    /// The text of each file that an earlier change creates or moves.
    new_files: FxHashMap<&'a Path, Text>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, change: &'a Change) -> Option<()> {
        let View { documents, capabilities, .. } = self.view;
        match change {
            Change::Edit { path, edits } => {
                let text = self.text(path)?;
                let edits =
                    edits.iter().map(|edit| TextEdit::new(self.view.range(&text, edit.span), edit.text.clone()));
                self.edit(path, edits.collect())?;
                self.edited.push(path);
            }
            Change::Create { path, text } if capabilities.creates_files && self.is_free(path) => {
                // Without this option, Neovim and Helix empty a file that has appeared meanwhile.
                let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
                let create = CreateFile { uri: documents.uri_of(path)?, options, annotation_id: None };
                self.operations.push(DocumentChangeOperation::Op(ResourceOp::Create(create)));
                self.edit(path, vec![TextEdit::new(Range::default(), text.clone())])?;
                self.new_files.insert(path, Text::new(text));
            }
            Change::Rename { from, to } if capabilities.renames_files && self.is_free(to) => {
                let open = documents.iter().map(|document| &*document.paths[0]);
                let inside = open.chain(self.edited.iter().copied()).filter_map(|path| path.strip_prefix(from).ok());
                let inside: BTreeSet<&Path> =
                    inside.filter(|rest| capabilities.needs_buffers_moved && *rest != Path::new("")).collect();
                for (from, to) in [(from.clone(), to.clone())]
                    .into_iter()
                    .chain(inside.iter().map(|rest| (from.join(rest), to.join(rest))))
                {
                    let (old_uri, new_uri) = (documents.uri_of(&from)?, documents.uri_of(&to)?);
                    let rename = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
                    self.operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
                }
                self.new_files.extend(self.text(from).map(|text| (to.as_path(), text)));
            }
            Change::Create { .. } | Change::Rename { .. } => return None,
            Change::Encode { path, encoding } => {
                self.encodings.push(encode::Argument { uri: documents.uri_of(path)?, encoding: *encoding });
            }
        }
        Some(())
    }

    fn edit(&mut self, path: &Path, edits: Vec<TextEdit>) -> Option<()> {
        let documents = &self.view.documents;
        let version = documents.at(path).map(|document| document.version);
        let text_document = OptionalVersionedTextDocumentIdentifier { uri: documents.uri_of(path)?, version };
        let edits = edits.into_iter().map(OneOf::Left).collect();
        self.operations.push(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }));
        Some(())
    }

    fn text(&self, path: &Path) -> Option<Text> {
        self.new_files.get(path).cloned().or_else(|| self.view.snapshot.source(path).map(|source| source.text))
    }

    /// It asks the disk itself, since the snapshot may not have heard of a new file yet.
    fn is_free(&self, path: &Path) -> bool {
        self.view.documents.at(path).is_none() && path.symlink_metadata().is_err()
    }
}

fn workspace_edit(view: &View, operations: Vec<DocumentChangeOperation>) -> WorkspaceEdit {
    if view.capabilities.takes_document_changes {
        return WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(operations)), ..Default::default() };
    }
    let plain = |edit| match edit {
        OneOf::Left(edit) | OneOf::Right(AnnotatedTextEdit { text_edit: edit, .. }) => edit,
    };
    let changes = operations.into_iter().filter_map(|operation| match operation {
        DocumentChangeOperation::Edit(it) => Some((it.text_document.uri, it.edits.into_iter().map(plain).collect())),
        DocumentChangeOperation::Op(_) => None,
    });
    WorkspaceEdit::new(changes.collect())
}
