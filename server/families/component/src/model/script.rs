//! What the checks ask of a tool's TypeScript.

use kleene_syntax::source_code::{Language, Refusal, span};
use kleene_syntax::{Span, pattern, source_code};
use tree_sitter::Node;

#[derive(Default)]
pub(crate) struct Script {
    pub(crate) syntax_error: Option<Span>,
    pub(crate) imports: Vec<Import>,
    /// Each exported call of `tool`.
    pub(crate) tools: Vec<Tool>,
    pub(crate) calls: Vec<Call>,
    pub(crate) comments: Vec<Span>,
}

pub(crate) struct Import {
    pub(crate) module: Span,
    pub(crate) has_tool: bool,
}

pub(crate) struct Call {
    pub(crate) callee: Span,
    pub(crate) statement: Option<Span>,
    pub(crate) is_in_try: bool,
}

pub(crate) struct Tool {
    /// The name that it is exported under. The default export has none.
    pub(crate) export: Option<Span>,
    pub(crate) span: Span,
    /// The source of its value.
    pub(crate) description: Option<Span>,
    /// The arguments that have neither a schema nor a description. `None` without `args`.
    pub(crate) bare_arguments: Option<Vec<Span>>,
    pub(crate) execute: Option<Execute>,
}

pub(crate) struct Execute {
    pub(crate) span: Span,
    pub(crate) is_async: bool,
    /// Whether some `return` of its own gives JSON, or what another function made.
    pub(crate) may_return_json: bool,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

impl Script {
    pub(crate) fn parse(source: &str) -> Result<Script, Refusal> {
        let mut script = Script::default();
        for tree in source_code::parse(source, Language::TypeScript) {
            script.read(tree?.root_node(), source);
        }
        Ok(script)
    }

    fn read(&mut self, root: Node<'_>, source: &str) {
        let mut pending = vec![(root, root, false, false)];
        while let Some((node, parent, is_in_try, is_exported)) = pending.pop() {
            match node.kind() {
                _ if node.is_error() || node.is_missing() => {
                    _ = self.syntax_error.get_or_insert(Span::empty(node.start_byte()))
                }
                "comment" => self.comments.push(span(node)),
                "import_statement" => self.imports.extend(node.child_by_field_name("source").map(|module| Import {
                    module: span(module),
                    has_tool: pattern!(r"\btool\b").is_match(&source[node.start_byte()..module.start_byte()]),
                })),
                "call_expression" => {
                    let callee = span(node.child_by_field_name("function").unwrap_or(node));
                    let statement = (parent.kind() == "expression_statement").then(|| span(parent));
                    self.calls.push(Call { callee, statement, is_in_try });
                    if is_exported && &source[callee] == "tool" {
                        let export = parent.child_by_field_name("name").map(span);
                        self.tools.push(Tool::read(node, callee, export, source));
                    }
                }
                _ => {}
            }
            let guarded = node.child_by_field_name("body").filter(|_| node.kind() == "try_statement");
            let exports = node.kind() == "export_statement"
                || (is_exported && matches!(node.kind(), "lexical_declaration" | "variable_declarator"));
            pending.extend(
                children(node)
                    .into_iter()
                    .rev()
                    .map(|child| (child, node, is_in_try || Some(child) == guarded, exports)),
            );
        }
    }
}

impl Tool {
    fn read(call: Node<'_>, callee: Span, export: Option<Span>, source: &str) -> Tool {
        let object = call.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
        let members = object.map(children).unwrap_or_default();
        let member = |name: &str| {
            let is_named = |member: &&Node<'_>| {
                source
                    [span(member.child_by_field_name("key").or(member.child_by_field_name("name")).unwrap_or(**member))]
                .trim_matches(['"', '\''])
                    == name
            };
            members.iter().find(is_named).map(|member| member.child_by_field_name("value").unwrap_or(*member))
        };
        let is_bare = |argument: &Node<'_>| {
            let value = argument.child_by_field_name("value");
            value.is_some_and(|value| {
                !matches!(value.kind(), "call_expression" | "identifier" | "member_expression")
                    && !pattern!(r"\b(type|description)\b").is_match(&source[span(value)])
            })
        };
        Tool {
            export,
            span: callee,
            description: member("description").map(span),
            bare_arguments: member("args").map(|args| children(args).into_iter().filter(is_bare).map(span).collect()),
            execute: member("execute").map(|function| {
                let body = function.child_by_field_name("body");
                Execute {
                    span: Span::at(function.start_byte(), source[span(function)].find(['(', '\n']).unwrap_or(0)),
                    is_async: body.is_none() || source[span(function)].starts_with("async"),
                    may_return_json: body.is_none_or(may_return_json),
                }
            }),
        }
    }
}

fn may_return_json(body: Node<'_>) -> bool {
    let is_plain = |value: Node<'_>| {
        matches!(value.kind(), "string" | "template_string" | "object" | "array" | "number" | "true" | "false" | "null")
    };
    if body.kind() != "statement_block" {
        return !is_plain(body);
    }
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        if node.kind() == "return_statement" && node.named_child(0).is_some_and(|value| !is_plain(value)) {
            return true;
        }
        pending.extend(children(node).into_iter().filter(|child| !child.kind().contains("function")));
    }
    false
}
