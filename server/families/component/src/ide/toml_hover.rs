//! The hover on the first line or the name of an agent of Codex, or of a command of Gemini CLI.

use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_lint::{Severity, Unit};
use kleene_project::hosts::Kind;
use kleene_project::paths::relative;
use kleene_project::root::name_of;
use kleene_syntax::wording::code;
use kleene_syntax::yaml::Node;

use crate::model::toml_file::TomlFile;

pub(crate) fn hover(file: &TomlFile<'_>, offset: usize, unit: &Unit) -> Option<Hover> {
    let fields = file.document.as_ref()?.tree.root();
    let name = fields.entry("name").filter(|_| file.place.kind == Kind::Agent);
    let span = name
        .map(|entry| entry.span())
        .into_iter()
        .chain([file.anchor(), file.text.line(0)])
        .find(|span| span.touches(offset))?;
    let stem = relative(&file.path.with_extension(""), file.place.folder);
    let mut page = Page::default();
    match file.place.kind {
        Kind::Agent => page.heading(3, format!("Agent {}", code(name.and_then(|it| it.value.text()).unwrap_or(&stem)))),
        _ => page.heading(3, format!("Command {}", code(format!("/{}", stem.replace('/', ":"))))),
    };
    if file.is_kept() {
        page.paragraph("Findings here are info at most, since it is empty or its folder is set aside.");
        return Some(Hover { span, page });
    }
    if file.is_astray() || unit.findings.iter().any(|finding| finding.severity == Severity::Error) {
        page.paragraph(file.loss());
        return Some(Hover { span, page });
    }
    let (host, folder) = (file.place.host.label(), code(name_of(file.snapshot, file.place.folder)));
    page.paragraph(format!("{host} loads it from {folder}. No other host sees it."));
    let description = fields.get("description").or_else(|| file.role()?.get("description")).and_then(Node::text);
    if let Some(description) = description.filter(|_| file.place.kind == Kind::Agent) {
        page.paragraph(format!("In {host}, the model is told: {}", code(description)));
    }
    Some(Hover { span, page })
}

#[cfg(test)]
mod tests {
    use crate::testing::hover_text;

    #[test]
    fn it_says_whether_the_host_loads_the_file() {
        for (path, text, words) in [
            (".gemini/commands/git/go.toml", "prompt = 'Go.'", ["`/git:go`", "loads it from `.gemini/commands`"]),
            (".codex/agents/a.toml", "name = 'b'", ["Agent `b`", "Codex does not load"]),
        ] {
            let hover = hover_text(&format!("//- {path}\n$0{text}\n"));
            assert!(words.iter().all(|it| hover.contains(it)), "{hover}");
        }
    }

    #[test]
    fn markdown_there_that_a_plugin_lists_is_that_plugins_agent() {
        let manifest = "//- .claude-plugin/plugin.json\n{\"name\": \"kit\", \"agents\": [\"./.codex/agents/a.md\"]}\n";
        let hover = hover_text(&format!("{manifest}//- .codex/agents/a.md\n$0---\nname: a\ndescription: A.\n---\n"));
        assert!(hover.contains("Claude Code"), "{hover}");
    }
}
