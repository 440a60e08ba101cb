use super::*;

fn links(source: &str) -> Vec<&str> {
    Document::parse(&Text::new(source), 0).links.iter().map(|link| &source[link.span]).collect()
}

fn unclosed(source: &str) -> Vec<bool> {
    Document::parse(&Text::new(source), 0).code_blocks.iter().map(|block| block.is_unclosed).collect()
}

#[test]
fn a_link_has_the_span_of_its_destination() {
    let source = "[a.md](a.md \"a.md\") [![i](b.png)](<c d.md>) [r][Ref] <https://x.example> `[T](x)`\n\n[ref]: e.md\n";
    assert_eq!(links(source), ["a.md", "c d.md", "b.png", "e.md"]);
}

#[test]
fn nested_fences_are_code_whatever_their_length() {
    for outer in ["````", "```"] {
        for newline in ["\n", "\r\n", "\r"] {
            let source = format!("{outer}md\n```sh\nx\n```\n[in](in.md)\n{outer}\n[out](out.md)\n```\ny\n```\n")
                .replace('\n', newline);
            assert_eq!((links(&source), unclosed(&source)), (vec!["out.md"], vec![false, false]));
        }
    }
}

#[test]
fn a_fence_is_unclosed_if_it_runs_into_the_end_or_the_next_one() {
    assert_eq!(unclosed("```sh\nx\n"), [true]);
    assert_eq!(unclosed("```sh\nx\n\nprose\n\n```py\ny\n```\n\n```\nz\n```\n"), [true, false]);
    assert_eq!(unclosed("> ```\n> x\n> ```\n\n- ```sh\n  y\n  ```"), [false, false]);
}

#[test]
fn markdown_inside_a_wrapping_tag_is_markdown() {
    let source = "<Good>\n```md\na\n\n[in](in.md)\n```\n[out](out.md)\n</Good>\n";
    assert_eq!((links(source), unclosed(source)), (vec!["out.md"], vec![false]));
}

#[test]
fn headings_ids_and_lead_ins() {
    let source = "# A `b` *c*\n\n<a name=\"d\"></a>\n\nFor example:\n\n- `e`\n\n`f`\n";
    let document = Document::parse(&Text::new(source), 0);
    assert_eq!((document.headings[0].text.as_str(), &source[document.html_ids[0]]), ("A b c", "d"));
    let lead_ins: Vec<_> =
        document.code_spans.iter().map(|code| code.setting.lead_in.map(|span| source[span].trim())).collect();
    assert_eq!(lead_ins, [None, Some("For example:"), None]);
}
