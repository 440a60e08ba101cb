use kleene_lint::{Severity, Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::quoted;

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::set::Set;
use crate::prose::domain::describes_product;
use crate::prose::for_each_text;
use crate::prose::mentions::Finder;

check! {
    /// A technology that is named in the features file.
    ///
    /// Features say what the product does, so that they outlive the choice of how. Names come from a list
    /// of several hundred, the set's own stack and libraries, and the setting `design.technologies`;
    /// `design.allowed_names` lets one through. `blast_radius` is not read.
    ///
    /// A name that a person or a place may bear, such as Kafka or Cordova, is an error only if the set has chosen it,
    /// it has a version, or it is plainly a tool, as in "using Kafka". One that is an everyday word, such as Go or Room,
    /// needs a version, or must be both chosen and used as a tool, as in "cached in Room". Weaker evidence gives a
    /// warning or an info. An unknown name where a tool would stand, as in "indexed in Vespa", is an info.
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

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let Some(root) = set.root(Artifact::Features) else { return };
    let finder = Finder::new(set);
    for_each_text(root, &mut |trail, node, text| {
        let mentions = if describes_product(trail) { finder.mentions(text) } else { Vec::new() };
        let spans = node.spans_of(&mentions.iter().map(|mention| mention.span).collect::<Vec<Span>>());
        for (mention, span) in mentions.iter().zip(spans) {
            let name = quoted(&text[mention.span]);
            let chosen = mention.chosen_at().map(|node| format!(" (see {})", set.cite(node))).unwrap_or_default();
            let (claim, advice) = match mention.severity {
                Severity::Error => ("is a technology", "Say"),
                Severity::Warning => ("may be a technology", "Say"),
                Severity::Info => ("may be a technology", "If it is, say"),
            };
            let message = format!(
                "{name} {claim}{chosen}, which ties this feature to one way of building it. {advice} what the user gets, and leave the name to the architecture."
            );
            let finding = set.report_part(sink, node, span, message).severity(mention.severity);
            finding.data("field", trail.field()).data("name", mention.name.as_str());
            mention.chosen_at().map(|node| set.link(finding, node, "chosen here"));
        }
    });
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
            ((Features, "to one reader", "by a service in Rust to one reader"), "Rust"),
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

    /// Each row is a feature's description, and its findings in a set that has chosen these libraries.
    #[track_caller]
    fn check(libraries: &'static str, rows: &[(&'static str, &str)]) {
        let found = |text: &'static str| {
            let edits = [
                (Tech, "libraries:…components:", libraries),
                (Features, "Readers find a book by title or author.", text),
            ];
            summary(&edited(&edits)).join(", ").replace("V1 ", "")
        };
        let wrong = rows.iter().map(|&(text, expected)| (text, expected, found(text))).filter(|row| row.1 != row.2);
        assert_eq!(wrong.collect::<Vec<_>>(), []);
    }

    #[test]
    fn a_listed_word_that_the_set_has_not_chosen_is_certain_only_with_a_version() {
        let rows = [
            ("It runs on react 18.2, and is written in Swift 6.", "error react, error Swift"),
            ("Loans are kept by a service in Go.", "warning Go"),
            ("A member picks a colour, such as Amber or Neon.", ""),
            ("The hall is lit in Neon.", "info Neon"),
            ("Offers an Express Checkout button, and React widgets", "info React"),
            ("It shows photos of Apollo 11, from the Phoenix Gazette.", ""),
            ("Go to the list. React to a post with a swift reply. Go 3 steps back. Press GO.", ""),
            ("The menu lists Mocha 3.50, and so on.", "info Mocha"),
            ("Guest Express Checkout", ""),
            ("She fills a Flask, and presses the “React” button.", ""),
            ("A storybook for restful sleep keeps its core data in a zig-zag list.", ""),
            ("It is sent over an API with SSO, by IP address, or sign in with Google or GitHub.", ""),
        ];
        check("libraries: [axum 1]\n", &rows);
    }

    #[test]
    fn a_chosen_word_is_judged_by_its_role() {
        let rows = [
            ("Loans are cached in Room.", "error Room"),
            ("Each room is listed. Loans are saved using Room.", "error Room"),
            ("Loans are kept in Room 2.6.", "error Room"),
            ("Loans are saved in Room.", "warning Room"),
            ("Bottles come with Flask.", "info Flask"),
            ("A Flask service lists them.", "warning Flask"),
            ("Each room is listed. Loans are kept in Room.", "info Room"),
            ("Flask serves the list.", "info Flask"),
            ("A guest picks a Room, and meets us in Room 4 or Room 1.12. Lists are sorted by Room.", ""),
            ("Hikers borrow a Flask. Flask sizes are shown.", ""),
        ];
        check("libraries: [Room 2.6.1, Flask 3.0]\n", &rows);
    }

    #[test]
    fn a_library_named_by_an_ordinary_word_needs_a_sign_that_it_is_meant() {
        let rows = [
            ("A reader requests a book with one click, and taps Next. Requests come next.", ""),
            ("Covers are fetched using requests.", "warning requests"),
            ("The pages are built on Next.", "warning Next"),
            ("Copies show in real-time.", "info real-time"),
            ("Lists are read by csv2.", "error csv2"),
        ];
        check("libraries: [requests 2.32, next 15, click 8, real-time 1, csv2 1]\n", &rows);
    }

    #[test]
    fn an_unknown_name_where_a_tool_would_stand_is_unsure() {
        let rows = [
            ("Forms are read with Textract and indexed in Vespa.", "info Textract, info Vespa"),
            ("Uses Acme Vision to read covers, and a Quuxly queue.", "info Acme Vision, info Quuxly"),
            ("It takes cards from Canon and Nikon bodies, for clubs in Leeds.", ""),
            ("Loans end on Monday, with an AI-written note for Anna. The catalogue opens in Catalogue.", ""),
        ];
        check("libraries: [axum 1]\n", &rows);
    }

    #[test]
    fn a_listed_name_in_no_technical_role_may_be_a_namesake() {
        let rows = [
            ("Readers ask when Kafka was first reviewed.", "info Kafka"),
            ("Dockers in Cordova book a shift.", "info Cordova"),
            ("Boats are built in Cordova, and go via Braintree.", "warning Cordova, info Braintree"),
            ("A keeper feeds the python. Fans of Monty Python read Franz Kafka.", ""),
            ("A tune in C# shows its RDS text.", "info C#, info RDS"),
            ("Loans are sent to a Kafka topic.", "info Kafka"),
            ("Loans are sent using Kafka, by a job written in Python.", "error Kafka, error Python"),
            (
                "There is a Redis-backed list, and PostgreSQL and Kubernetes too.",
                "error Redis, error PostgreSQL, error Kubernetes",
            ),
        ];
        check("libraries: [axum 1]\n", &rows);
        let own = [("Loans are sent to Kafka.", "error Kafka"), ("Fans read Franz Kafka.", "warning Kafka")];
        check("libraries: [Kafka 4]\n", &own);
    }
}
