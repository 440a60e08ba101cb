use proptest::prelude::*;

use super::*;
use crate::Span;

fn parse(text: &str) -> Document {
    Document::parse(&Text::new(text))
}

fn outline(node: Node<'_>) -> String {
    let entries = node.entries().map(|entry| format!("{}:{}", entry.name(), outline(entry.value)));
    let children: Vec<String> = entries.chain(node.items().map(outline)).collect();
    node.text().map_or_else(|| format!("({})", children.join(" ")), str::to_owned)
}

#[test]
fn valid_json_is_sound() {
    let long_key = format!("{{\"{}\"\n:\t1}}", "k".repeat(2000));
    let deep = "[".repeat(128) + &"]".repeat(128);
    let odd = [r#""\ud83d \ude80 \/ \u0000""#, "[1e999, -0, 0.1E+2]", "\"\u{7f}\u{85}\u{a0}\"", "\u{feff}{}\r", "null"];
    for text in odd.into_iter().chain([&*long_key, &*deep]) {
        assert!(parse(text).is_sound(Dialect::Strict), "{text}");
    }
}

#[test]
fn each_fault_is_named_at_its_place() {
    for (marked, words) in [
        (" $0", "expected a value"),
        ("{\"a\": [1]\n $0\"b\": 2}", "expected `,` or `}`"),
        ("{\"a\": [{} $0{}]}", "expected `,` or `]`"),
        ("{\"a\": 1$0;\n}", "expected `,` or `}`"),
        ("[1$0}", "expected `,` or `]`"),
        ("{\"a\" $0= 1}", "expected `:`"),
        ("{\"a\" $01}", "expected `:`"),
        ("{\"a\": $0\"b,\n\"c\": 1}", "not closed"),
        ("[$0\"a\nb\"]", "not closed"),
        ("[$0\"a", "not closed"),
        ("[\"a$0\tb\"]", "control character"),
        ("[1,$0\u{a0}2]", "only looks like a space"),
        ("[\"C:$0\\x\"]", "invalid escape"),
        ("[$0'a']", "single-quoted"),
        ("{$0a: 1}", "expected string"),
        ("[$0“a”]", "unexpected"),
        ("[0$01]", "expected `,`"),
        ("{\"a\": [1]\n$0", "unterminated object"),
        ("{} $0{}", "more than one"),
    ] {
        for dialect in [Dialect::Strict, Dialect::Lenient] {
            let error = parse(&marked.replace("$0", "")).error(dialect).cloned().expect(marked);
            assert!(
                Some(error.offset) == marked.find("$0") && error.fault.to_string().contains(words),
                "{marked}: {error:?}"
            );
        }
    }
}

#[test]
fn only_the_lenient_dialect_takes_comments_and_trailing_commas() {
    for (text, fault) in [("[1 /* a */]", Fault::Comment), ("{} // a", Fault::Comment), ("[1,]", Fault::TrailingComma)]
    {
        let document = parse(text);
        assert!(document.is_sound(Dialect::Lenient), "{text}");
        assert_eq!(document.error(Dialect::Strict).map(|error| &error.fault), Some(&fault));
    }
    assert!(!parse("# a\n{}").is_sound(Dialect::Lenient));
}

#[test]
fn the_tree_holds_what_can_be_made_out() {
    for (text, tree) in [
        (r#"{"a": 1, "<<": {"b": null}, "a": [true]}"#, "(a:(true) <<:(b:null))"),
        (r#"{"a": {"b": [1, "c""#, "(a:(b:(1 c)))"),
        ("{\"a\": \"b\n\"c\": 1 \"d\", \"e\": , \"f\": @2}", "(a:c c:1 f:2)"),
        ("", ""),
    ] {
        assert_eq!(outline(parse(text).root()), tree);
    }
}

#[test]
fn what_is_too_deep_is_left_out_and_not_judged() {
    let document = parse(&format!("{{\"a\": {}{}, \"b\": 1}}", "[".repeat(100_000), "]".repeat(100_000)));
    assert_eq!((document.too_deep(), document.error(Dialect::Strict)), (Some(6 + 127), None));
    assert!(!document.is_sound(Dialect::Strict));
    assert_eq!(document.root().get("b").and_then(literal), Some("1"));
}

#[test]
fn a_part_of_a_string_is_found_behind_escapes() {
    let source = r#""\ud83d\ude80\ud83d\n\/caf\u00e9""#;
    let document = parse(source);
    assert_eq!(string(document.root()), Some("🚀\u{fffd}\n/café"));
    assert_eq!(&source[document.root().span_of(Span::new(9, 14))], r"caf\u00e9");
}

#[test]
fn keys_lead_to_an_offset() {
    let text = r#"{"a": [{"b": {"c": 1}}]}"#;
    assert_eq!(parse(text).keys_at(text.find('c').unwrap()), ["a", "b"]);
}

proptest! {
    #[test]
    fn what_an_edit_puts_in_quotes_reads_back(text in "(?s).{0,20}") {
        let document = parse(&yaml::double_quoted(&text));
        prop_assert!(document.is_sound(Dialect::Strict));
        prop_assert_eq!(string(document.root()), Some(&*text));
    }

    #[test]
    fn any_text_has_a_tree_whose_spans_fit_it(text in r##"([\[\]{}:,"\\/*#é\n\u{a0} 1.e'-]|"a"|true|\\ud83d){0,24}"##) {
        let document = parse(&text);
        for node in document.tree().scalars().chain([document.root()]) {
            prop_assert!(text.get(node.span().range()).is_some());
        }
        prop_assert!(document.error(Dialect::Strict).is_none_or(|error| text.is_char_boundary(error.offset)));
    }
}

#[test]
fn only_the_lenient_dialect_takes_a_substitution_outside_quotes() {
    let document = Document::parse(&Text::new(r#"{"a": {env:É}, "b": [8{file:./b}0], "c": "{env:C}"} // {env:D}"#));
    assert!(document.is_sound(Dialect::Lenient));
    assert_eq!(document.error(Dialect::Strict), Some(&Error { offset: 6, fault: Fault::Substitution }));
    let values: Vec<_> = document.root().leaves().map(literal).collect();
    assert_eq!(values, [Some("{env:É}"), Some("8{file:./b}0"), None]);
    assert!(!Document::parse(&Text::new(r#"{"a": {env:A} "b": 1}"#)).is_sound(Dialect::Lenient));
}
