//! The names that a set has chosen: those of its stack, platforms, integrations and libraries.

use std::collections::BTreeMap;

use kleene_syntax::yaml::Node;

use super::architecture::{outside_choices, stack};
use super::libraries::libraries;
use super::members::Artifact;
use super::set::Set;
use crate::prose::technologies::BUILT_IN;
use crate::prose::vagueness::{names_in, vagueness};

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    name: &'a str,
    pub(crate) node: Node<'a>,
    pub(crate) version: Option<&'a str>,
    /// A platform or an integration, which the product talks to and is not made of.
    pub(crate) is_outside: bool,
}

/// By name in lower case.
#[derive(Default)]
pub(crate) struct Chosen<'a>(BTreeMap<String, Choice<'a>>);

impl<'a> Chosen<'a> {
    pub(crate) fn of(set: &Set<'a>) -> Chosen<'a> {
        let (mut chosen, architecture) = (Chosen::default(), set.root(Artifact::Architecture));
        for value in architecture.into_iter().flat_map(stack).filter_map(|choice| choice.value) {
            chosen.read(value, false);
        }
        Chosen::libraries(set).0.into_values().for_each(|library| chosen.add(library));
        for value in architecture.into_iter().flat_map(outside_choices).filter_map(|choice| choice.value) {
            chosen.read(value, true);
        }
        chosen
    }

    pub(crate) fn libraries(set: &Set<'a>) -> Chosen<'a> {
        let mut chosen = Chosen::default();
        for library in set.root(Artifact::Tech).into_iter().flat_map(libraries) {
            chosen.add(Choice { name: library.name, node: library.token, version: library.version, is_outside: false });
        }
        chosen
    }

    fn read(&mut self, value: Node<'a>, is_outside: bool) {
        for (node, text) in value.leaves().filter_map(|leaf| Some((leaf, leaf.filled_text()?))) {
            // What follows a bracket or a dash is a remark.
            let text = text.split(['(', '—', ';']).next().unwrap_or(text);
            let named = names_in(text).into_iter().filter(|_| vagueness(text).is_none());
            // "Neon Postgres" is two products.
            let listed = BUILT_IN.whole_words(text).map(|(span, _)| (&text[span], None));
            named.chain(listed).for_each(|(name, version)| self.add(Choice { name, node, version, is_outside }));
        }
    }

    fn add(&mut self, choice: Choice<'a>) {
        self.0.entry(choice.name.to_lowercase()).or_insert(choice);
    }

    pub(crate) fn get(&self, name: &str) -> Option<Choice<'a>> {
        self.0.get(&name.to_lowercase()).copied()
    }

    /// Those that the built-in list lacks. An unknown acronym is likelier a format, such as PDF, than a product.
    pub(crate) fn unlisted(&self) -> impl Iterator<Item = &'a str> {
        let names = self.0.values().map(|choice| choice.name);
        let is_familiar = |name: &str| BUILT_IN.whole_words(name).any(|(_, technology)| technology.is_familiar);
        names.filter(move |name| {
            name.len() > 1 && name.contains(char::is_lowercase) && !BUILT_IN.knows(name) && !is_familiar(name)
        })
    }
}
