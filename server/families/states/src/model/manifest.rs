//! `state-map.yaml`: the domain's name and files. A map written by hand needs none.

use std::path::Path;
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_syntax::edit::apply;
use kleene_syntax::yaml::edit::Value;
use kleene_syntax::yaml::{Node, edit, quoted_if_needed};
use kleene_syntax::{Text, yaml};

pub(crate) const FILE: &str = "state-map.yaml";
pub(crate) const VERSION: &str = "1";
pub(crate) const KEYS: [&str; 5] = ["version", "domain", "last_id", "files", "no_user_states"];

pub(crate) struct Manifest(Arc<yaml::Document>);

impl Manifest {
    pub(crate) fn of(snapshot: &Snapshot, folder: &Path) -> Option<Manifest> {
        snapshot.sound_yaml(&folder.join(FILE)).map(Manifest)
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.0.root()
    }

    pub(crate) fn is_known_version(&self) -> bool {
        self.root().get("version").and_then(Node::text) == Some(VERSION)
    }

    pub(crate) fn domain(&self) -> Option<&str> {
        self.root().get("domain")?.filled_text()
    }

    /// The highest id ever given out, so that a deleted state's id is not used again.
    pub(crate) fn last_id(&self) -> Option<u32> {
        self.root().get("last_id")?.text()?.parse().ok()
    }

    /// The texts of a list, each with its node.
    pub(crate) fn list(&self, key: &str) -> impl Iterator<Item = (&str, Node<'_>)> {
        self.root().get(key).into_iter().flat_map(Node::items).filter_map(|item| Some((item.filled_text()?, item)))
    }

    pub(crate) fn create(domain: &str, last_id: u32, files: &[String]) -> String {
        let files: String = files.iter().map(|file| format!("  - {}\n", quoted_if_needed(file))).collect();
        format!(
            "version: {VERSION}\ndomain: {}\nlast_id: {last_id}\nfiles:\n{files}\
             # Conditions that are no user state anywhere in these files, such as `err != nil`.\nno_user_states: []\n",
            quoted_if_needed(domain)
        )
    }

    /// Its text with more files, and with all else as it was. `None` if it is written in a way that cannot be edited.
    pub(crate) fn extended(&self, last_id: u32, files: &[String]) -> Option<String> {
        let with_id =
            apply(self.0.text(), &[edit::set_entry(self.root(), "last_id", &Value::Raw(last_id.to_string()))?]);
        if files.is_empty() {
            return Some(with_id);
        }
        let (document, files) = (yaml::Document::parse(&Text::new(&with_id)), files.iter().map(Value::text).collect());
        let addition = match document.root().get("files") {
            Some(list) => edit::add_items(list, Vec::as_slice(&files)),
            None => edit::add_entry(document.root(), "files", &Value::List(files)),
        };
        Some(apply(&with_id, &[addition?]))
    }
}
