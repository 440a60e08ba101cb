//! The manual pages as files that an editor can open. They come from the binary, so they need no network.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use kleene_lint::Check;
use kleene_syntax::wording::code;
use serde_json::Value;
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, CodeDescription, Command, ShowDocumentParams, Url};

pub(super) const COMMAND: &str = "kleene.explain";

/// The link behind a diagnostic's code. There is none if the page cannot be written.
pub(super) fn link(check: &'static Check) -> Option<CodeDescription> {
    static PAGES: Mutex<BTreeMap<&str, Option<Url>>> = Mutex::new(BTreeMap::new());
    let mut pages = PAGES.lock().unwrap_or_else(PoisonError::into_inner);
    let page = pages.entry(check.code).or_insert_with(|| page(check).inspect_err(|it| tracing::warn!("{it:#}")).ok());
    page.clone().map(|href| CodeDescription { href })
}

/// For an editor that shows no links, and for the keyboard.
pub(super) fn action(check: &Check) -> CodeAction {
    let title = format!("Open the manual page of {}", code(check.code));
    let command = Command::new(title.clone(), COMMAND.to_owned(), Some(vec![check.code.into()]));
    CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), command: Some(command), ..Default::default() }
}

/// What the client is to show for the arguments of [`COMMAND`].
pub(super) fn request(arguments: &[Value]) -> Result<ShowDocumentParams> {
    let wanted = arguments.first().and_then(Value::as_str).context("the argument must be the code of a check")?;
    let check = kleene_analysis::checks().find(|check| check.code == wanted);
    let uri = page(check.with_context(|| format!("there is no check {wanted}"))?)?;
    Ok(ShowDocumentParams { uri, external: Some(false), take_focus: Some(true), selection: None })
}

/// Writes the page to the user's cache, unless it is there already.
fn page(check: &Check) -> Result<Url> {
    let usual = || Some(dirs::cache_dir()?.join("kleene"));
    let cache = std::env::var_os("KLEENE_CACHE_DIR").map(PathBuf::from).or_else(usual);
    let cache = cache.context("there is no home folder to keep manual pages in; set KLEENE_CACHE_DIR")?;
    let folder = std::path::absolute(cache)?.join("manual").join(env!("CARGO_PKG_VERSION")).join(check.family());
    let (file, text) = (folder.join(format!("{}.md", check.name())), format!("# {}", check.page()));
    if fs::read_to_string(&file).ok().as_ref() != Some(&text) {
        write_whole(&folder, &file, &text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    Url::from_file_path(&file).map_err(|()| anyhow!("{} has no URI", file.display()))
}

/// Several servers may write the same page at once.
fn write_whole(folder: &Path, file: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}
