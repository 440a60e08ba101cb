//! YAML takes a tab between a colon and its value, but yaml-rust2 refuses one before a word.

use super::node::{NodeData, NodeKind};
use crate::Span;

pub(super) const COMPLAINT: &str = "':' must be followed by a valid YAML whitespace";

/// The text with a space for each tab that follows a colon, except inside the scalars among `nodes`.
pub(super) fn spaced(text: &str, nodes: &[NodeData]) -> String {
    let scalars: Vec<Span> =
        nodes.iter().filter(|node| matches!(node.kind, NodeKind::Scalar { .. })).map(|node| node.span).collect();
    let is_in_scalar = |colon: usize| {
        scalars.get(scalars.partition_point(|span| span.end() <= colon)).is_some_and(|span| span.start() <= colon)
    };
    let mut spaced = text.to_owned();
    for (colon, _) in text.match_indices(":\t").filter(|&(colon, _)| !is_in_scalar(colon)) {
        spaced.replace_range(colon + 1..colon + 2, " ");
    }
    spaced
}

#[cfg(test)]
mod tests {
    use crate::Text;
    use crate::yaml::Document;

    #[test]
    fn a_tab_parts_a_key_from_its_value_and_stays_inside_a_value() {
        let document = Document::parse(&Text::new("a:\tb\nc:\t\t-1\nd: 'e:\tf'\ng: |\n  h:\ti\nj: {k:\tl}\n"));
        assert!(document.errors().is_empty());
        let texts: Vec<&str> = document.scalars().filter_map(|node| node.text()).collect();
        assert_eq!(texts, ["a", "b", "c", "-1", "d", "e:\tf", "g", "h:\ti\n", "j", "k", "l"]);
    }
}
