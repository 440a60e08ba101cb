use kleene_lint::{Sink, check};
use kleene_syntax::yaml::ErrorKind;

use crate::general::File;

check! {
    /// A file that is not valid YAML.
    ///
    /// Nothing can load it, so none of what it says takes effect.
    ///
    /// The finding sits on the cause, such as the bracket that is never closed, and not on the later
    /// line where a parser gives up. The file gets no other finding until it parses, and files that
    /// refer to it treat it as unknown, not as empty.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_ship: { keywords: [ship, release }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_ship: { keywords: [ship, release] }
    /// ```
    code: "syntax/yaml",
    severity: Error,
    reads: File,
}

fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    let is_syntax = |kind: &ErrorKind| !kind.is_limit() && !matches!(kind, ErrorKind::DuplicateKey { .. });
    if let Some(error) =
        file.yaml.as_ref().and_then(|document| document.errors().first()).filter(|error| is_syntax(&error.kind))
    {
        sink.report(
            error.span,
            format!("This file is not valid YAML, so nothing can load it: {}. {}", error.kind, error.kind.advice()),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_all;

    #[test]
    fn a_broken_mapping_gets_one_finding_at_the_cause() {
        check_all(
            r#"
# kleene: ignore-file[intent/unused_flag]
intent_flags:
  has_ship:
    keywords: [ship, release
#             ^ error yaml: never closed
  has_help:
    keywords: [help]
rules:
  - name: a: b
"#,
        );
    }
}
