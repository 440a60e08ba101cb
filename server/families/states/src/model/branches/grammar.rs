//! Which nodes of each grammar are branches, and which have a name.

use kleene_syntax::Span;
use kleene_syntax::source_code::{Language, span};
use tree_sitter::Node;

use super::BranchKind;

pub(crate) struct BranchSyntax {
    pub(crate) kind: BranchKind,
    /// The offset that gives its line.
    pub(crate) start: usize,
    pub(crate) condition: Span,
    pub(crate) subject: Option<Span>,
    /// What Go runs before it, as in `if _, ok := m[k]; ok`.
    pub(crate) preamble: Option<Span>,
    /// What runs when the condition holds.
    pub(crate) body: Span,
}

/// `above` holds the node's ancestors, the nearest last.
pub(crate) fn branch(node: Node<'_>, above: &[Node<'_>], source: &str, language: Language) -> Option<BranchSyntax> {
    let field = |name: &str| node.child_by_field_name(name);
    let statement = |kind: BranchKind| {
        let (condition, body) = (sound(field("condition")?)?, span(field("consequence")?));
        Some(BranchSyntax {
            kind,
            start: node.start_byte(),
            condition,
            subject: None,
            preamble: field("initializer").map(span),
            body,
        })
    };
    let expression = |kind: BranchKind, condition: Node<'_>, body: Node<'_>| {
        let condition = sound(condition)?;
        Some(BranchSyntax {
            kind,
            start: condition.start(),
            condition,
            subject: None,
            preamble: None,
            body: span(body),
        })
    };
    match node.kind() {
        "if_statement" | "if_expression" => {
            // Go has no node for `else`.
            let follows_else = above.last().is_some_and(|parent| match language {
                Language::Go => parent.child_by_field_name("alternative") == Some(node),
                _ => parent.kind() == "else_clause",
            });
            statement(if follows_else { BranchKind::ElseIf } else { BranchKind::If })
        }
        "elif_clause" => statement(BranchKind::ElseIf),
        "ternary_expression" => expression(BranchKind::Conditional, field("condition")?, field("consequence")?),
        "conditional_expression" => {
            let mut parts = parts(node).into_iter();
            let body = parts.next()?;
            expression(BranchKind::Conditional, parts.next()?, body)
        }
        "binary_expression" if matches!(language, Language::JavaScript | Language::Tsx) => {
            let element = Some(bare(field("right")?)).filter(|right| right.kind().starts_with("jsx_"))?;
            expression(
                BranchKind::Element,
                field("left").filter(|_| field("operator").is_some_and(|it| it.kind() == "&&"))?,
                element,
            )
        }
        _ => arm(node, above, source, language),
    }
}

/// A `case` or an arm of a `match`, other than the default.
fn arm(node: Node<'_>, above: &[Node<'_>], source: &str, language: Language) -> Option<BranchSyntax> {
    let field = |name: &str| sound(node.child_by_field_name(name)?);
    let is_selective = |head: &Span| !takes_everything(&source[*head], language);
    let condition = match node.kind() {
        "switch_case" | "expression_case" => field("value"),
        "communication_case" => field("communication"),
        "type_case" => all_of(node, "type"),
        "case_clause" => {
            let head = parts(node).into_iter().filter(|part| part.kind() != "block");
            head.map(span).reduce(Span::cover).filter(is_selective)
        }
        "match_arm" => field("pattern").filter(is_selective),
        _ => None,
    }?;
    // In Rust, attributes are a part of the arm.
    let start = if node.kind() == "match_arm" { condition.start() } else { node.start_byte() };
    let is_switch = |kind: &str| kind.contains("switch_st") || kind.starts_with("match_") && kind != "match_block";
    let subject = above.iter().rev().take(2).find(|it| is_switch(it.kind())).and_then(|it| subject_of(*it));
    let body = Span::new(condition.end(), node.end_byte());
    Some(BranchSyntax { kind: BranchKind::Arm, start, condition, subject, preamble: None, body })
}

fn subject_of(switch: Node<'_>) -> Option<Span> {
    switch.child_by_field_name("value").map(|value| span(bare(value))).or_else(|| all_of(switch, "subject"))
}

