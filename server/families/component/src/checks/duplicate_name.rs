use kleene_lint::{Sink, check};
use kleene_project::hosts::keys::keeps_one_namesake;
use kleene_project::hosts::loading::Loss;
use kleene_project::hosts::{Kind, Route};
use kleene_project::paths::folder_of;
use kleene_project::root::name_of;
use kleene_project::standing::Audience;
use kleene_syntax::wording::code;

use crate::Component;
use crate::gap::{Gravity, Layer, Mender, Traits};
use crate::model::place::ComponentKind;

check! {
    /// Two agents of Claude Code in one project or plugin have the same name.
    ///
    /// Claude Code calls an agent by its `name`, and not by its file. It lists one of the two, and does not say which.
    /// In a plugin, a subfolder is a part of the name.
    ///
    /// ```text bad
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// ---
    /// //- .claude/agents/b.md
    /// ---
    /// name: a
    /// description: Tests.
    /// ---
    /// ```
    ///
    /// ```text good
    /// //- .claude/agents/a.md
    /// ---
    /// name: a
    /// description: Reviews.
    /// ---
    /// //- .claude/agents/b.md
    /// ---
    /// name: b
    /// description: Tests.
    /// ---
    /// ```
    code: "component/duplicate_name",
    severity: Error,
    reads: Component,
    traits: Traits { layer: Layer::Integration, gravity: Gravity::High, mender: Mender::Agent },
    when: |component| component.kind() == ComponentKind::Agent && component.file.place.host.is_claude(),
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (snapshot, file) = (component.snapshot, component.file);
    let Some((hosts, (entry, name))) = component.hosts.as_ref().zip(file.field("name").zip(file.name())) else {
        return;
    };
    let registry = component.registry();
    let namesakes = registry.named(ComponentKind::Agent, &name);
    for other in namesakes.filter(|it| it.name == name && it.path != file.path && it.place.base == file.place.base) {
        let mut readers = hosts.audience.shared_with(&Audience::of(snapshot, &other.path, Kind::Agent));
        let is_beside = folder_of(&other.path) == folder_of(&file.path);
        readers.retain(|&reader| keeps_one_namesake(reader) && (reader.route != Route::Plugin || is_beside));
        // Of two with one text, nothing is lost.
        let is_copy = snapshot.text(&other.path).is_some_and(|text| text.as_str() == file.text.as_str());
        if let Some(reader) = readers.first().filter(|_| !is_copy) {
            let fault = format!("{} is also the name of {}.", code(&name), name_of(snapshot, &other.path));
            hosts.impact(&[(reader.host, Loss::KeepsOne)]).report(sink, entry.span(), &fault, "Rename one.");
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check;

    fn pair(one: &str, other: &str, mark: &str) -> String {
        [one, other].map(|path| format!("//- {path}\n---\nname: a\n{mark}description: {path}\n---\n")).concat()
    }

    #[test]
    fn a_subfolder_keeps_them_apart_only_in_a_plugin() {
        let (mark, plugin) =
            ("#     ^ error: keeps only one\n", "//- .claude-plugin/plugin.json\n{\"name\": \"kit\"}\n");
        check(&CHECK, &pair(".claude/agents/a.md", ".claude/agents/team/a.md", mark));
        check(&CHECK, &(pair("agents/a.md", "agents/b.md", mark) + plugin));
        check(&CHECK, &(pair("agents/a.md", "agents/team/a.md", "") + plugin));
        check(&CHECK, &pair("one/.claude/agents/a.md", "two/.claude/agents/a.md", ""));
    }
}
