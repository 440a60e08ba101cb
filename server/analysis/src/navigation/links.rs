//! Files and headings, and the paths and anchors that name them.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::{NameKind, Occurrence, Role, Symbol};
use kleene_project::anchors::Anchors;
use kleene_project::paths::{file_name, is_markdown};
use kleene_project::resolve::Resolver;
use kleene_syntax::link::{Destination, anchors_of, slug};
use kleene_syntax::markdown::Link;
use kleene_syntax::{Span, Text, markdown};

use super::paths::{link_sort, paths_in};

pub(super) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let files = paths_in(snapshot, path).into_iter().filter_map(|written| {
        let home = written.target.filter(|target| snapshot.is_file(target))?;
        Some(Symbol::new(NameKind::File, &home, file_name(&home)).at(written.span, Role::Reference))
    });
    let mut found: Vec<Occurrence> = files.collect();
    if let Some((text, document)) =
        is_markdown(path).then(|| snapshot.text(path).zip(snapshot.markdown(path))).flatten()
    {
        let resolver = Resolver::new(snapshot, path, link_sort(snapshot, path));
        found.extend(headings(path, &text, &document));
        found.extend(document.links.iter().filter_map(|link| anchor(snapshot, path, &text, &resolver, link)));
    }
    found
}

/// What follows a link's `#`, unless its file lacks it.
fn anchor(snapshot: &Snapshot, path: &Path, text: &Text, resolver: &Resolver<'_>, link: &Link) -> Option<Occurrence> {
    let span = Span::new(link.span.start() + text[link.span].find('#')? + 1, link.span.end());
    let Destination { path: written, fragment } = Destination::of(link)?;
    let home = if written.is_empty() { path.to_owned() } else { resolver.resolve(&written).found()? };
    let anchors = (is_markdown(&home) && snapshot.is_file(&home)).then(|| snapshot.get::<Anchors>(&home))?;
    let name = anchors.find(&fragment).map_or_else(|| slug(&fragment), str::to_owned);
    (!anchors.lacks(&fragment)).then(|| Symbol::new(NameKind::Heading, &home, &name).at(span, Role::Reference))
}

fn headings(path: &Path, text: &Text, document: &markdown::Document) -> Vec<Occurrence> {
    let mut found: Vec<Occurrence> = Vec::new();
    for ((heading, anchor), section) in document.headings.iter().zip(anchors_of(document)).zip(document.sections(text))
    {
        let line = text.trim(text.line_at(heading.span.start()));
        let start = line.end() - text[line].trim_start_matches(['#', ' ', '>']).len();
        let title = text[Span::new(start, line.end())].trim_end_matches('#');
        let title = if title.ends_with(' ') { title.trim_end() } else { &text[Span::new(start, line.end())] };
        let extent = text.trim(heading.span.cover(section));
        found.push(
            Symbol::new(NameKind::Heading, path, &anchor).at(Span::at(start, title.len()), Role::Definition(extent)),
        );
    }
    found
}
