//! The computed YAML spans against those of an independent parser, and robustness on damaged text.

use std::path::{Path, PathBuf};

use granit_parser::{Event, Parser, ScalarStyle};
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::yaml::{self, Document};
use kleene_syntax::{Span, Text, markdown};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SAMPLE: &str = r#"---
# comment
é: &x !!str 'it''s' # trailing
list:
- [1, {d: "\"é"}, e: f, ]
-
- g
  h
- k: |+ # header
    ü # text

  l: *x
? m
: >-
  n
map: { <<: { o: 1 }, p, "q":r }
"#;

/// Compares every scalar that is not empty. `None` if either parser refuses the text.
fn compare(text: &Text) -> Option<usize> {
    let document = Some(Document::parse(text)).filter(|document| document.errors().is_empty())?;
    let mut theirs = Vec::new();
    for event in Parser::new_from_str(text) {
        if let (Event::Scalar { value, style, .. }, span) = event.ok()? {
            let span = text.trim(span.byte_range()?.into());
            let is_block = matches!(style, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. });
            theirs.extend((!span.is_empty() && !value.trim().is_empty() && value != "~").then_some((span, is_block)));
        }
    }
    let ours =
        document.scalars().filter(|node| node.text().is_some_and(|value| !value.trim().is_empty() && value != "~"));
    let ours: Vec<_> =
        ours.map(|node| (text.trim(node.span()), node.style() == Some(yaml::ScalarStyle::Block))).collect();
    // A block scalar starts at its header here, and at its content there.
    let comparable = |all: &[(Span, bool)]| {
        all.iter().map(|&(span, is_block)| (if is_block { 0 } else { span.start() }, span.end())).collect::<Vec<_>>()
    };
    assert_eq!(comparable(&ours), comparable(&theirs), "in {:?}", text.as_str());
    Some(ours.len())
}

fn damaged() -> impl Strategy<Value = String> {
    let pieces = [
        "", "\n", "\r", "\r\n", " ", "\t", ": ", "- ", "? ", "#", " #", "\"", "'", "\\", "[", "]", "{", "}", ",",
        "&a ", "*x", "!t ", "|", ">", "---\n", "😀", "\u{a0}", "```\n", "<!--",
    ];
    prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, prop::sample::select(pieces.to_vec())), 1..6)
        .prop_map(|edits| {
            edits.into_iter().fold(SAMPLE.to_owned(), |mut text, (at, len, piece)| {
                let start = text.floor_char_boundary(at.index(text.len()));
                text.replace_range(start..text.ceil_char_boundary(start + len), piece);
                text
            })
        })
}

#[test]
fn the_sample_agrees() {
    assert_eq!(compare(&Text::new(SAMPLE)), Some(21));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_gives_a_tree_whose_spans_lie_in_it(source in damaged()) {
        let text = Text::new(source);
        let document = Document::parse(&text);
        let errors = document.errors().iter().map(|error| error.span);
        let parts = document.scalars().map(|node| node.span_of(Span::new(0, node.text().unwrap().len())));
        for span in document.scalars().map(|node| node.span()).chain(errors).chain(parts).chain(document.comments().iter().copied()) {
            prop_assert!(text.get(span.range()).is_some());
        }
        let start = FrontMatter::find(&text).map_or(0, |front_matter| front_matter.body_start);
        prop_assert!(markdown::Document::parse(&text, start).comments.iter().all(|&comment| text[comment].starts_with("<!--")));
        compare(&text);
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_file_agrees() {
    let shared = std::env::var_os("KLEENE_SHARED")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared"), PathBuf::from);
    let yaml_of = |path: PathBuf| {
        let text = Text::new(std::fs::read_to_string(&path).ok()?);
        match path.extension()?.to_str()? {
            "yaml" | "yml" | "json" => Some(text),
            "md" => FrontMatter::find(&text)
                .and_then(|found| Some(Text::new(&text[Span::new(found.open.end(), found.close?.start())]))),
            _ => None,
        }
    };
    let scalars: usize =
        files(&shared.join("corpus")).into_iter().filter_map(yaml_of).filter_map(|text| compare(&text)).sum();
    assert!(scalars > 10_000, "only {scalars} scalars were compared");
}
