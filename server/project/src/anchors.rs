//! The places in a Markdown file that a link can name after `#`.

use std::path::Path;

use kleene_db::{Query, Snapshot};
use kleene_syntax::Span;
use kleene_syntax::link::{anchors_of, slug};

/// Their names alone, so that most edits leave the answer as it is.
#[derive(PartialEq)]
pub struct Anchors {
    /// In order. `None` for a file that cannot be read or has nothing in it.
    names: Option<Vec<String>>,
}

impl Query for Anchors {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, path: &Path) -> Anchors {
        let mut names: Option<Vec<String>> =
            places(snapshot, path).map(|places| places.into_iter().map(|(name, _)| name).collect());
        names.iter_mut().for_each(|names| names.sort_unstable());
        Anchors { names }
    }
}

impl Anchors {
    pub fn names(&self) -> &[String] {
        self.names.as_deref().unwrap_or_default()
    }

    /// The anchor that a link's fragment names.
    pub fn find(&self, fragment: &str) -> Option<&str> {
        let index = |name: String| self.names().binary_search(&name).ok();
        Some(&self.names()[index(slug(fragment)).or_else(|| index(anchor_for(fragment)))?])
    }

    /// Whether a fragment surely names a place that the file does not have.
    pub fn lacks(&self, fragment: &str) -> bool {
        self.names.is_some() && names_a_heading(fragment) && self.find(fragment).is_none()
    }
}

/// The anchor that a fragment asks for. GitHub puts a prefix before each.
pub fn anchor_for(fragment: &str) -> String {
    slug(fragment.trim_start_matches("user-content-"))
}

/// Not the top of the page, a line number, a route of a web app or a placeholder.
pub fn names_a_heading(fragment: &str) -> bool {
    let is_line = fragment.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    !fragment.is_empty()
        && !fragment.eq_ignore_ascii_case("top")
        && !is_line
        && !fragment.contains(['/', '{', '<', '=', '$'])
}

pub fn place_of_anchor(snapshot: &Snapshot, path: &Path, anchor: &str) -> Option<Span> {
    places(snapshot, path)?.into_iter().find(|(name, _)| name == anchor).map(|(_, span)| span)
}

fn places(snapshot: &Snapshot, path: &Path) -> Option<Vec<(String, Span)>> {
    let text = snapshot.text(path).filter(|text| !text.trim_end().is_empty())?;
    let markdown = snapshot.markdown(path)?;
    let mut places: Vec<(String, Span)> = markdown.html_ids.iter().map(|&id| (slug(&text[id]), id)).collect();
    for (heading, anchor) in markdown.headings.iter().zip(anchors_of(&markdown)) {
        // Renderers differ on the space before a comment or a tag that ends a heading.
        let mut names = vec![anchor, slug(heading.text.trim())];
        if let Some((title, id)) = heading.text.trim_end().strip_suffix('}').and_then(|rest| rest.rsplit_once("{#")) {
            names.extend([slug(title.trim_end()), slug(id.split(' ').next().unwrap_or(id))]);
        }
        places.extend(names.into_iter().map(|name| (name, text.trim(heading.span))));
    }
    Some(places)
}
