//! Each file's tree, parsed once.

use std::path::Path;
use std::sync::Arc;

use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{Text, json, markdown, yaml};

use crate::{Query, Snapshot};

pub(crate) struct Yaml(pub(crate) Option<Arc<yaml::Document>>);

impl Query for Yaml {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Yaml {
        Yaml(snapshot.text(path).map(|text| Arc::new(snapshot.parse(path, &text, yaml::Document::parse))))
    }
}

pub(crate) struct Json(pub(crate) Option<Arc<json::Document>>);

impl Query for Json {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Json {
        Json(snapshot.text(path).map(|text| Arc::new(snapshot.parse(path, &text, json::Document::parse))))
    }
}

pub(crate) struct Header(pub(crate) Option<Arc<FrontMatter>>);

impl Query for Header {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Header {
        Header(snapshot.source(path).and_then(|source| FrontMatter::find(&source.text)).map(Arc::new))
    }
}

pub(crate) struct Body(pub(crate) Option<Arc<markdown::Document>>);

impl Query for Body {
    const IS_BULKY: bool = true;

    fn compute(snapshot: &Snapshot, path: &Path) -> Body {
        let start = snapshot.front_matter(path).map_or(0, |front_matter| front_matter.body_start);
        let parse = move |text: &Text| markdown::Document::parse(text, start);
        Body(snapshot.text(path).map(|text| Arc::new(snapshot.parse(path, &text, parse))))
    }
}
