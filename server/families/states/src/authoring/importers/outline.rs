//! The names that a source file imports, declares and assigns.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_syntax::source_code::{Language, parse, span};
use kleene_syntax::words::runs;
use kleene_syntax::{Span, limits, pattern};
use rustc_hash::FxHashSet;
use tree_sitter::Node;

/// An assignment of more than this is a function or a table, which is no answer of the names in it.
const LONGEST_VALUE: usize = 400;

/// One name that an import brings in.
pub(super) struct Import {
    /// In Python and Rust it may go on past the module.
    pub(super) path: Vec<String>,
    /// In JavaScript, the export.
    pub(super) item: Option<String>,
    /// `None` if it brings in every name.
    pub(super) local: Option<String>,
}

pub(super) struct Assignment {
    pub(super) targets: Vec<String>,
    pub(super) value: Vec<Mention>,
    pub(super) span: Span,
    /// From there to the end of its function.
    pub(super) scope: Span,
}

/// A name in an expression.
pub(super) struct Mention {
    pub(super) name: String,
    /// What follows its `.` or `::`.
    pub(super) next: Option<String>,
    /// Whether it follows a `.` itself.
    pub(super) is_member: bool,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) imports: Vec<Import>,
    /// Outside every function and type.
    pub(super) declared: FxHashSet<String>,
    /// The fields and methods of its types.
    pub(super) members: FxHashSet<String>,
    pub(super) assignments: Vec<Assignment>,
}

/// The names of an expression, outside its strings.
pub(super) fn mentions(code: &str) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let mut end = 0;
    for token in pattern!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[\p{L}_$][\p{L}\w$]*"#).find_iter(code) {
        let (gap, name) = (code[std::mem::replace(&mut end, token.end())..token.start()].trim(), token.as_str());
        if name.starts_with(['"', '\'']) {
            continue;
        }
        if let Some(last) = found.last_mut().filter(|_| [".", "?.", "::"].contains(&gap)) {
            last.next = Some(name.to_owned());
        }
        found.push(Mention {
            name: name.to_owned(),
            next: None,
            is_member: gap.ends_with('.') && !gap.ends_with(".."),
        });
    }
    found
}

/// Where a node lies.
#[derive(Clone, Copy)]
struct Context {
    function: Option<Span>,
    is_in_type: bool,
}

struct Reader<'a> {
    source: &'a str,
    language: Language,
    outline: Outline,
}

