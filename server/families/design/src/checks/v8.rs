use kleene_lint::Severity::{Error, Warning};
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::Span;
use kleene_syntax::quotations::is_quote;
use kleene_syntax::wording::{code, quoted};
use kleene_syntax::words::run_spans;
use kleene_syntax::yaml::Node;

use crate::model::members::Artifact;
use crate::model::members::Artifact::*;
use crate::model::set::Set;
use crate::prose::copies::Originals;
use crate::prose::technologies::BUILT_IN;
use crate::prose::{for_each_text, is_among};

check! {
    /// Content in one file of a set that belongs to another file's readers.
    ///
    /// Each file has its audience, and those who implement must not see what will test them. Errors are keys
    /// of another artifact, source paths and code in scenarios, and a scenario's text copied whole or at length,
    /// or a behaviour's into the architecture. Warnings are shorter copies, paths of other files and bare names
    /// of source files in scenarios, business goals in the tech file, and architecture decisions in scenarios.
    /// What a scenario quotes, such as a message, may be repeated. `success_scenarios` and `blast_radius` belong
    /// in the features file.
    ///
    /// ```yaml bad
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, description: "The handler in src/search.rs returns results" }]
    /// ```
    ///
    /// ```yaml good
    /// //- scenarios.yaml
    /// scenarios: [{ id: S1, feature_ref: F1, description: "A reader finds a book by its title" }]
    /// ```
    code: "design/V8",
    severity: Error,
    reads: Set,
}

/// Keys that mark a kind of content, and where that belongs. `None` is outside the set.
struct Marks {
    content: &'static str,
    home: Option<Artifact>,
    /// At the top of a file or in one of its entries.
    keys: &'static str,
    /// Only at the top, since an entry may use these words otherwise.
    top_keys: &'static str,
    /// The files that must not have it.
    foreign_in: &'static [(Artifact, Severity)],
}

const MARKS: [Marks; 7] = [
    Marks {
        content: "architecture",
        home: Some(Architecture),
        keys: "stack tech_stack technology technologies architecture topology deployment_units",
        top_keys: "platforms integrations deployment observability agentic technical_risks",
        foreign_in: &[(Features, Error), (Scenarios, Warning)],
    },
    Marks {
        content: "an architecture decision",
        home: Some(Architecture),
        keys: "design_decisions architecture_decisions architecture_decision adr",
        top_keys: "decisions principles",
        foreign_in: &[(Scenarios, Warning)],
    },
    Marks {
        content: "implementation detail",
        home: Some(Tech),
        keys: "libraries key_files file_path file_paths project_structure data_model data_models implementation implementation_notes implementation_details",
        top_keys: "components feature_mapping",
        foreign_in: &[(Features, Error), (Scenarios, Error)],
    },
    Marks {
        content: "scenario content",
        home: Some(Scenarios),
        keys: "pass_criteria expected_behavior feature_gates",
        top_keys: "scenarios new_scenarios",
        foreign_in: &[(Architecture, Error), (Tech, Error), (Plan, Error)],
    },
    Marks {
        content: "feature behaviour",
        home: Some(Features),
        keys: "behaviors behaviours success_scenarios acceptance_criteria user_stories",
        top_keys: "",
        foreign_in: &[(Architecture, Error)],
    },
    Marks {
        content: "feature content",
        home: Some(Features),
        keys: "success_scenarios blast_radius",
        top_keys: "",
        foreign_in: &[(Tech, Error), (Plan, Error)],
    },
    Marks {
        content: "a business goal or market context",
        home: None,
        keys: "business_goals business_goal business_value strategic_goals market_context target_market competitors competitive_landscape personas",
        top_keys: "market vision",
        foreign_in: &[(Tech, Warning)],
    },
];

const BUSINESS_PHRASES: &[&str] = &[
    "market share",
    "addressable market",
    "target market",
    "go-to-market",
    "competitor",
    "competitive advantage",
    "business goal",
    "increase revenue",
    "grow revenue",
    "revenue growth",
    "revenue target",
    "reduce churn",
    "customer acquisition",
    "product-market fit",
];
const DECISION_PHRASES: &[&str] = &[
    "we decided",
    "we chose",
    "we opted",
    "was chosen over",
    "was chosen because",
    "architecture decision:",
    "design decision:",
];
const SOURCE_ENDINGS: &str =
    "rs py js jsx ts tsx mjs go java kt swift rb php cs cpp cc c h sql sh vue svelte scala ex dart";
