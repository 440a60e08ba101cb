use super::edit::{self, Value};
use super::*;
use crate::TextEdit;

fn parse(source: &str) -> Document {
    Document::parse(&Text::new(source))
}

/// `«` and `»` mark the span that the first error must have.
#[track_caller]
fn check_cause(marked: &str, expected: &str) {
    for newline in ["\n", "\r\n", "\r"] {
        let marked = marked.replace('\n', newline);
        let source = marked.replace(['«', '»'], "");
        let document = parse(&source);
        let error = document.errors().first().expect("an error");
        let marks = [TextEdit::insert(error.span.start(), "«"), TextEdit::insert(error.span.end(), "»")];
        assert_eq!(crate::edit::apply(&source, &marks), marked, "{}", error.kind);
        assert!(error.kind.to_string().contains(expected), "{}", error.kind);
    }
}

#[track_caller]
fn check_edit(before: &str, edit: impl Fn(Node<'_>) -> Option<Vec<TextEdit>>, after: &str) {
    for newline in ["\n", "\r\n"] {
        let before = before.replace('\n', newline);
        let edits = edit(parse(&before).root()).expect("an edit");
        let result = crate::edit::apply(&before, &edits);
        assert_eq!(result, after.replace('\n', newline));
        assert_eq!(parse(&result).errors(), []);
    }
}

#[test]
fn every_node_has_its_exact_span() {
    let source = "%YAML 1.2\n---\né: | # c1\n  ü # text\n\nb: &x !!str 'it''s' # c2\nc:\n- [1, {d: \"\\\"\"}, e: f, ]\n-\n- g\n  h\ni:\n? j\n: *x\n";
    let document = parse(source);
    assert_eq!(document.errors(), []);
    let written: Vec<&str> = document.nodes.iter().map(|node| &source[node.span]).collect();
    let flow = "[1, {d: \"\\\"\"}, e: f, ]";
    let list = format!("- {flow}\n-\n- g\n  h");
    let expected = [
        "é",
        "| # c1\n  ü # text",
        "b",
        "'it''s'",
        "c",
        "1",
        "d",
        "\"\\\"\"",
        "{d: \"\\\"\"}",
        "e",
        "f",
        "e: f",
        flow,
        "",
        "g\n  h",
        &list,
        "i",
        "",
        "j",
        "*x",
    ];
    assert_eq!(written[..written.len() - 1], expected);
    assert_eq!(document.comments().iter().map(|&span| &source[span]).collect::<Vec<_>>(), ["# c1", "# c2"]);
}

#[test]
fn merge_keys_give_way_to_own_and_earlier_keys() {
    let document = parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n");
    let entries = document.root().get("c").unwrap().entries();
    let pairs: Vec<_> = entries.map(|entry| (entry.name(), entry.value.text().unwrap())).collect();
    assert_eq!(pairs, [("x", "3"), ("y", "1"), ("z", "2")]);
}

#[test]
fn parts_of_a_value_are_found_across_folds_and_escapes() {
    for (source, written) in [
        ("a: >\n  say \"é\n  x\" now", "é\n  x"),
        ("a: \"say \\\"\\u00e9 x\\\" now\"", "\\u00e9 x"),
        ("a: 'it''s\n  é x'", "é x"),
    ] {
        let document = parse(source);
        let value = document.root().get("a").unwrap();
        let part = Span::at(value.text().unwrap().find("é x").unwrap(), "é x".len());
        assert_eq!(&source[value.span_of(part)], written);
    }
}

#[test]
fn errors_sit_at_their_cause() {
    check_cause("a: 1\nb: use when«:» asked\nc: 2\n", "colon");
    check_cause("a: Does a thing.\n  Use when«:» asked\nc: 2\n", "colon");
    check_cause("a:\n  Does it.\n  Use when«:» asked\nc: 2\n", "colon");
    check_cause("a:\n  Use when«:» asked\n  or told\nc: 2\n", "colon");
    check_cause("a:\n  k: «[»x, y\n  l: [z]\nb: 1\n", "never closed");
    check_cause("a:\n  - k: «{» x: T\n    l: z\n", "never closed");
    check_cause("a: «\"»open\nb: 1\nc: \"x\"\n", "never closed");
    check_cause("a:\n  - «\"»open\n  - \"shut\"\n", "never closed");
    check_cause("a: [«\"»x, \"y\"]\nb: 1\n", "never closed");
    check_cause("a: [\"x\" «\"»y\"]\nb: 1\n", "comma");
    check_cause("a: \"say «\"»hi\" now\"\n", "more text");
    check_cause("a: [x«]» [y]\n", "more text");
    check_cause("a: \"C:«\\»dir\"\n", "backslash");
    check_cause("a: «`»x` y\n", "backtick");
    check_cause("a: «*»*/*.rs\n", "cannot start");
    check_cause("a:\n«\t»b: 1\n", "tab");
    check_cause("a:\n  - b: 1\n«\t»c: 1\n", "tab");
    check_cause("a:\n  - b: 1\n    «c» 2\n    d: 3\n", "no colon");
    check_cause("a:\n  «b»\n    c: 1\n", "no colon");
    check_cause("a:\n  - «b» 1\n    c: 1\n", "no colon");
    check_cause("a: 1\nb«:»2\nc: 3\n", "space");
    check_cause("a:\n  - b: 1\n     «c»: 2\n", "indentation");
    check_cause("a:\n  - b: 1\n   «c»: 2\n", "indentation");
    check_cause("a:\n    b: 1\n  «c»: 2\n", "indentation");
    check_cause("a: 1\n«<<<<<<<» HEAD\nb: 1\n", "conflict");
    check_cause("a: 1\n«---»\nb: 1\n", "second document");
    check_cause("a: &a [«*a»]\n", "inside the value");
    check_cause("a: 1\n«a»: 2\n", "repeated");
}

#[test]
fn of_two_lines_that_do_not_line_up_the_odd_one_is_blamed() {
    let rest = "  - name: b\n    when:\n      x: T\n      y: T\n    action: b\n";
    let check = |rule: &str, expected: &str| {
        check_cause(&format!("z: &shared 1\nrules:\n{rule}{rest}"), expected);
        check_cause(&format!("z: &shared 1\nrules:\n{rest}{rule}{rest}"), expected);
    };
    check("  - name: a\n    when:\n       «x»: T\n      y: T\n", "indentation");
    check("  - name: a\n    when:\n      x: T\n       «y»: T\n", "indentation");
    check("  - name: a\n   «when»: *shared\n    action: a\n", "indentation");
    check(" «-» name: a\n    action: a\n", "indentation");
    check("  «name»: a\n    action: a\n", "no dash");
    check("  «-»name: a\n    action: a\n", "space");
    check("  - name: a\n«\u{a0}\u{a0}\u{a0}\u{a0}»action: a\n", "looks like a space");
    check_cause("v: \"1\"\n  «a»:\n  b: 1\n  c: 1\n", "indentation");
    check_cause("a:\n  x: [1]\n  y: [2]\nb:\n  - c:\n       «x»: T\n      y: T\n  - c:\n      z: T\n", "indentation");
}

#[test]
fn a_mistyped_first_entry_is_not_taken_for_prose() {
    check_cause("a:\n  «has_x» T\n  has_y: T\n", "no colon");
    check_cause("a:\n  «words» = [x, y]\n  b: 1\n", "no colon");
    check_cause("a:\n  words«:»[x, y]\n  b: 1\n", "space");
    check_cause("a:\n  «words»\n    - x\n  b: 1\n", "no colon");
    check_cause("a:\n  «//» Why.\n  b: 1\n", "comment");
    check_cause("a: 1\n«//» Why.\nb: 1\n", "comment");
    check_cause("a:\n  «\"x\"»\n  - y\n", "no dash");
    check_cause("a:\n  - x\n  «\"y\"»\nb: 1\n", "no dash");
    check_cause("a:\n  does a thing\n  triggers«:» x\n", "colon in an unquoted value");
}

#[test]
fn recovery_keeps_the_typed_text_and_the_other_keys() {
    let document = parse("a: é: b\n  c\nd: `e`\nf: 1\n");
    let texts: Vec<_> = document.root().leaves().filter_map(Node::text).collect();
    assert_eq!(texts, ["é: b c", "`e`", "1"]);
    assert_eq!((document.errors().len(), document.is_whole()), (2, true));
}

#[test]
fn limits_stop_bombs_but_not_honest_aliases() {
    let kind = |source: &str| parse(source).errors().first().map(|error| error.kind.clone());
    let bomb: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    assert_eq!(kind(&format!("a0: &a0 x\n{bomb}")), Some(ErrorKind::TooManyAliases));
    assert_eq!(kind(&format!("a: &a [x, y]\nb:\n{}", "- *a\n".repeat(9000))), None);
    for depth in [129, 100_000] {
        assert_eq!(kind(&("[".repeat(depth) + &"]".repeat(depth))), Some(ErrorKind::TooDeep));
        assert_eq!(kind(&"- ".repeat(depth)), Some(ErrorKind::TooDeep));
    }
    assert_eq!(kind(&("[".repeat(128) + &"]".repeat(128))), None);
}

#[test]
fn additions_follow_the_style_around_them() {
    let value = Value::map([("k", Value::List(vec![Value::text("no")]))]);
    let entry = |root: Node<'_>| Some(vec![edit::add_entry(root.get("a")?, "new", &value)?]);
    check_edit("a:\n    b: 1 # c\nz: 1", entry, "a:\n    b: 1 # c\n    new:\n        k: [\"no\"]\nz: 1");
    let item = |root: Node<'_>| {
        Some(vec![edit::add_items(root.get("a")?, &[Value::map([("p", Value::text("q")), ("r", Value::text("s"))])])?])
    };
    check_edit("a:\n- b\n", item, "a:\n- b\n- p: q\n  r: s\n");
    check_edit("a: [b,]\n", item, "a: [b, { p: q, r: s },]\n");
    check_edit("a:\nb: 1\n", item, "a: [{ p: q, r: s }]\nb: 1\n");
}

#[test]
fn removals_leave_valid_yaml_and_other_comments() {
    let keys = |keys: &'static [&str]| move |root: Node<'_>| edit::remove_entries(root.get("a")?, keys);
    check_edit("a:\n  x: 1 # gone\n  # kept\n  y: 2\n", keys(&["x"]), "a:\n  # kept\n  y: 2\n");
    check_edit("a:\n  x: 1\nb: 2\n", keys(&["x"]), "a: {}\nb: 2\n");
    check_edit("a: { x: 1, y: 2, z: 3 }\n", keys(&["y", "z"]), "a: { x: 1 }\n");
    check_edit("a: { x: 1, y: 2, z: 3 }\n", keys(&["x", "z"]), "a: { y: 2 }\n");
    check_edit("- x: 1\n  y: 2\n", |root| edit::remove_entries(root.items().next()?, &["x"]), "- y: 2\n");
    check_edit("- a\n\n- b: 1\n  c: 2\n\n- d\n", |root| edit::remove_item(root, 1), "- a\n\n- d\n");
    assert!(edit::remove_item(parse("- &x a\n- *x\n").root(), 0).is_none());
}
