use kleene_lint::{Sink, check};
use kleene_syntax::wording::code;
use kleene_syntax::yaml::ErrorKind;

use crate::general::File;

check! {
    /// A key that occurs twice in one YAML map.
    ///
    /// Some readers refuse the file, and the rest drop the first value without a word. Kleene goes on
    /// with the later value.
    ///
    /// ```yaml bad
    /// intent_flags:
    ///   has_ship: { keywords: [ship] }
    ///   has_ship: { keywords: [release] }
    /// ```
    ///
    /// ```yaml good
    /// intent_flags:
    ///   has_ship: { keywords: [ship, release] }
    /// ```
    code: "syntax/duplicate_key",
    severity: Error,
    reads: File,
}

fn run(file: &File<'_>, sink: &mut Sink<'_>) {
    let Some(document) = file.yaml.as_ref().and_then(|_| file.snapshot.sound_yaml(file.path)) else { return };
    for error in document.errors() {
        let ErrorKind::DuplicateKey { key, first } = &error.kind else { continue };
        let line = document.text().line_of(first.start()) + 1;
        let message =
            format!("{} is already a key on line {line}, so that value is lost. {}", code(key), error.kind.advice());
        sink.report(error.span, message).related(*first, "the value that is lost");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn the_later_key_is_reported() {
        check(
            &super::CHECK,
            r#"
rules: []
"rules": []
#<^^^^^ error: already a key on line 1
"#,
        );
    }
}
