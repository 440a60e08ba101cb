//! Every family's files give the same findings however they are saved.

use kleene_syntax::Text;
use kleene_syntax::encoding::Encoding;
use kleene_syntax::yaml::{Document, Node, double_quoted};

use crate::harness::{Workspace, repository};
use crate::support::files_in;

type Save = fn(&str, &str) -> Vec<u8>;

fn flow(node: Node<'_>) -> String {
    match node.text() {
        _ if node.is_null() => "null".to_owned(),
        Some(text) if node.scalar_type() == Some(kleene_syntax::yaml::ScalarType::String) => double_quoted(text),
        Some(text) => text.to_owned(),
        None if node.is_sequence() => format!("[{}]", node.items().map(flow).collect::<Vec<_>>().join(", ")),
        None => format!(
            "{{{}}}",
            node.entries().map(|it| format!("{}: {}", flow(it.key), flow(it.value))).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn yaml_only(name: &str, text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    if name.ends_with(".yaml") { change(text) } else { text.to_owned() }.into_bytes()
}

/// Hosts read the bytes of a skill or an agent differently, so those have findings of their own.
fn unless_hosted(name: &str, text: &str, saved: Vec<u8>) -> Vec<u8> {
    if name.ends_with(".json") || text.trim_start().starts_with("---") || name.ends_with("SKILL.md") {
        text.into()
    } else {
        saved
    }
}

const WAYS: [(&str, Save); 9] = [
    ("CRLF", |_, text| text.replace('\n', "\r\n").into()),
    ("CR", |name, text| unless_hosted(name, text, text.replace('\n', "\r").into())),
    ("a byte order mark", |name, text| unless_hosted(name, text, Encoding::Utf8WithBom.encode(text))),
    ("UTF-16LE", |name, text| unless_hosted(name, text, Encoding::Utf16Le.encode(text))),
    ("UTF-16BE", |name, text| unless_hosted(name, text, Encoding::Utf16Be.encode(text))),
    ("trailing spaces", |_, text| text.replace('\n', "  \n").into()),
    ("no last newline", |_, text| text.trim_end().into()),
    ("flow style", |name, text| {
        yaml_only(name, text, |text| {
            let document = Document::parse(&Text::new(text));
            document.comments().iter().map(|&comment| format!("{}\n", &text[comment])).collect::<String>()
                + &flow(document.root())
        })
    }),
    ("other indentation", |name, text| {
        let doubled = |line: &str| {
            let rest = line.trim_start_matches(' ');
            format!(
                "{}{}",
                " ".repeat(2 * (line.len() - rest.len())),
                rest.strip_prefix("- ").map_or(rest.to_owned(), |it| format!("-   {it}"))
            )
        };
        yaml_only(name, text, |text| text.split_inclusive('\n').map(doubled).collect())
    }),
];

#[test]
fn each_way_of_saving_each_workspace() {
    let folders = std::fs::read_dir(repository().join("test-workspaces")).unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|path| path.is_dir()) {
        let findings = |prefix: &str, save: Save| {
            let workspace = Workspace::new(&[]);
            for (name, bytes) in files_in(&folder) {
                workspace.write(&format!("{prefix}{name}"), save(&name, str::from_utf8(&bytes).unwrap()));
            }
            let report = workspace.json(&["check"]);
            let named =
                |it: &serde_json::Value| format!("{} {}", &it["path"].as_str().unwrap()[prefix.len()..], it["code"]);
            let mut all: Vec<String> = report["findings"].as_array().unwrap().iter().map(named).collect();
            all.sort();
            (report["files_checked"].clone(), all)
        };
        let plain = findings("", |_, text| text.into());
        for (way, save) in WAYS {
            assert_eq!(findings("mes données [é] #1/", save), plain, "{} with {way}", folder.display());
        }
    }
}
