//! Parsing source code a piece at a time, since a tree takes up to 300 times the memory of its text.

use std::borrow::Cow;
use std::fmt;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Range, Tree};

use super::Language;
use crate::limits;

/// A file up to this size is one piece.
const PIECE_BYTES: usize = 512 << 10;
/// How often tree-sitter reports its progress.
const STEPS_PER_REPORT: usize = 100;

/// Why a text is not parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    TooDeep,
    TooManySteps,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::TooDeep => write!(f, "it passes the limit of nesting {} deep", limits::NESTING),
            Refusal::TooManySteps => write!(
                f,
                "one statement in it, or what follows a syntax error, passes the limit of {} million steps of parsing",
                limits::PARSER_STEPS / 1_000_000
            ),
        }
    }
}

/// Trees that together hold the whole text, in order. Each has whole outermost statements, with offsets into `source`.
pub fn parse(source: &str, language: Language) -> impl Iterator<Item = Result<Tree, Refusal>> {
    in_pieces_of(PIECE_BYTES, source, language)
}

fn in_pieces_of(size: usize, source: &str, language: Language) -> impl Iterator<Item = Result<Tree, Refusal>> {
    // Brackets in comments do not nest, but no honest file leaves this many open.
    const SURELY_TOO_DEEP: usize = 20_000;
    let is_too_deep = limits::brackets_past(source, SURELY_TOO_DEEP).is_some();
    // The grammars do not take a lone CR for a line end.
    let source = if source.contains('\n') { source.into() } else { source.replace('\r', "\n").into() };
    let cutter = Cutter { source, language, size };
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start.take()?;
        let piece = if is_too_deep { Err(Refusal::TooDeep) } else { cutter.piece_at(start) };
        Some(piece.map(|(tree, rest)| {
            next_start = rest;
            tree
        }))
    })
}

struct Cutter<'a> {
    source: Cow<'a, str>,
    language: Language,
    size: usize,
}

impl Cutter<'_> {
    /// Also gives where the next piece starts. It looks twice as far each time that it finds no place to cut.
    fn piece_at(&self, start: usize) -> Result<(Tree, Option<usize>), Refusal> {
        let mut size = self.size;
        loop {
            let end = self.source.ceil_char_boundary(start + size);
            let window = self.parse(start, end, None)?;
            if end == self.source.len() {
                return Ok((window, None));
            }
            if let Some(cut) = place_to_cut(window.root_node()).filter(|&cut| cut > start) {
                let piece = self.parse(start, cut, Some(&window))?;
                if !piece.root_node().has_error() {
                    return Ok((piece, Some(cut)));
                }
            }
            size *= 2;
        }
    }

    /// The nodes of `earlier`, a tree with the same start, are used again.
    fn parse(&self, start: usize, end: usize, earlier: Option<&Tree>) -> Result<Tree, Refusal> {
        let mut parser = Parser::new();
        parser.set_language(&self.language.grammar()).expect("the grammars are built with the parser");
        // Only offsets are read from a tree, so its rows need not be true.
        let (start_point, end_point) = (Point::default(), Point::new(end, 0));
        parser
            .set_included_ranges(&[Range { start_byte: start, end_byte: end, start_point, end_point }])
            .expect("one range is in order");
        let mut steps = 0;
        let mut is_spent = |_: &ParseState| {
            steps += STEPS_PER_REPORT;
            steps > limits::PARSER_STEPS
        };
        let options = ParseOptions::new().progress_callback(&mut is_spent);
        let mut text_from = |offset: usize, _| self.source.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut text_from, earlier, Some(options)).ok_or(Refusal::TooManySteps)
    }
}

/// The start of a late statement in a text that was cut off. The last two are not trusted: an `else` may be missing.
fn place_to_cut(root: Node<'_>) -> Option<usize> {
    /// No statement goes on after this many comments.
    const MOST_COMMENTS: usize = 1000;
    let mut cursor = root.walk();
    let sound: Vec<Node<'_>> = root.children(&mut cursor).take_while(|it| it.is_named() && !it.has_error()).collect();
    let statement = sound.iter().rev().filter(|node| !node.is_extra()).nth(1);
    statement.into_iter().chain(sound.iter().rev().nth(MOST_COMMENTS)).map(Node::start_byte).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of pieces, and each outermost node with its place and its shape.
    fn statements(size: usize, source: &str, language: Language) -> (usize, Vec<(std::ops::Range<usize>, String)>) {
        let trees: Vec<Tree> = in_pieces_of(size, source, language).map(Result::unwrap).collect();
        let of_tree = |tree: &Tree| {
            tree.root_node().children(&mut tree.walk()).map(|it| (it.byte_range(), it.to_sexp())).collect::<Vec<_>>()
        };
        (trees.len(), trees.iter().flat_map(of_tree).collect())
    }

    #[test]
    fn the_pieces_are_the_whole_wherever_the_text_is_cut_off() {
        let python = "@a\n@b\n@c\ndef f(x):\n    \"\"\"é\nif a: b\n\"\"\"\nif x:\n    y()\n# c\nelif z:\n    w()\nelse:\n    pass\na = 1; b = 2\n";
        let script =
            "if (a) b(); /* c; d; e; */ else f()\nconst g = `h;\ni; j;`\n  .k()\nclass L { m() { n; o; p } }\n";
        let rust = "#[a]\npub async fn b() { c(); d(); e(); }\n/// f\nstruct G;\nimpl G { fn h() {} fn i() {} }\n";
        let go = "func a() {\n\tif b {\n\t\tc()\n\t} else {\n\t\td()\n\t}\n}\n// e\nvar f = 1\n";
        for (language, part) in
            [(Language::Python, python), (Language::TypeScript, script), (Language::Rust, rust), (Language::Go, go)]
        {
            let source = part.repeat(12);
            let (_, whole) = statements(source.len(), &source, language);
            for size in 1..2 * part.len() {
                let (pieces, found) = statements(size, &source, language);
                assert_eq!(found, whole, "{language:?} in pieces of {size}");
                assert!(pieces > 1, "{language:?} in pieces of {size}");
            }
        }
    }
}
