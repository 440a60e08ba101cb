//! The places in a Markdown file that a link can name after `#`.

use std::path::Path;

use kleene_db::{Query, Snapshot};
use kleene_syntax::link::{anchors_of, slug};

/// In order. `None` for a file that cannot be read or has nothing in it.
#[derive(PartialEq)]
pub(crate) struct Anchors(pub(crate) Option<Vec<String>>);

impl Query for Anchors {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Anchors {
        let Some((text, markdown)) =
            snapshot.text(path).filter(|text| !text.trim_end().is_empty()).zip(snapshot.markdown(path))
        else {
            return Anchors(None);
        };
        let mut anchors: Vec<String> = markdown.html_ids.iter().map(|&id| slug(&text[id])).collect();
        anchors.extend(anchors_of(&markdown));
        for heading in &markdown.headings {
            let explicit = heading.text.trim_end().strip_suffix('}').and_then(|rest| rest.rsplit_once("{#"));
            anchors.extend(
                explicit
                    .into_iter()
                    .flat_map(|(title, id)| [slug(title.trim_end()), slug(id.split(' ').next().unwrap_or(id))]),
            );

            // Renderers differ on the space before a comment or a tag that ends a heading.
            anchors.push(slug(heading.text.trim()));
        }
        anchors.sort_unstable();
        Anchors(Some(anchors))
    }
}