const OTHER_ENDINGS: &str = "md yaml yml json toml xml ini env css html";

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let originals = Originals::new(set);
    for (artifact, root) in Artifact::ALL.into_iter().filter_map(|artifact| Some((artifact, set.root(artifact)?))) {
        let reported = foreign_keys(set, sink, artifact, root);
        let is_reported = |node: Node<'_>| {
            reported
                .get(reported.partition_point(|span| span.end() < node.span().end()))
                .is_some_and(|span| span.contains(node.span()))
        };
        for_each_text(root, &mut |trail, node, text| {
            if is_reported(node) {
                return;
            }
            let mut report = |part: Span, severity: Severity, what: &str, advice: String| {
                let message =
                    format!("{} is {what}, which readers of this file should not see. {advice}", quoted(&text[part]));
                set.report_part(sink, node, node.span_of(part), message)
                    .severity(severity)
                    .data("field", trail.field());
            };
            match artifact {
                Scenarios if trail.keys().next().is_some_and(|key| key == "groups" || key.ends_with("scenarios")) => {
                    let observable =
                        || format!("Say what can be observed, and leave the rest to {}.", set.file_name(Tech));
                    implementation_in(text)
                        .inspect(|&(part, severity, what)| report(part, severity, what, observable()));
                    phrase_in(text, DECISION_PHRASES).inspect(|&part| {
                        report(
                            part,
                            Warning,
                            "an architecture decision",
                            format!("Move it to {}.", set.file_name(Architecture)),
                        )
                    });
                }
                Tech => {
                    _ = phrase_in(text, BUSINESS_PHRASES).inspect(|&part| {
                        report(
                            part,
                            Warning,
                            "business or market context",
                            "Move it to the product's documents.".to_owned(),
                        )
                    })
                }
                _ => {}
            }
            // Names are repeated on purpose, and V7 judges the lists of ids.
            let may_repeat = trail.keys().any(|key| ["feature_name", "name", "scenario_ids", "ids"].contains(&key));
            if let Some(copy) = (matches!(artifact, Architecture | Tech | Plan) && !may_repeat)
                .then(|| originals.copy_in(text, artifact == Architecture))
                .flatten()
            {
                let message = format!(
                    "This is copied from {} ({}), which readers of this file should not see. Refer to it by its id.",
                    copy.owner,
                    set.cite(copy.original)
                );
                let finding = set
                    .report_part(sink, node, node.span_of(copy.part), message)
                    .severity(if copy.is_certain { Error } else { Warning })
                    .data("field", trail.field());
                set.link(finding, copy.original, "the original");
            }
        });
    }
}

/// Gives the spans of the entries that it reported, in order.
fn foreign_keys(set: &Set<'_>, sink: &mut Sink<'_>, artifact: Artifact, root: Node<'_>) -> Vec<Span> {
    // Deeper down, and in a data model, such words are the product's own.
    let lists = root
        .entries()
        .filter(|section| !section.name().starts_with("data_model"))
        .flat_map(|section| section.value.items());
    let entries = lists.flat_map(|item| {
        std::iter::once(item).chain(
            ["scenarios", "behaviors", "tasks"].into_iter().filter_map(move |key| item.get(key)).flat_map(Node::items),
        )
    });
    let mut reported: Vec<Span> = Vec::new();
    for (entry, is_top) in
        root.entries().map(|entry| (entry, true)).chain(entries.flat_map(Node::entries).map(|entry| (entry, false)))
    {
        let marks_it =
            |marks: &&Marks| is_among(entry.name(), marks.keys) || (is_top && is_among(entry.name(), marks.top_keys));
        let found = MARKS
            .iter()
            .filter(marks_it)
            .find_map(|marks| Some((marks, marks.foreign_in.iter().find(|(file, _)| *file == artifact)?.1)));
        // A list of ids only refers to content elsewhere.
        let has_content = entry.value.leaves().any(|leaf| {
            leaf.filled_text()
                .is_some_and(|text| text.contains([' ', '/']) || !text.contains(|c: char| c.is_ascii_digit()))
        });
        let Some((marks, severity)) =
            found.filter(|_| has_content && !reported.iter().take(20).any(|outer| outer.contains(entry.span())))
        else {
            continue;
        };
        let home = marks.home.map_or("the product's documents".to_owned(), |home| set.file_name(home));
        let message = format!(
            "{} holds {}, which readers of this file should not see. Move it to {home}.",
            code(entry.name()),
            marks.content
        );
        set.report(sink, entry.key, message)
            .severity(severity)
            .data("field", entry.name())
            .data("belongs_in", marks.home.map(Artifact::file_name));
        reported.push(entry.span());
    }
    reported.sort_unstable();
    reported
}

