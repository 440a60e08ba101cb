//! One pass over a file's tree. It does not recurse, since an `else if` chain is as deep as it is long.

use std::sync::Arc;

use kleene_syntax::source_code::{Language, Refusal, span};
use kleene_syntax::{Span, limits, source_code};
use tree_sitter::{Node, Tree};

use super::grammar;
use super::grammar::BranchSyntax;

/// What makes the arguments of a Rust macro the elements of an array.
const MACRO_FRAME: (&str, &str) = ("const _: _ = [", "];");

#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// The names of the types and functions around a place, joined by dots.
    pub(crate) name: Arc<str>,
    /// The same with their labels.
    pub(crate) identity: Arc<str>,
}

impl Scope {
    fn inner(&self, name: Option<String>, label: Option<String>) -> Scope {
        let joined = |outer: &Arc<str>, parts: &[&Option<String>]| {
            let parts = parts.iter().filter_map(|part| part.as_deref());
            [&**outer].into_iter().chain(parts).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".").into()
        };
        Scope { name: joined(&self.name, &[&name]), identity: joined(&self.identity, &[&name, &label]) }
    }
}

#[derive(Default)]
pub(crate) struct CodeOutline {
    /// Each with its enclosing function.
    pub(crate) branches: Vec<(BranchSyntax, Scope)>,
    pub(crate) comments: Vec<Span>,
    pub(crate) error: Option<usize>,
    /// The arguments of Rust macros, which the grammar leaves as tokens.
    macros: Vec<(Span, Scope)>,
}

pub(crate) fn find(source: &str, language: Language) -> Result<CodeOutline, Refusal> {
    let mut found = walk(source, language, Scope::default())?;
    while let Some((arguments, function)) = found.macros.pop() {
        let (before, after) = MACRO_FRAME;
        let inner = walk(&[before, &source[arguments], after].concat(), language, function)?;
        if inner.error.is_some() {
            continue;
        }
        let moved = |span: Span| Span::at(span.start() + arguments.start() - before.len(), span.len());
        found.macros.extend(inner.macros.into_iter().map(|(span, function)| (moved(span), function)));
        found.branches.extend(inner.branches.into_iter().map(|(syntax, function)| {
            let (start, subject) = (moved(Span::empty(syntax.start)).start(), syntax.subject.map(moved));
            (
                BranchSyntax { start, subject, condition: moved(syntax.condition), body: moved(syntax.body), ..syntax },
                function,
            )
        }));
    }
    found.branches.sort_by_key(|(syntax, _)| syntax.condition.start());
    Ok(found)
}

fn nested(depth: usize, byte: u8) -> usize {
    match byte {
        b'(' | b'[' | b'{' => depth + 1,
        b')' | b']' | b'}' => depth.saturating_sub(1),
        _ => depth,
    }
}

fn walk(source: &str, language: Language, outermost: Scope) -> Result<CodeOutline, Refusal> {
    let mut found = CodeOutline::default();
    for tree in source_code::parse(source, language) {
        walk_tree(&tree?, source, language, &outermost, &mut found)?;
    }
    Ok(found)
}

fn walk_tree(
    tree: &Tree,
    source: &str,
    language: Language,
    outermost: &Scope,
    found: &mut CodeOutline,
) -> Result<(), Refusal> {
    let mut cursor = tree.walk();
    let mut above: Vec<Node<'_>> = Vec::new();
    let mut scopes: Vec<(usize, Scope)> = Vec::new();
    let mut brackets = 0;
    loop {
        let node = cursor.node();
        while scopes.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        let function = scopes.last().map_or(outermost, |(_, scope)| scope).clone();
        if node.is_error() || node.is_missing() {
            found.error = found.error.or((!grammar::is_harmless(node, &above, source)).then(|| node.start_byte()));
        } else if !node.is_named() {
            brackets = node.kind().bytes().fold(brackets, nested);
        } else if grammar::is_comment(node, language) {
            found.comments.push(span(node));
        } else if let Some(syntax) = grammar::branch(node, &above, source, language) {
            found.branches.push((syntax, function));
        } else if let (name, label) = (grammar::name(node, &above, source), grammar::label(node, &above, source))
            && (name.is_some() || label.is_some())
        {
            scopes.push((node.end_byte(), function.inner(name, label)));
        } else if node.kind() == "token_tree" && above.last().is_some_and(|it| it.kind() == "macro_invocation") {
            let arguments = (node.start_byte() + 1..node.end_byte() - 1).into();
            let may_branch =
                !node.has_error() && ["if ", "match "].iter().any(|word| source[span(node)].contains(word));
            found.macros.extend(may_branch.then_some((arguments, function)));
        }
        if brackets.max(scopes.len()) > limits::NESTING {
            return Err(Refusal::TooDeep);
        }
        if cursor.goto_first_child() {
            above.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(());
            }
            above.pop();
        }
    }
}