impl Outline {
    pub(super) fn read(snapshot: &Snapshot, path: &Path) -> Option<Outline> {
        let (text, language) = (snapshot.text(path)?, Language::of(path)?);
        let mut reader = Reader { source: &text, language, outline: Outline::default() };
        for tree in parse(&text, language) {
            reader.read_tree(tree.ok()?.root_node());
        }
        Some(reader.outline)
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

impl Reader<'_> {
    fn read_tree(&mut self, root: Node<'_>) {
        let mut pending = vec![(root, Context { function: None, is_in_type: false })];
        while let Some((node, context)) = pending.pop() {
            if self.read_import(node) {
                continue;
            }
            self.read_names(node, context);
            let kind = node.kind();
            let is_function = ["function", "method", "func_", "closure", "lambda"].iter().any(|it| kind.contains(it));
            let is_type = ["class", "struct", "impl", "interface", "enum", "trait", "object"]
                .iter()
                .any(|it| kind.starts_with(it));
            let inner = Context {
                function: is_function.then(|| span(node)).or(context.function),
                is_in_type: is_type || context.is_in_type,
            };
            pending.extend(children(node).into_iter().rev().map(|child| (child, inner)));
        }
    }

    fn text(&self, node: Node<'_>) -> String {
        self.source[span(node)].trim_matches(['"', '\'', '`']).to_owned()
    }

    fn field(&self, node: Node<'_>, name: &str) -> Option<String> {
        node.child_by_field_name(name).map(|child| self.text(child))
    }

    fn read_names(&mut self, node: Node<'_>, context: Context) {
        let field = |names: &[&str]| names.iter().find_map(|name| node.child_by_field_name(name));
        let kind = node.kind();
        let assigns = ["declarator", "assignment", "_declaration", "_spec", "named_expression", "let_condition"];
        let assigns = assigns.iter().any(|it| kind.contains(it));
        let declares =
            assigns || ["_definition", "_item", "_signature", "_variant"].iter().any(|it| kind.ends_with(it));
        let Some(target) = field(&["name", "left", "pattern"]).filter(|_| declares) else { return };
        let names = mentions(&self.source[span(target)]);
        if context.function.is_none() {
            let is_member = context.is_in_type || kind == "method_declaration";
            let set = if is_member { &mut self.outline.members } else { &mut self.outline.declared };
            set.extend(names.last().map(|last| last.name.clone()));
        }
        let value = field(&["value", "right"]).filter(|it| assigns && span(*it).len() <= LONGEST_VALUE);
        let Some(value) = value.filter(|value| !value.kind().contains("function")) else { return };
        // `a.b = c` makes no variable, `Some` binds nothing, and Go's `err` is the answer of every call.
        let binds = |it: &Mention| {
            !it.is_member
                && it.next.is_none()
                && it.name != "err"
                && it.name != "_"
                && !(self.language == Language::Rust && it.name.starts_with(char::is_uppercase))
        };
        self.outline.assignments.push(Assignment {
            targets: names.into_iter().filter(binds).map(|it| it.name).collect(),
            value: mentions(&self.source[span(value)]),
            span: span(node),
            scope: Span::new(node.end_byte(), context.function.map_or(self.source.len(), Span::end)),
        });
    }

    /// Whether the node is an import, and so needs no further reading.
    fn read_import(&mut self, node: Node<'_>) -> bool {
        match (self.language, node.kind()) {
            (Language::Python, "import_statement" | "import_from_statement") => self.python_import(node),
            (Language::Go, "import_spec") => self.go_import(node),
            (Language::Rust, "use_declaration") => children(node).into_iter().for_each(|it| self.rust_use(it, &[], 0)),
            // `tier::of(x)` needs no `use`, and `crate::tier::of(x)` not even a `mod`.
            (Language::Rust, "scoped_identifier") => self.rust_use(node, &[], 0),
            (_, "import_statement" | "variable_declarator") => return self.script_import(node).is_some(),
            _ => return false,
        }
        true
    }

    fn add(&mut self, path: Vec<String>, item: Option<String>, local: Option<String>) {
        self.outline.imports.extend((!path.is_empty()).then_some(Import { path, item, local }));
    }

    /// `import … from "a"`, or a declaration whose value is `require("a")` or `await import("a")`.
    fn script_import(&mut self, node: Node<'_>) -> Option<()> {
        let whole = self
            .source
            .get(span(node).range())
            .filter(|it| node.kind() == "import_statement" || it.len() <= 4 * LONGEST_VALUE)?;
        let found = pattern!(r#"(?s)^(?:import\s[^"']*?\bfrom\s*|[^=]*=\s*(?:await\s+)?(?:require|import)\s*\(\s*)["']([^"']+)["']\)?(?:\.(\w+))?"#)
            .captures(whole)?;
        let (path, taken) = (found[1].split('/').map(str::to_owned).collect::<Vec<_>>(), found.get(2));
        let mut pending = vec![node.child_by_field_name("name").or(node.named_child(0))?];
        while let Some(part) = pending.pop() {
            let (item, local) = match part.kind() {
                "identifier" => (taken.map(|it| it.as_str().to_owned()), Some(self.text(part))),
                "shorthand_property_identifier_pattern" => (Some(self.text(part)), Some(self.text(part))),
                "import_specifier" => {
                    (self.field(part, "name"), self.field(part, "alias").or(self.field(part, "name")))
                }
                "pair_pattern" => (self.field(part, "key"), self.field(part, "value")),
                _ => {
                    pending.extend(children(part));
                    continue;
                }
            };
            self.add(path.clone(), item, local);
        }
        Some(())
    }

    fn python_import(&mut self, node: Node<'_>) {
        let parts = |dotted: String| {
            let dots = dotted.chars().take_while(|&c| c == '.').map(String::from);
            dots.chain(runs(&dotted, |c| c != '.').map(str::to_owned)).collect::<Vec<_>>()
        };
        let module = self.field(node, "module_name").map(parts).unwrap_or_default();
        if children(node).iter().any(|child| child.kind() == "wildcard_import") {
            self.add(module.clone(), None, None);
        }
        for name in node.children_by_field_name("name", &mut node.walk()) {
            let path = [module.clone(), parts(self.field(name, "name").unwrap_or_else(|| self.text(name)))].concat();
            let local = self.field(name, "alias").or(path.last().cloned());
            self.add(path, None, local);
        }
    }

    fn go_import(&mut self, node: Node<'_>) {
        let path: Vec<String> = self.field(node, "path").unwrap_or_default().split('/').map(str::to_owned).collect();
        let local = self.field(node, "name").or(path.last().cloned());
        self.add(path, None, local.filter(|name| name != "."));
    }

    fn rust_use(&mut self, node: Node<'_>, prefix: &[String], depth: usize) {
        let with = |written: Option<String>| {
            let parts = written.iter().flat_map(|it| runs(it, |c| c.is_alphanumeric() || c == '_')).map(str::to_owned);
            let own: Vec<String> = parts.filter(|part| prefix.is_empty() || part != "self").collect();
            [prefix, &own].concat()
        };
        match node.kind() {
            _ if depth > limits::NESTING => {}
            "visibility_modifier" => {}
            "use_list" => children(node).into_iter().for_each(|child| self.rust_use(child, prefix, depth + 1)),
            "scoped_use_list" => {
                let prefix = with(self.field(node, "path"));
                node.child_by_field_name("list").into_iter().for_each(|list| self.rust_use(list, &prefix, depth + 1));
            }
            "use_as_clause" => self.add(with(self.field(node, "path")), None, self.field(node, "alias")),
            "use_wildcard" => self.add(with(Some(self.text(node))), None, None),
            _ => {
                let path = with(Some(self.text(node)));
                let local = path.last().cloned();
                self.add(path, None, local);
            }
        }
    }
}
