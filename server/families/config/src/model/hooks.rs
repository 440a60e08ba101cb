//! The hooks of one file, wherever it keeps them.

use kleene_project::hosts::settings::{hook_mismatches, is_event};
use kleene_syntax::yaml::{Entry, Node};

use super::file::{ConfigFile, Role};

/// One item of an event's list.
pub(crate) struct Group<'a> {
    pub(crate) event: &'a str,
    pub(crate) fields: Node<'a>,
}

impl<'a> Group<'a> {
    pub(crate) fn hooks(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.fields.get("hooks").into_iter().flat_map(Node::items)
    }
}

impl ConfigFile<'_> {
    pub(crate) fn can_have_hooks(&self) -> bool {
        matches!(self.role, Role::Settings | Role::PluginHooks | Role::Manifest | Role::FrontMatter)
            && self.fields().is_some()
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = Entry<'_>> {
        let hooks = self.fields().and_then(|fields| fields.get("hooks"));
        // A manifest may have a list of such maps.
        hooks
            .into_iter()
            .flat_map(|it| it.items().filter(|_| self.role == Role::Manifest).chain([it]))
            .flat_map(Node::entries)
    }

    /// Those of the events that are known and well formed.
    pub(crate) fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        let sound = self.events().filter(|&event| is_event(event.name()) && hook_mismatches(event).is_empty());
        sound.flat_map(|event| event.value.items().map(move |fields| Group { event: event.name(), fields }))
    }

    /// What Claude Code does about a fault that costs the file, with what goes with it.
    pub(crate) fn whole_loss(&self) -> String {
        let denials =
            self.fields().and_then(|it| it.get("permissions")?.get("deny")).map_or(0, |list| list.items().len());
        let hooks = self.groups().map(|group| group.hooks().count()).sum::<usize>();
        let parts = [(denials, "denial"), (hooks, "sound hook")].into_iter().filter(|&(number, _)| number > 0);
        let parts: Vec<String> = parts.map(|(number, noun)| kleene_syntax::wording::count(number, noun)).collect();
        let with = if parts.is_empty() { String::new() } else { format!(", and with it {}", parts.join(" and ")) };
        format!("Claude Code skips this whole file{with}.")
    }
}
