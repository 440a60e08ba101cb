//! `workspace/willRenameFiles`: paths follow a file or folder that the user moves in the editor.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use kleene_analysis as analysis;
use kleene_lint::names::Move;
use tower_lsp::lsp_types::*;

use super::navigation::refuse_read_only;
use super::view::View;
use super::{uri, workspace_edit};

/// Any file can be the target of a path, so the server asks about all of them.
pub(super) fn capability() -> WorkspaceFileOperationsServerCapabilities {
    let pattern = FileOperationPattern { glob: "**/*".to_owned(), ..Default::default() };
    let filters = vec![FileOperationFilter { scheme: Some("file".to_owned()), pattern }];
    let will_rename = Some(FileOperationRegistrationOptions { filters });
    WorkspaceFileOperationsServerCapabilities { will_rename, ..Default::default() }
}

/// A move in the client's spelling: from where, and to where.
type Spelled = (PathBuf, PathBuf);

/// The moves that the last rename of a name holds, together with the edits for their paths.
///
/// An editor asks about those moves too. To answer would edit a file twice, if its buffer is not shared with the server.
#[derive(Default)]
pub(super) struct OwnMoves(Mutex<Vec<Spelled>>);

impl OwnMoves {
    pub(super) fn remember(&self, edit: &WorkspaceEdit) {
        let Some(DocumentChanges::Operations(operations)) = &edit.document_changes else { return };
        let moves = operations.iter().filter_map(|operation| match operation {
            DocumentChangeOperation::Op(ResourceOp::Rename(it)) => {
                uri::decode(&it.old_uri).zip(uri::decode(&it.new_uri))
            }
            _ => None,
        });
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = moves.collect();
    }

    /// The moves among `files` that are the user's. Each of the others is passed over once.
    pub(super) fn others(&self, files: &[FileRename]) -> Vec<Spelled> {
        let mut own = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let path = |written: &str| uri::decode(&written.parse().ok()?);
        let all = files.iter().filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri)));
        all.filter(|moved| own.extract_if(.., |own| own == moved).count() == 0).collect()
    }
}

/// With a warning, if a path may be left behind.
pub(super) fn edit(view: &View, moves: &[Spelled]) -> (Option<WorkspaceEdit>, Option<ShowMessageParams>) {
    let roots = &view.documents.roots;
    let moves: Vec<Move> =
        moves.iter().map(|(from, to)| Move { from: roots.resolve(from), to: roots.resolve(to) }).collect();
    let changes = analysis::navigation::follow_moves(&view.snapshot, &view.roots(), &moves);
    let reason = (analysis::navigation::missed_by_moves(&view.snapshot, &moves))
        .or_else(|| refuse_read_only(view, &changes).err())
        .or_else(|| dangling_link(view, moves.iter().map(|moved| &*moved.from)));
    (workspace_edit::action(view, "", &changes).and_then(|action| action.edit), reason.map(warning))
}

pub(super) fn dangling_link<'a>(view: &View, mut moved: impl Iterator<Item = &'a Path>) -> Option<String> {
    moved
        .find_map(|from| analysis::navigation::dangling_link(&view.snapshot, from))
        .map(|it| it + ". Point it at the new place.")
}

pub(super) fn warning(reason: String) -> ShowMessageParams {
    ShowMessageParams {
        typ: MessageType::WARNING,
        message: format!("Kleene may not have updated every path. {reason}"),
    }
}
