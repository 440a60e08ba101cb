use kleene_lint::finding::DoesNotParse;
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Sink, check};
use kleene_project::hosts::Host;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, Text, TextEdit, edit, pattern, toml};

use crate::model::toml_file::TomlFile;

check! {
    /// An agent of Codex or a command of Gemini CLI is not TOML that its host can read.
    ///
    /// The usual cause is a backslash in a text between `"` or `"""`, where it starts an escape. The fix doubles each
    /// such backslash, unless the text also has a `\n` or its like, which may or may not be meant as one. Between `'''`, a backslash is plain text.
    ///
    /// Gemini CLI reads an older TOML than Codex. It refuses the escapes `\e` and `\x`, a quotation mark right before the closing `"""`, and a byte order mark.
    ///
    /// ```text bad
    /// //- .gemini/commands/find.toml
    /// prompt = "Search for \d+."
    /// ```
    ///
    /// ```text good
    /// //- .gemini/commands/find.toml
    /// prompt = "Search for \\d+."
    /// ```
    code: "component/toml_syntax",
    severity: Error,
    reads: TomlFile,
}

fn run(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let Some(document) = &file.document else { return };
    check_encoding(file, sink);
    let escapes = unknown_escapes(file, document);
    let error = document.errors.first();
    // The parser's error for an escape comes after the backslash.
    let escape = escapes.first().filter(|escape| error.is_none_or(|it| escape.start() < it.span.start()));
    let finding = if let Some(&escape) = escape {
        let fix = doubling(file, document, &escapes);
        let advice = match fix {
            Some(_) => "Double the backslash.",
            None => "Double each backslash that is meant as text, or put the text between `'''`.",
        };
        let written = code(&file.text[escape]);
        sink.report(escape, format!("{written} is no escape that this TOML has. {} {advice}", file.loss())).offer(fix)
    } else if let Some(toml::Error { span, cause }) = error {
        let span = if span.is_empty() { file.text.trim(file.text.line_at(span.start())) } else { *span };
        let is_left_open = pattern!(r#"^[\w\s]+=\s*"[^"]+$"#).is_match(&file.text[file.text.line_at(span.start())]);
        let advice = if is_left_open { "Put a text of several lines between `\"\"\"`." } else { "Mend the syntax." };
        sink.report(span, format!("This is not valid TOML: {cause}. {} {advice}", file.loss()))
    } else if let quotes @ [first, ..] = &last_quotes(file, document)[..] {
        let message = format!("A text ends in a quotation mark. {} Put a backslash before it.", file.loss());
        let edits = quotes.iter().flat_map(|it| it.start()..it.end()).map(|at| TextEdit::insert(at, "\\"));
        sink.report(*first, message).offer([Fix::new("Escape it").preferred().uncovering().edit(file.path, edits)])
    } else {
        return;
    };
    finding.data("hosts", file.hosts()).detail(DoesNotParse);
}

/// Each backslash, with the character after it, that starts no escape of the host's TOML.
fn unknown_escapes(file: &TomlFile<'_>, document: &toml::Document) -> Vec<Span> {
    let escapes =
        pattern!(r#"(?s-i)\\(?:[btnfr"\\]|[ \t]*\r?\n|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|(e|x[[:xdigit:]]{2})|(.))"#);
    let is_older = file.place.host == Host::Gemini;
    let texts = document.tree.scalars().map(|scalar| scalar.span()).filter(|&span| file.text[span].starts_with('"'));
    let unknown = texts.flat_map(|text| {
        let found = escapes.captures_iter(&file.text[text]);
        let found = found.filter(move |it| it.get(2).is_some() || (is_older && it.get(1).is_some()));
        found.map(move |it| Span::from(it.get_match().range()).shifted(text.start()))
    });
    unknown.collect()
}

/// There is none if such a text also has a `\n` or its like, which may be an escape or a part of `C:\new`.
fn doubling(file: &TomlFile<'_>, document: &toml::Document, escapes: &[Span]) -> Option<Fix> {
    let is_in_doubt = |text: Span| {
        let mut pairs = pattern!(r"(?s)\\.").find_iter(&file.text[text]);
        escapes.iter().any(|&escape| text.contains(escape))
            && pairs.any(|it| it.as_str().ends_with(['b', 'f', 'n', 'r', 't', '\\', '\'', ' ', '\r', '\n']))
    };
    let edits: Vec<TextEdit> = escapes.iter().map(|escape| TextEdit::insert(escape.start(), "\\")).collect();
    let is_mended = || toml::Document::parse(&Text::new(edit::apply(&file.text, &edits))).errors.is_empty();
    (!document.tree.scalars().map(Node::span).any(is_in_doubt) && is_mended())
        .then(|| Fix::new("Double each such backslash").preferred().uncovering().edit(file.path, edits.clone()))
}

/// Quotation marks right before a closing `"""`, where an older TOML ends the text too soon.
fn last_quotes(file: &TomlFile<'_>, document: &toml::Document) -> Vec<Span> {
    let ending = pattern!(r#"(?s)^"""(?:[^\\]|\\.)*?("{1,2})"""$"#);
    let of_text = |text: Node<'_>| {
        let quotes = ending.captures(&file.text[text.span()])?.get(1)?;
        Some(Span::from(quotes.range()).shifted(text.span().start()))
    };
    document.tree.scalars().filter(|_| file.place.host == Host::Gemini).filter_map(of_text).collect()
}

fn check_encoding(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let Some(source) = file.snapshot.source(file.path) else { return };
    let is_read = match source.encoding {
        Encoding::Utf8 => true,
        Encoding::Utf8WithBom => file.place.host == Host::Codex,
        Encoding::Utf16Le | Encoding::Utf16Be => false,
    };
    if !is_read {
        let encode = Change::Encode { path: file.path.to_owned(), encoding: Encoding::Utf8 };
        let message =
            format!("This file is saved as {}. {} Save it as plain UTF-8.", source.encoding.name(), file.loss());
        let fix = Fix::new("Save as UTF-8 without a byte order mark").preferred().uncovering().change(encode);
        sink.report(file.anchor(), message).data("hosts", file.hosts()).offer([fix]);
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{Fixture, check, check_fix, codes};

    fn command(text: &str) -> String {
        format!("//- .gemini/commands/a.toml\n{text}\n")
    }

    #[test]
    fn one_fix_mends_every_backslash_and_keeps_the_sound_escapes() {
        let (before, after) =
            (r#"prompt = """\d \" \é \x1b C:\users""""#, r#"prompt = """\\d \" \\é \\x1b C:\\users""""#);
        check_fix(&CHECK, "Double", &command(before), &command(after));
        check(&CHECK, &command(r"prompt = '''\d'''"));
    }

    #[test]
    fn only_codex_takes_the_newer_escapes() {
        check(&CHECK, &command("prompt = \"\\e\"\n#         ^^ error: Gemini CLI does not load the command"));
        check(&CHECK, "//- .codex/agents/a.toml\nname = \"\\e\"\n");
    }

    #[test]
    fn a_file_that_does_not_parse_has_one_finding() {
        assert_eq!(codes(&command("---\ndescription: Ships.\n---\nShip \"it\\d\".")), ["toml_syntax"]);
    }

    #[test]
    fn a_last_quotation_mark_is_escaped_for_gemini() {
        check_fix(&CHECK, "Escape", &command(r#"prompt = """a "b"""""#), &command(r#"prompt = """a "b\"""""#));
        check(&CHECK, &command("prompt = \"\"\"\"\"\""));
    }

    #[test]
    fn there_is_no_fix_where_a_backslash_may_be_an_escape() {
        for text in
            [r#"prompt = "C:\Users\tom""#, r#"prompt = "C:\dir\""#, r#"prompt = "\\a\share""#, r#"prompt = "It\'s""#]
        {
            let fixture = Fixture::new(&command(text));
            assert!(fixture.all_diagnostics()[0].fixes(&fixture.snapshot()).is_empty(), "{text}");
        }
    }

    #[test]
    fn a_text_of_several_lines_needs_three_quotes() {
        let found = Fixture::new(&command("prompt = \"Go.\n\nNow.\"")).all_diagnostics();
        assert!(found[0].message().ends_with("between `\"\"\"`."), "{}", found[0].message());
    }
}
