//! The command that stores a file in another encoding, which no text edit can do.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use kleene_analysis as analysis;
use kleene_db::{FileSystem, Source};
use kleene_lint::fix::FileWrite;
use kleene_project::root::root_of;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::{encoding, limits};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{Command, Url};

use super::uri;
use super::view::View;
use crate::workspace::{Disk, write};

pub(super) const COMMAND: &str = "kleene.encode";

#[derive(Serialize, Deserialize)]
pub(super) struct Argument {
    pub(super) uri: Url,
    #[serde(with = "EncodingName")]
    pub(super) encoding: Encoding,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Encoding", rename_all = "kebab-case")]
enum EncodingName {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

pub(super) fn command(title: &str, arguments: &[Argument]) -> Command {
    Command::new(title.to_owned(), COMMAND.to_owned(), Some(arguments.iter().map(|it| json!(it)).collect()))
}

/// Gives the files that it wrote.
pub(super) fn run(view: &View, arguments: Vec<Value>) -> Result<Vec<PathBuf>> {
    let arguments: Vec<Argument> = serde_json::from_value(arguments.into())?;
    let writes = arguments.iter().map(|argument| plan(view, argument)).collect::<Result<Vec<_>>>()?;
    let written = write::write_all(&writes, |path| root_of(&view.snapshot, path))?;
    written.warnings().for_each(|warning| tracing::warn!("{warning}"));
    Ok(writes.into_iter().map(|write| write.path).collect())
}

/// It starts from the text on disk, because whether to save a buffer is the user's choice.
fn plan(view: &View, Argument { uri, encoding }: &Argument) -> Result<FileWrite> {
    let path = view.documents.roots.resolve(&uri::decode(uri).with_context(|| format!("{uri} is not a file"))?);
    ensure!(analysis::is_ours(&view.snapshot, &path), "{} is not a file that Kleene checks", path.display());
    let decoded = Disk.read(&path, limits::FILE_BYTES).ok().and_then(|bytes| encoding::decode(bytes).ok());
    let (text, old) = decoded.ok_or_else(|| anyhow!("cannot read {}", path.display()))?;
    let source = |encoding| Some(Source { text: text.clone(), encoding });
    Ok(FileWrite { path, before: source(old), after: source(*encoding), renamed_from: None })
}
