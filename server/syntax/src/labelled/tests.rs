use proptest::prelude::*;

use super::*;

fn read(source: &str) -> LabelledText {
    let text = Text::new(source);
    LabelledText::read(&text, &Document::parse(&text, 0), 0)
}

/// Each label as `name=value`.
fn fields(source: &str) -> Vec<String> {
    let LabelledText { visible, lines } = read(source);
    let field = |label: &Label| format!("{}={}", name_of(&visible[label.key]), visible[label.value].trim());
    lines.iter().flat_map(Line::labels).map(field).collect()
}

#[test]
fn a_label_has_many_spellings() {
    for source in [
        "Status: open",
        "Status:open",
        "STATUS : open",
        "Status:\u{a0}open",
        "**Status:** open",
        "**Status**: open",
        "**Status** open",
        "***Status:*** open",
        "__Status__: open",
        "*Status:* open",
        "- [x] ✅ **Status**: open",
        "> 1. Status: open",
        "**2. Status:** open",
        "<!-- Owner: me --> Status: open <!-- or not -->",
        "It is done. Status: open",
        "It has the **status:** open",
        "| Field | Value |\n|-|-|\n| Status | open |",
        "| **Status:** | open |",
    ] {
        assert_eq!(fields(source), ["status=open"], "{source}");
    }
}

#[test]
fn other_colons_end_no_label() {
    for source in [
        "https://a.dev",
        "See https://a.dev",
        "Vec::new",
        "main.rs:3",
        "Then npm run test:unit",
        "`Status: open`",
        "`a` status: open",
        "These six words are a sentence: yes",
        "```\nStatus: open\n```",
        "Text <!--\nStatus: open\n-->",
        "| Status | Owner |\n|-|-|",
    ] {
        assert_eq!(fields(source), [""; 0], "{source}");
    }
}

#[test]
fn a_line_may_have_several_labels() {
    assert_eq!(fields("**Owner**: Ada · **Status**: open"), ["owner=Ada ·", "status=open"]);
    assert_eq!(fields("Confidence: 70%. Needs a check: yes"), ["confidence=70%.", "needs a check=yes"]);
    assert_eq!(fields("## Status: open"), ["status: open=", "status=open"]);
}

#[test]
fn a_name_has_no_markup_emoji_or_numbering() {
    for key in ["## 🚀 2.1 Next steps ##", "**IV. Next\u{a0}steps:**", "1️⃣ Next steps", "Next steps\n---"] {
        assert_eq!(name_of(key), "next steps", "{key}");
    }
    assert_eq!(name_of("2FA (optional)"), "2fa (optional)");
}

#[test]
fn lines_have_a_kind_and_a_depth_whatever_their_ends() {
    use LineKind::*;
    let source = "A\n===\n- b\n  c\n  - d\n\n    ```Sh\n    e\n    ```\n\n| f |\n|-|\n| g |\n\nh\n      - i";
    for newline in ["\n", "\r\n", "\r"] {
        let lines = read(&source.replace('\n', newline)).lines;
        let found: Vec<_> = lines.iter().map(|line| (line.kind, line.depth)).collect();
        let list = [(Item, 1), (Prose, 1), (Item, 2), (Code, 2)];
        assert_eq!(found, [&[(Heading(1), 0)], &list[..], &[(TableHead, 0), (Row, 0), (Prose, 0), (Item, 1)]].concat());
        assert_eq!(lines[4].fence.as_ref().unwrap().language, "sh");
    }
}

#[test]
fn a_bar_after_a_backslash_ends_no_cell() {
    let LabelledText { visible, lines } = read("| a | b | c |\n|-|-|-|\n| `x \\| y` | | z \\| w |");
    let cells: Vec<&str> = lines[1].cells.iter().map(|&cell| visible[cell].trim()).collect();
    assert_eq!(cells, ["`x \\| y`", "", "z \\| w"]);
}

proptest! {
    #[test]
    fn every_label_starts_on_its_line(source in r"(\*\*|[-*_:|`#>. é\n\r]|Ab|1|<!--|-->|\n\|-\|\n|\n---\n){0,40}") {
        let LabelledText { visible, lines } = read(&source);
        for line in &lines {
            prop_assert!(line.span.contains(line.content));
            for label in line.labels() {
                prop_assert!(line.span.touches(label.key.start()));
                prop_assert!(visible.get(label.key.range()).and(visible.get(label.value.range())).is_some());
            }
        }
    }
}
