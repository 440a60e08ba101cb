//! Lists of the names of technologies, and finding those names in a text.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use kleene_syntax::Span;

use super::grammar::is_coined;

pub(crate) static BUILT_IN: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(read(include_str!("technologies.txt"))));

#[derive(Clone, Default)]
pub(crate) struct Technology {
    pub(crate) name: String,
    /// Also an ordinary word.
    pub(crate) is_english: bool,
    /// Nothing else has this name.
    pub(crate) is_unique: bool,
    /// A way of building, and no product.
    pub(crate) is_pattern: bool,
    /// It comes from the set, so nothing is known of it but its spelling.
    pub(crate) is_unlisted: bool,
    pub(crate) is_agentic: bool,
    pub(crate) is_language: bool,
    /// A kind of thing or a standard, and no product.
    pub(crate) is_generic: bool,
    /// Users meet it, so features may name it.
    pub(crate) is_familiar: bool,
}

pub(crate) struct Vocabulary {
    technologies: Vec<Technology>,
    matcher: Option<AhoCorasick>,
}

fn read(data: &str) -> Vec<Technology> {
    let (mut technologies, mut tags) = (Vec::new(), "");
    for line in data.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            tags = line;
            continue;
        }
        let [is_english, is_agentic, is_generic, is_familiar, is_language, is_unique, is_pattern] =
            ["english", "agentic", "generic", "familiar", "language", "unique", "pattern"]
                .map(|tag| tags.contains(tag));
        technologies.extend(line.split(", ").map(|name| Technology {
            name: name.to_owned(),
            is_english,
            is_agentic,
            is_generic,
            is_familiar,
            is_language,
            is_pattern,
            // An acronym, such as RDS, has many meanings.
            is_unique: is_unique
                || (is_coined(name) && name.contains(|c: char| c.is_lowercase() || c.is_ascii_digit())),
            is_unlisted: false,
        }));
    }
    technologies
}

impl Vocabulary {
    pub(crate) fn new(mut technologies: Vec<Technology>) -> Vocabulary {
        technologies.retain(|technology| technology.name.contains(char::is_alphabetic));
        let matcher = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(technologies.iter().map(|technology| &technology.name))
            .ok();
        Vocabulary { technologies, matcher }
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.whole_words(name).any(|(span, _)| span.len() == name.len())
    }

    /// Every name that stands as whole words, however it is meant.
    pub(crate) fn whole_words<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Span, &'a Technology)> {
        let found = self.matcher.iter().flat_map(move |matcher| matcher.find_overlapping_iter(text));
        found.map(|found| (Span::from(found.range()), &self.technologies[found.pattern()])).filter(
            |&(span, technology)| {
                let (before, after) = (&text[..span.start()], &text[span.end()..]);
                let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                    || after.starts_with(|c: char| c.is_alphabetic() || c == '_');
                let is_acronym = !technology.name.contains(char::is_lowercase);
                !is_joined && (!is_acronym || text[span] == technology.name)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_has_several_hundred_names_and_none_twice() {
        let mut names: Vec<String> =
            BUILT_IN.technologies.iter().map(|technology| technology.name.to_lowercase()).collect();
        names.sort();
        assert!(names.len() > 400);
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn names_are_whole_words() {
        let text = "Redistribute a redis-backed cache in C++ and GPT-4o, not ecs";
        assert_eq!(
            BUILT_IN.whole_words(text).map(|(span, _)| &text[span]).collect::<Vec<_>>(),
            ["redis", "C++", "GPT"]
        );
    }
}