/// `_`, or a name that only binds. In Rust, a capital marks a constant or a variant.
fn takes_everything(pattern: &str, language: Language) -> bool {
    pattern.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !pattern.starts_with(|c: char| c.is_ascii_digit() || (language == Language::Rust && c.is_uppercase()))
        && !["None", "True", "False", "true", "false"].contains(&pattern)
}

fn all_of(node: Node<'_>, field: &str) -> Option<Span> {
    node.children_by_field_name(field, &mut node.walk()).map(span).reduce(Span::cover)
}

fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// Without the parentheses around it.
fn bare(mut node: Node<'_>) -> Node<'_> {
    while node.kind() == "parenthesized_expression"
        && let [inner] = parts(node)[..]
    {
        node = inner;
    }
    node
}

fn sound(condition: Node<'_>) -> Option<Span> {
    (!condition.has_error()).then(|| span(bare(condition)))
}

/// The name of a function, or of a type that holds functions.
pub(crate) fn name(node: Node<'_>, above: &[Node<'_>], source: &str) -> Option<String> {
    let text = |node: Node<'_>| source[span(node)].trim_matches(['"', '\'']).to_owned();
    let type_name = |node: Node<'_>| {
        source[span(node)].split(['<', '[']).next().map(|name| name.trim_start_matches(['*', '&']).to_owned())
    };
    let own = || node.child_by_field_name("name").map(text);
    match node.kind() {
        "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "class_declaration"
        | "abstract_class_declaration"
        | "function_definition"
        | "class_definition"
        | "function_item"
        | "trait_item" => own(),
        "impl_item" => type_name(node.child_by_field_name("type")?),
        "method_declaration" => {
            let receiver = node.child_by_field_name("receiver")?.named_child(0)?.child_by_field_name("type")?;
            Some(format!("{}.{}", type_name(receiver)?, own()?))
        }
        "arrow_function"
        | "function_expression"
        | "generator_function"
        | "class"
        | "lambda"
        | "func_literal"
        | "closure_expression"
            if node.is_named() =>
        {
            own().or_else(|| {
                let holder = above.iter().rev().take(2).find(|parent| parent.kind() != "expression_list")?;
                let target = match holder.kind() {
                    "variable_declarator" | "public_field_definition" | "var_spec" => "name",
                    "field_definition" => "property",
                    "pair" => "key",
                    "assignment_expression" | "assignment" | "short_var_declaration" | "assignment_statement" => "left",
                    "let_declaration" => "pattern",
                    _ => return None,
                };
                holder.child_by_field_name(target).map(text)
            })
        }
        _ => None,
    }
}

/// What tells a scope from others of its name: the route of a callback, or the trait of an `impl`.
pub(crate) fn label(node: Node<'_>, above: &[Node<'_>], source: &str) -> Option<String> {
    let label = match (node.kind(), above) {
        ("impl_item", _) => span(node.child_by_field_name("trait")?),
        ("arrow_function" | "function_expression" | "func_literal" | "closure_expression", [.., call, arguments]) => {
            let first = arguments.named_child(0).filter(|first| first.kind().contains("string"))?;
            let callee = span(call.child_by_field_name("function")?);
            Span::new(callee.end() - source[callee].rsplit('.').next()?.len(), first.end_byte())
        }
        _ => return None,
    };
    Some(source[label].chars().filter(|c| !c.is_whitespace() && !"\"'`".contains(*c)).take(80).collect())
}

pub(crate) fn is_comment(node: Node<'_>, language: Language) -> bool {
    let is_docstring = language == Language::Python
        && node.kind() == "expression_statement"
        && node.named_child(0).is_some_and(|first| first.kind() == "string");
    is_docstring || (node.kind().ends_with("comment") && node.is_extra())
}

/// The grammars stumble over some valid text, such as `&` in JSX, in places where no branch can hide.
pub(crate) fn is_harmless(error: Node<'_>, above: &[Node<'_>], source: &str) -> bool {
    let is_text = |kind: &str| kind.starts_with("jsx_") && kind != "jsx_expression" || kind == "string";
    above.last().is_some_and(|parent| {
        error.is_error()
            && (parent.kind() == "token_tree" || (is_text(parent.kind()) && !source[span(error)].contains(['{', '<'])))
    })
}
