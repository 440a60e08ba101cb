//! Headings, links, and the paths in code spans and YAML values.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::names::{NameKind, Occurrence, Role, Symbol};
use kleene_project::paths::{file_name, is_markdown};
use kleene_project::resolve::resolve_path;
use kleene_syntax::link::{Destination, anchors_of, slug, without_line_number};
use kleene_syntax::{Span, Text, markdown, pattern};

const LONGEST_PATH: usize = 300;

pub(super) fn occurrences(snapshot: &Snapshot, path: &Path) -> Vec<Occurrence> {
    let Some(text) = snapshot.text(path) else { return Vec::new() };
    let file = |written: &str, span: Span| {
        let home = resolve_path(snapshot, path, written).filter(|home| snapshot.is_file(home))?;
        Some(Symbol::new(NameKind::File, &home, file_name(&home)).at(span, Role::Reference))
    };
    let looks_like_path =
        |span: &Span| span.len() < LONGEST_PATH && pattern!(r"^[^\s*]+\.\w+(:[\d:-]+)?$").is_match(&text[*span]);
    let paths = |spans: Vec<Span>| {
        spans.into_iter().filter(looks_like_path).filter_map(|span| file(without_line_number(&text[span]), span))
    };
    if !is_markdown(path) {
        let document = (!kleene_project::paths::is_script(path)).then(|| snapshot.yaml(path)).flatten();
        let scalars = document
            .iter()
            .flat_map(|it| it.scalars())
            .filter_map(|node| Some(node.span_of(Span::at(0, node.filled_text()?.len()))));
        return paths(scalars.collect()).collect();
    }
    let Some(document) = snapshot.markdown(path) else { return Vec::new() };
    let mut found = headings(path, &text, &document);
    found.extend(paths(document.code_spans.iter().filter(|code| !code.is_in_link).map(|code| code.span).collect()));
    for link in &document.links {
        let Some(Destination { path: written, fragment }) = Destination::of(link) else { continue };
        let hash = link.span.start() + text[link.span].find('#').unwrap_or(link.span.len());
        let linked = (!written.is_empty()).then(|| file(&written, Span::new(link.span.start(), hash))).flatten();
        let home = if written.is_empty() { Some(path) } else { linked.as_ref().map(|it| &*it.symbol.home) };
        if let Some(home) = home.filter(|home| hash < link.span.end() && is_markdown(home)) {
            found.push(
                Symbol::new(NameKind::Heading, home, &slug(&fragment))
                    .at(Span::new(hash + 1, link.span.end()), Role::Reference),
            );
        }
        found.extend(linked);
    }
    found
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