fn phrase_in(text: &str, phrases: &[&str]) -> Option<Span> {
    let lower = text.to_ascii_lowercase();
    phrases.iter().find_map(|phrase| Some(Span::at(lower.find(phrase)?, phrase.len())))
}

/// The worst file path or piece of code in a text.
fn implementation_in(text: &str) -> Option<(Span, Severity, &'static str)> {
    let classify = |span: Span| {
        let word = text[span].trim_end_matches(['.', ':', ')']).trim_start_matches('(');
        let span = Span::at(span.start() + text[span].find(word)?, word.len());
        let (stem, ending) = word.rsplit_once('.').unwrap_or_default();
        let is_address = word.contains("://")
            || word.split_once('/').is_some_and(|(host, _)| host.trim_start_matches('.').contains('.'));
        let is_file = !stem.is_empty() && !is_address && !word.contains('@') && !BUILT_IN.knows(word);
        // A route such as `/api/books.json` is part of what a user of the product sees.
        let has_folder = stem.contains('/') && !word.starts_with('/');
        let callee = word.split_once('(').map(|(callee, _)| callee).filter(|callee| {
            // Neither "eBook(s)" nor "etc.(see above)" is a call.
            let is_prose = callee.ends_with(['.', ':']) || word.ends_with("(s") || word.ends_with("(es");
            !is_prose
                && callee.starts_with(char::is_alphabetic)
                && callee.chars().all(|c| c.is_alphanumeric() || "._:".contains(c))
        });
        let is_identifier = |name: &str| {
            name.contains(['_', '.', ':'])
                || (name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase))
                || text[span.end()..].starts_with(')') && word.ends_with('(')
        };
        if is_file
            && SOURCE_ENDINGS.split(' ').any(|known| known == ending)
            && (has_folder || (ending.len() > 1 && !word.starts_with('/')))
        {
            // A bare name may be a user's upload or download, or a web site.
            Some((span, if has_folder { Error } else { Warning }, "a source file"))
        } else if let Some(callee) = callee.filter(|callee| is_identifier(callee)) {
            Some((Span::at(span.start(), callee.len()), Error, "code"))
        } else {
            (is_file && has_folder && is_among(ending, OTHER_ENDINGS)).then_some((span, Warning, "a file path"))
        }
    };
    let statement = [("SELECT ", " FROM "), ("INSERT ", "INTO "), ("UPDATE ", " SET "), ("```", "")]
        .into_iter()
        .find_map(|(start, next)| {
            let at = text.find(start).filter(|&at| text[at..].contains(next))?;
            Some((Span::at(at, text[at..].lines().next()?.len()), Error, "code"))
        });
    let has_punctuation = text.trim_end_matches(['.', '\n']).contains(['.', '(']);
    statement.or_else(|| {
        run_spans(text, |c| !(c.is_whitespace() || is_quote(c) || ",;`".contains(c)))
            .filter(|_| has_punctuation)
            .filter_map(classify)
            .min_by_key(|&(_, severity, _)| severity)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_code_are_told_from_prose() {
        let found = |text: &'static str| implementation_in(text).map(|(span, severity, _)| (&text[span], severity));
        assert_eq!(found("See docs/a.md and (src/auth/login.ts)."), Some(("src/auth/login.ts", Error)));
        assert_eq!(found("It is in “src/find.rs”."), Some(("src/find.rs", Error)));
        assert_eq!(found("It calls db.findUser(id) once"), Some(("db.findUser", Error)));
        assert_eq!(found("Then render() returns"), Some(("render", Error)));
        assert_eq!(found("It reads config/app.yaml."), Some(("config/app.yaml", Warning)));
        assert_eq!(found("The user downloads backup.sql."), Some(("backup.sql", Warning)));
        for prose in [
            "The page loads cdn.example.com/app.js",
            "Their eBook(s) and iPhone(s), maps etc.(if any)",
            "The user(s) open /api/books.json and/or https://a.example/b.js",
            "Built on Node.js, e.g. v1.2. Mail a@b.py",
            "Upload report.pdf or plan.yaml (twice)",
        ] {
            assert_eq!(found(prose), None, "{prose}");
        }
    }
}
