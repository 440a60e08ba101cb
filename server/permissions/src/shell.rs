//! The programs that a line of shell starts. Both hosts judge each by itself.

use kleene_syntax::Span;
use tree_sitter::{Node, Parser, Tree};

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// As it is written, without its redirections.
    pub text: String,
    /// Such as `A=1`.
    pub assignments: Vec<String>,
    /// Its name and its arguments, as they are written.
    pub words: Vec<String>,
    /// Where each of those is in the line.
    pub spans: Vec<Span>,
    /// Whether it is inside `$(…)`.
    pub is_nested: bool,
    /// Its text with its redirections, if it has any.
    pub(crate) redirected: Option<String>,
    /// The files that its output goes to.
    pub outputs: Vec<String>,
    pub(crate) inputs: Vec<String>,
}

/// In the order in which they are written. `None` if it is not valid shell.
pub fn programs(line: &str) -> Option<Vec<Program>> {
    let tree = parse(line)?;
    let (mut found, mut pending) = (Vec::new(), vec![(tree.root_node(), false)]);
    while let Some((node, is_nested)) = pending.pop() {
        if node.kind() == "command" {
            found.push(Program { is_nested, ..program(node, line) });
        }
        let is_nested = is_nested || node.kind().ends_with("_substitution");
        pending.extend(children(node).into_iter().rev().map(|child| (child, is_nested)));
    }
    Some(found)
}

/// The text between a line's pipes, whatever other operators it holds.
pub(crate) fn stages(line: &str) -> Vec<&str> {
    let Some(tree) = line.contains('|').then(|| parse(line)).flatten() else { return vec![line] };
    let (mut found, mut start, mut pending) = (Vec::new(), 0, vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        if node.kind() == "|" && node.parent().is_some_and(|parent| parent.kind() == "pipeline") {
            found.push(&line[start..node.start_byte()]);
            start = node.end_byte();
        }
        pending.extend(node.children(&mut node.walk()).collect::<Vec<_>>().into_iter().rev());
    }
    found.push(&line[start..]);
    found
}

fn parse(line: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    parser.parse(line, None).filter(|tree| !tree.root_node().has_error())
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

fn program(command: Node<'_>, line: &str) -> Program {
    let text = |node: Node<'_>| line[node.byte_range()].to_owned();
    let (assignments, words): (Vec<_>, Vec<_>) =
        children(command).into_iter().partition(|it| it.kind() == "variable_assignment");
    let statement = command.parent().filter(|parent| parent.kind() == "redirected_statement");
    let files = |arrow: char| {
        let has_arrow = |node: &Node<'_>| {
            node.kind() == "file_redirect" && text(*node).contains(arrow) && !text(*node).contains(">&")
        };
        let files = statement
            .into_iter()
            .flat_map(children)
            .filter(has_arrow)
            .filter_map(|it| it.child_by_field_name("destination"));
        files.map(text).filter(|file| file != "/dev/null").collect()
    };
    Program {
        text: text(command),
        assignments: assignments.into_iter().map(text).collect(),
        spans: words.iter().map(|word| word.byte_range().into()).collect(),
        words: words.into_iter().map(text).collect(),
        is_nested: false,
        redirected: statement.map(text),
        outputs: files('>'),
        inputs: files('<'),
    }
}
