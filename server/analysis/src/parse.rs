//! Each file's tree, parsed once.

use std::path::Path;
use std::sync::Arc;

use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{Text, markdown, yaml};

use crate::db::{Query, Snapshot};
use crate::paths::extension;

struct Yaml(Option<Arc<yaml::Document>>);

impl Query for Yaml {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Yaml {
        Yaml(snapshot.source(path).map(|source| Arc::new(yaml::Document::parse(&source.text))))
    }
}

struct Header(Option<Arc<FrontMatter>>);

impl Query for Header {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Header {
        Header(snapshot.source(path).and_then(|source| FrontMatter::find(&source.text)).map(Arc::new))
    }
}

struct Body(Option<Arc<markdown::Document>>);

impl Query for Body {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Body {
        let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
        Body(snapshot.text(path).map(|text| Arc::new(markdown::Document::parse(&text, start))))
    }
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    matches!(extension(path), "yaml" | "yml")
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    extension(path).eq_ignore_ascii_case("md")
}

pub(crate) fn is_script(path: &Path) -> bool {
    matches!(extension(path), "ts" | "js")
}

impl Snapshot {
    pub(crate) fn text(&self, path: &Path) -> Option<Text> {
        self.source(path).map(|source| source.text)
    }

    /// A YAML file's tree, with whatever errors it has.
    pub(crate) fn yaml(&self, path: &Path) -> Option<Arc<yaml::Document>> {
        self.get::<Yaml>(path).0.clone()
    }

    /// A YAML file's tree if it can be relied on. A file that does not parse is unknown, not empty.
    pub(crate) fn sound_yaml(&self, path: &Path) -> Option<Arc<yaml::Document>> {
        self.yaml(path).filter(|document| {
            document.errors().iter().all(|error| matches!(error.kind, yaml::ErrorKind::DuplicateKey { .. }))
        })
    }

    pub(crate) fn front_matter(&self, path: &Path) -> Option<Arc<FrontMatter>> {
        self.get::<Header>(path).0.clone()
    }

    pub(crate) fn markdown(&self, path: &Path) -> Option<Arc<markdown::Document>> {
        self.get::<Body>(path).0.clone()
    }

    /// A JSON file's value, if it has one.
    pub(crate) fn json(&self, path: &Path) -> Option<serde_json::Value> {
        serde_json::from_str(&self.text(path)?).ok()
    }
}
