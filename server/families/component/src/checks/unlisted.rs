use std::path::{Path, PathBuf};

use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::hosts::{Host, Kind};
use kleene_project::manifests::PluginFolder;
use kleene_project::paths::{file_name, is_markdown, relative};
use kleene_project::skills::is_named_as_documentation;
use kleene_project::standing::Audience;
use kleene_syntax::TextEdit;
use kleene_syntax::wording::{and, code};
use kleene_syntax::yaml::double_quoted;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};

check! {
    /// A plugin has agents or commands that the list in its manifest leaves out.
    ///
    /// A list under `agents` or `commands` takes the place of the folder of that name, so Claude Code loads only what
    /// it names. Without the key, it loads the whole folder.
    ///
    /// ```text bad
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit", "commands": ["./commands/a.md"]}
    /// //- commands/a.md
    /// //- commands/b.md
    /// ---
    /// description: Tests.
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude-plugin/plugin.json
    /// {"name": "kit"}
    /// //- commands/a.md
    /// //- commands/b.md
    /// ---
    /// description: Tests.
    /// ---
    /// ```
    code: "component/unlisted",
    severity: Warning,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::Medium, mender: Mender::Agent },
    when: |component| component.file.place.stem == "plugin.json" && !component.file.has_broken_json(),
}

const MOST_NAMED: usize = 3;

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file, base) = (component.snapshot, component.file, &component.file.place.base);
    let Some((fields, plugin)) = file.fields().zip(PluginFolder::at(snapshot, base)) else { return };
    for kind in [Kind::Agent, Kind::Command] {
        let Some(entry) = fields.entry(kind.plural()) else { continue };
        // A path that leads nowhere has its own finding, and may be the one that was meant for these files.
        if plugin.descriptions[0].listed(kind).len() < entry.value.leaves().count() {
            continue;
        }
        let is_for_another_host = |path: &Path| {
            let audience = Audience::of(snapshot, path, kind);
            audience.finders.iter().any(|finder| finder.reader.host != Host::ClaudeCode && finder.miss.is_none())
        };
        let is_left_out = |path: &&PathBuf| {
            is_markdown(path)
                && !plugin.loads(kind, path)
                && !is_for_another_host(path)
                && !is_named_as_documentation(file_name(path))
                && snapshot.front_matter(path).is_some_and(|found| found.yaml.root().get("description").is_some())
        };
        let files = snapshot.walk(&base.join(kind.plural())).unwrap_or_default();
        let paths: Vec<String> =
            files.iter().filter(is_left_out).map(|it| format!("./{}", relative(it, base))).collect();
        if paths.is_empty() {
            continue;
        }
        let more = paths.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
        let message = format!(
            "This list takes the place of the folder `{}/`, so Claude Code does not load {}. List what is to load, or remove the key.",
            kind.plural(),
            and(paths.iter().take(MOST_NAMED).map(code).chain(more))
        );
        let added = |last| {
            TextEdit::insert(last, paths.iter().map(|it| format!(", {}", double_quoted(it))).collect::<String>())
        };
        let edit = entry.value.items().last().map(|last| added(last.span().end()));
        sink.report(entry.key.span(), message)
            .offer(edit.map(|edit| Fix::new("List them too").edit(&file.path, [edit])));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    fn plugin(list: &str) -> String {
        let agents =
            ["a", "b", "README"].map(|name| format!("//- agents/{name}.md\n---\ndescription: Does it.\n---\n"));
        format!("//- .claude-plugin/plugin.json\n{{\"name\": \"kit\", \"agents\": [{list}]}}\n{}", agents.concat())
    }

    #[test]
    fn what_is_left_out_can_be_listed() {
        check_fix(&CHECK, "List", &plugin(r#""./agents/a.md""#), &plugin(r#""./agents/a.md", "./agents/b.md""#));
        check(&CHECK, &plugin(r#""./agents/a.md", "./agents/b.md""#));
        check(&CHECK, &plugin(r#""./agents/a.md", "./agents/bb.md""#));
    }
}
