//! The paths in a file, each with the one answer that its check, if it has one, goes by.

use std::collections::BTreeMap;
use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::PathUse;
use kleene_project::data::data_tree;
use kleene_project::paths::{is_markdown, is_script};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::link::{Destination, without_place};
use kleene_syntax::{Span, Text, pattern};

use crate::families::families_for;

const LONGEST_PATH: usize = 300;

pub(crate) fn link_sort(snapshot: &Snapshot, file: &Path) -> PathSort<'static> {
    let is_checked = families_for(snapshot, file).any(|family| family.checks_links(snapshot, file));
    if is_checked { PathSort::Link } else { PathSort::Mention }
}

/// In order of position, and none overlaps another.
pub(super) fn paths_in(snapshot: &Snapshot, file: &Path) -> Vec<PathUse> {
    let Some(text) = snapshot.text(file) else { return Vec::new() };
    let sort = link_sort(snapshot, file);
    let links = links(snapshot, file, &text, sort);
    let judged = families_for(snapshot, file).flat_map(|family| family.paths(snapshot, file)).collect();
    // A place that is read in several ways goes by the first, and what a check reads comes first.
    let readings = if sort == PathSort::Link { [links, judged] } else { [judged, links] };
    let mut by_start: BTreeMap<usize, PathUse> = BTreeMap::new();
    for path in readings.into_iter().flatten().chain(mentions(snapshot, file, &text)) {
        let span = path.span;
        let earlier = by_start.range_mut(..span.end()).next_back().filter(|(_, it)| it.span.end() > span.start());
        match earlier {
            // The same path, with its line number.
            Some((&start, same)) if start == span.start() => same.span = same.span.cover(span),
            Some(_) => {}
            None => _ = by_start.insert(span.start(), path),
        }
    }
    by_start.into_values().collect()
}

fn links(snapshot: &Snapshot, file: &Path, text: &Text, sort: PathSort<'_>) -> Vec<PathUse> {
    let Some(document) = is_markdown(file).then(|| snapshot.markdown(file)).flatten() else { return Vec::new() };
    let resolver = Resolver::new(snapshot, file, sort);
    let paths = document.links.iter().filter_map(|link| {
        let written = Destination::of(link).map(|it| it.path).filter(|path| !path.is_empty())?;
        let span = Span::at(link.span.start(), text[link.span].find('#').unwrap_or(link.span.len()));
        Some(PathUse { span, target: resolver.resolve(&written).found() })
    });
    paths.collect()
}

/// The code spans and values that look like a path, and lead somewhere.
fn mentions(snapshot: &Snapshot, file: &Path, text: &Text) -> Vec<PathUse> {
    let resolver = Resolver::new(snapshot, file, PathSort::Mention);
    let target = |written: &str| {
        let looks_like_path =
            written.len() < LONGEST_PATH && pattern!(r"^[^\s*]+\.\w+(:[\d:-]+|#\S*)?$").is_match(written);
        looks_like_path.then(|| resolver.resolve(without_place(written)).found()).flatten()
    };
    if is_markdown(file) {
        let document = snapshot.markdown(file);
        let spans = document.iter().flat_map(|it| &it.code_spans).filter(|code| !code.is_in_link).map(|code| code.span);
        return spans.filter_map(|span| Some(PathUse { span, target: Some(target(&text[span])?) })).collect();
    }
    let document = (!is_script(file)).then(|| data_tree(snapshot, file)).flatten();
    let paths = document.iter().flat_map(|it| it.scalars()).filter_map(|node| {
        let written = node.filled_text()?;
        Some(PathUse { target: Some(target(written)?), span: node.span_of(Span::at(0, written.len())) })
    });
    paths.collect()
}
