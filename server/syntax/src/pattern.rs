//! Regular expressions as constants.

pub use regex::Regex;

/// A regular expression that ignores letter case and is compiled on first use.
#[macro_export]
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<$crate::pattern::Regex> =
            std::sync::LazyLock::new(|| $crate::pattern::compile(&[$($source),+].concat()));
        &*PATTERN
    }};
}

/// The Unicode forms of these classes take milliseconds to compile, and the patterns look for English and for code.
pub fn compile(source: &str) -> Regex {
    let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9a-z_]").replace(r"\d", "[0-9]");
    Regex::new(&format!("(?i){ascii}")).expect("the patterns are constants")
}
