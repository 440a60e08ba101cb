//! The requests `kleene/mappings` and `kleene/route`, with which an editor shows a ranking as someone types.

use kleene_intent as intent;
use kleene_project::paths;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::Url;

use super::uri;
use super::view::View;

#[derive(Serialize)]
pub(super) struct Mapping {
    uri: Url,
    /// Its path from its root, after the root's name if there are several.
    name: String,
}

#[derive(Deserialize)]
pub(super) struct RouteParams {
    uri: Url,
    text: String,
}

pub(super) fn mappings(view: &View) -> Vec<Mapping> {
    let roots = view.roots();
    let of_root = |root: &std::path::PathBuf| {
        let base = root.parent().filter(|_| roots.len() > 1).unwrap_or(root).to_owned();
        let mapping = move |path: std::path::PathBuf| {
            Some(Mapping { uri: view.documents.uri_of(&path)?, name: paths::relative(&path, &base) })
        };
        intent::mappings_under(&view.snapshot, root).into_iter().filter_map(mapping)
    };
    roots.iter().flat_map(of_root).collect()
}

pub(super) fn route(view: &View, RouteParams { uri, text }: &RouteParams) -> Result<Value, String> {
    let path = view.documents.roots.resolve(&uri::decode(uri).ok_or_else(|| format!("{uri} is not a file"))?);
    Ok(intent::route(&view.snapshot, &path, text)?.data)
}
