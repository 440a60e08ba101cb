//! Source code as tree-sitter reads it.

mod pieces;

use std::path::Path;

pub use pieces::{Refusal, parse};
use tree_sitter::Node;

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Go,
    Rust,
}

impl Language {
    pub const NAMES: &str = "JavaScript, TypeScript, TSX, Python, Go and Rust";

    pub fn of(path: &Path) -> Option<Language> {
        Some(match path.extension()?.to_str()? {
            "js" | "jsx" | "mjs" | "cjs" => Language::JavaScript,
            "ts" | "mts" | "cts" => Language::TypeScript,
            "tsx" => Language::Tsx,
            "py" | "pyi" | "pyw" => Language::Python,
            "go" => Language::Go,
            "rs" => Language::Rust,
            _ => return None,
        })
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Language::JavaScript => tree_sitter_javascript::LANGUAGE,
            Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Language::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::Go => tree_sitter_go::LANGUAGE,
            Language::Rust => tree_sitter_rust::LANGUAGE,
        }
        .into()
    }
}

/// The name of a programming language that there is no grammar for.
pub fn other_language(path: &Path) -> Option<&'static str> {
    Some(match path.extension()?.to_str()? {
        "java" => "Java",
        "kt" | "kts" => "Kotlin",
        "scala" => "Scala",
        "c" | "h" => "C",
        "cc" | "cpp" | "cxx" | "hpp" => "C++",
        "cs" => "C#",
        "m" | "mm" => "Objective-C",
        "swift" => "Swift",
        "dart" => "Dart",
        "rb" => "Ruby",
        "php" => "PHP",
        "pl" => "Perl",
        "lua" => "Lua",
        "ex" | "exs" => "Elixir",
        "erl" => "Erlang",
        "hs" => "Haskell",
        "clj" => "Clojure",
        "zig" => "Zig",
        "sh" | "bash" => "shell",
        "vue" => "Vue",
        "svelte" => "Svelte",
        _ => return None,
    })
}

pub fn span(node: Node<'_>) -> Span {
    node.byte_range().into()
}
