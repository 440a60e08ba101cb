use kleene_lint::{Severity, Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::quoted;
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::ReportRow;
use crate::model::architecture::stack;
use crate::model::libraries::libraries;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::prose::technologies::{BUILT_IN, Mention, Technology, Vocabulary};
use crate::prose::vagueness::is_vague;
use crate::prose::{for_each_text, is_among};

check! {
    /// A technology that is named in the features file.
    ///
    /// Features say what the product does, so that they outlive the choice of how. Names come from a list
    /// of several hundred, the set's own stack and libraries, and the setting `design.technologies`;
    /// `design.allowed_names` lets one through. A word that is also English, such as Go, needs a version or a
    /// capital in mid-sentence, and where it could still be meant otherwise the finding is a warning.
    /// `blast_radius` is not read.
    ///
    /// ```yaml bad
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, description: Results come from Elasticsearch. }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    ///
    /// ```yaml good
    /// //- features.yaml
    /// features: [{ id: F1, name: Search, description: Results appear as the reader types. }]
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1 }]
    /// ```
    code: "design/V1",
    severity: Error,
    reads: Set,
    traits: Some(ReportRow::new("Features name no technology", &[Artifact::Features])),
}

const SECTIONS: [&str; 4] = ["identity", "invariants", "scope", "features"];
/// A stack may list these, but users meet them, so features may name them too.
const USERS_WORDS: &str = "api sso ip oauth oidc saml google github gitlab apple microsoft facebook linkedin okta slack email sms web ios android json yaml csv pdf markdown html http https git";
/// What a stack says in place of a name.
const NO_NAMES: &str = "custom none native browser internal standard default local manual built-in in-house n/a";

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Features) else { return };
    let options = &set.settings.options;
    let own = own_names(set);
    let unvetted = own.keys().filter(|name| !BUILT_IN.knows(name)).map(|name| Technology {
        name: name.clone(),
        is_unvetted: true,
        ..Technology::default()
    });
    let added =
        options.technologies.iter().flatten().map(|name| Technology { name: name.clone(), ..Technology::default() });
    let extra = Vocabulary::new(added.chain(unvetted).collect());
    let is_allowed =
        |name: &str| options.allowed_names.iter().flatten().any(|allowed| allowed.eq_ignore_ascii_case(name));

    for_each_text(root, &mut |trail, node, text| {
        let is_read = trail.keys().next().is_some_and(|section| SECTIONS.contains(&section))
            && trail.keys().all(|key| !["blast_radius", "id", "depends_on"].contains(&key));
        if !is_read {
            return;
        }
        let mut mentions: Vec<Mention<'_>> = BUILT_IN
            .mentions(text)
            .chain(extra.mentions(text))
            .filter(|mention| !mention.technology.is_generic)
            .collect();
        // "React Native" is one mention.
        mentions.sort_by_key(|mention| (mention.span.start(), usize::MAX - mention.span.end(), !mention.is_certain));
        mentions.dedup_by(|next, first| next.span.start() < first.span.end());
        mentions.retain(|mention| !is_allowed(&mention.technology.name));
        let spans = node.spans_of(&mentions.iter().map(|mention| mention.span).collect::<Vec<Span>>());
        for (mention, span) in mentions.iter().zip(spans) {
            let (name, source) = (
                quoted(&text[mention.span]),
                own.get(&mention.technology.name.to_lowercase()).or(own.get(&mention.technology.name)),
            );
            let chosen = source.map(|&node| format!(" (see {})", set.cite(node))).unwrap_or_default();
            let claim = if mention.is_certain { "is a technology" } else { "may be a technology" };
            let message = format!(
                "{name} {claim}{chosen}, which ties this feature to one way of building it. Say what the user gets, and leave the name to the architecture."
            );
            let finding = set
                .report_part(sink, node, span, message)
                .data("field", trail.field())
                .data("name", mention.technology.name.as_str());
            finding.severity(if mention.is_certain { Severity::Error } else { Severity::Warning });
            source.map(|&node| set.link(finding, node, "chosen here"));
        }
    });
}

/// The names in the set's own stack and libraries, without their versions.
fn own_names<'a>(set: &Set<'a>) -> FxHashMap<String, Node<'a>> {
    let of_stack = set.root(Artifact::Architecture).into_iter().flat_map(stack).filter_map(|choice| choice.value);
    let of_libraries =
        set.root(Artifact::Tech).into_iter().flat_map(libraries).map(|library| (library.name, library.token));
    let mut names = FxHashMap::default();
    for (text, node) in of_stack.filter_map(|node| Some((node.text()?, node))).chain(of_libraries) {
        // What follows a bracket or a dash is a remark.
        let named = text.split(['(', '—', ';']).next().unwrap_or(text);
        for part in named.split([',', '&']).flat_map(|part| {
            [" + ", " / ", " with ", " and ", " on ", " via ", " or "]
                .iter()
                .fold(vec![part], |parts, joint| parts.iter().flat_map(|part| part.split(joint)).collect())
        }) {
            let is_version = |word: &&str| {
                word.trim_start_matches(['v', '^', '~', '>', '=']).starts_with(|c: char| c.is_ascii_digit())
            };
            let words: Vec<&str> = part.split_whitespace().take_while(|word| !is_version(word)).collect();
            let name = words.join(" ");
            if name.len() > 1
                && !is_vague(&name)
                && !is_among(&name, NO_NAMES)
                && !words.iter().any(|word| is_among(word, USERS_WORDS))
            {
                names.entry(name).or_insert(node);
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, edited, summary};

    #[test]
    fn listed_and_chosen_names_are_found_and_the_settings_have_their_say() {
        let faults = [
            ((Features, "by title or author", "in a redis cache"), "redis"),
            ((Features, "to one reader", "by a service in Go to one reader"), "Go"),
            ((Features, "[Search,", "[Blue-green deployment,"), "Blue-green deployment"),
            ((Features, "Matching books are", "With shelfmark 2.1, books are"), "shelfmark"),
        ];
        check_faults(&CHECK, &[], &faults);
        let with_settings = |settings: &str| {
            summary(&format!(
                "{}//- .kleene.yaml\ndesign: {settings}\n",
                edited(&[(Features, "by title", "in Kafka or Quuxify by title")])
            ))
        };
        assert_eq!(with_settings("{ technologies: [quuxify], allowed_names: [kafka] }"), ["V1 error Quuxify"]);
    }

    #[test]
    fn a_library_named_by_an_ordinary_word_needs_a_sign_that_it_is_meant() {
        let libraries = (Tech, "libraries:…components:", "libraries: [requests 2.32, next 15, click 8, real-time 1]\n");
        let with = |text| summary(&edited(&[libraries, (Features, "Readers find a book by title or author.", text)]));
        assert_eq!(with("A reader requests a book with one click, and taps Next. Requests come next."), [""; 0]);
        assert_eq!(with("Covers are fetched using requests."), ["V1 warning requests"]);
        assert_eq!(with("The pages are built on Next."), ["V1 warning Next"]);
        assert_eq!(with("Copies show in real-time."), ["V1 warning real-time"]);
    }
}
