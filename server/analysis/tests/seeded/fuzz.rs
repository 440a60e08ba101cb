//! Damages the test workspaces at random, and asks for everything that parses or edits them.

use std::cell::Cell;
use std::path::Path;

use fastrand::Rng;
use kleene_analysis as analysis;
use kleene_analysis::fix::fix_all;
use kleene_analysis::testing::Fixture;
use kleene_db::Snapshot;
use kleene_lint::fix::{Change, Safety};
use kleene_states as states;
use kleene_syntax::front_matter::FrontMatter;
use kleene_syntax::{Span, Text, markdown, yaml};

use crate::damage::{damage, place};
use crate::{seeds, workspaces};

thread_local! {
    /// The checks catch panics, so they are seen here.
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
}

/// Applying edits panics if they overlap or split a character.
fn apply(snapshot: &Snapshot, changes: &[Change]) {
    for change in changes {
        if let Change::Edit { path, edits } = change {
            kleene_syntax::edit::apply(&snapshot.source(path).map(|source| source.text).unwrap_or_default(), edits);
        }
    }
}

/// The parsers alone, on a short and badly damaged text.
fn parse(source: &str, rng: &mut Rng) {
    let start = if rng.bool() { 0 } else { place(source, rng) };
    let mut source = source[start..source.floor_char_boundary(start + 400)].to_owned();
    (0..rng.usize(..30)).for_each(|_| damage(&mut source, rng));
    let (text, fits) = (Text::new(&source), |span: Span| assert!(source.get(span.range()).is_some(), "{source:?}"));
    let (front_matter, whole) = (FrontMatter::find(&text), yaml::Document::parse(&text));
    for document in front_matter.iter().map(|it| &it.yaml).chain([&whole]) {
        document.errors().iter().map(|error| error.span).chain(document.comments().iter().copied()).for_each(fits);
        document.scalars().for_each(|node| fits(node.span_of(Span::at(0, node.text().unwrap().len()))));
    }
    let body = markdown::Document::parse(&text, front_matter.map_or(0, |it| it.body_start));
    let spans = body.links.iter().map(|it| it.span).chain(body.code_spans.iter().map(|it| it.span));
    spans.chain(body.sections(&text)).chain(body.comments).chain(body.html_ids).for_each(fits);
    yaml::Cursor::at(&text, Span::new(0, text.len()), place(&source, rng));
}

fn exercise(fixture: &Fixture, path: &Path, text: &str, rng: &mut Rng) {
    (0..20).for_each(|_| parse(text, rng));
    let snapshot = fixture.snapshot();
    for found in fixture.files().iter().flat_map(|file| analysis::diagnostics(&snapshot, file).diagnostics) {
        for place in found.related.iter().map(|(place, _)| place).chain([&found.place]) {
            assert!(place.text.get(place.span.range()).is_some(), "{} is outside its text", found.code());
        }
        found.fixes(&snapshot).iter().for_each(|fix| apply(&snapshot, &fix.changes));
    }
    for offset in std::iter::repeat_with(|| place(text, rng)).take(4) {
        analysis::ide::hover(&snapshot, path, offset).inspect(|hover| assert!(text.get(hover.span.range()).is_some()));
        analysis::completions(&snapshot, path, offset)
            .iter()
            .for_each(|it| assert!(text.get(it.span.range()).is_some()));
        analysis::ide::actions(&snapshot, path, Span::empty(offset))
            .iter()
            .for_each(|action| apply(&snapshot, &action.fix.changes));
        analysis::navigation::definition(&snapshot, path, offset);
    }
    if let Some(symbol) = rng.choice(analysis::navigation::document_symbols(&snapshot, path)) {
        apply(
            &snapshot,
            &analysis::navigation::rename(
                &snapshot,
                path,
                symbol.place.span.start(),
                ["other", "S-090"][rng.usize(..2)],
            )
            .unwrap_or_default(),
        );
    }
    match rng.u8(..8) {
        0 => _ = fix_all(&snapshot, &[path.to_owned()], Safety::Unsafe),
        1 => analysis::subject::subjects(&snapshot, &[path.to_owned()])
            .iter()
            .for_each(|it| _ = (it.report(&snapshot), it.graph(&snapshot))),
        2 => _ = states::init(&snapshot, "d", path.parent().unwrap(), &fixture.files(), &Ok(Vec::new())),
        _ => _ = states::review(&snapshot, path.parent().unwrap()),
    }
}

#[test]
fn nothing_panics_and_every_span_and_edit_fits_its_text() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        HAS_PANICKED.set(true);
        report(panic);
    }));
    let workspaces = workspaces();

    let fails = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let files = &workspaces[rng.usize(..workspaces.len())];
        let (name, mut text) = files[rng.usize(..files.len())].clone();
        (0..rng.usize(1..8)).for_each(|_| damage(&mut text, &mut rng));
        let mut fixture = Fixture::new("");
        files.iter().for_each(|(name, text)| fixture.write(name, text.as_bytes()));
        fixture.database.set_buffer(&Fixture::path(&name), Some(Text::new(&text)));
        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            exercise(&fixture, &Fixture::path(&name), &text, &mut rng)
        }));
        HAS_PANICKED.take().then(|| eprintln!("seed {seed}, in {name}")).is_some()
    };
    assert_eq!(seeds(0..300).filter(fails).take(40).collect::<Vec<u64>>(), [0_u64; 0]);
}
