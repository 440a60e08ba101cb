use std::cell::LazyCell;

use kleene_lint::Severity::{Error, Info, Warning};
use kleene_lint::{Severity, Sink, check};
use kleene_syntax::Span;
use kleene_syntax::wording::{code, quoted};
use kleene_syntax::yaml::Node;
use rustc_hash::FxHashMap;

use super::ReportRow;
use crate::model::members::Artifact;
use crate::model::members::Artifact::*;
use crate::model::set::Set;
use crate::prose::business::names_trade;
use crate::prose::copies::{CopiedText, Originals};
use crate::prose::leaks::{Leak, Leaks, is_a_data_model};
use crate::prose::{Trail, for_each_text};

check! {
    /// Content in one file of a set that belongs to another file's readers.
    ///
    /// Each file has its audience, and those who implement must not see what will test them. Errors are keys
    /// of another artifact, source paths and code in scenarios, and a scenario's text copied whole or at length,
    /// or a behaviour's into the architecture. Warnings are shorter copies, paths of other files and bare names
    /// of source files in scenarios, business goals in the tech file, and architecture decisions in scenarios.
    /// Code in quotation marks, and a path in none of the project's folders, may be a user's own, and are warnings too.
    /// Such a path is an info if its file is no source code.
    /// What a scenario quotes, such as a message, may be repeated. `success_scenarios` and `blast_radius` belong
    /// in the features file.
    ///
    /// A business goal is a warning if it has a word of trade, such as "revenue", that the features do not use. In other
    /// words it is an info: a sentence that names nothing technical, and has two of these signs: it speaks as the
    /// company, it sets a target, and its words are foreign to the features.
    ///
    /// In a scenario, a name like a class's and a technology of the set's own stack are warnings. In the architecture,
    /// so is a sentence that tells of a user's act and its result. Where these are less clear, they are infos. So are
    /// a person's acts, told one after another in the architecture or the tech file, and a sentence of a scenario in
    /// which its writers say what they did or why.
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
    traits: Some(ReportRow::new("Each file keeps to its audience", &[])),
}

/// Keys that mark a kind of content, and where that belongs. `None` is outside the set.
struct ContentMarks {
    content: &'static str,
    home: Option<Artifact>,
    /// At the top of a file or in one of its entries.
    keys: &'static str,
    /// Only at the top, since an entry may use these words otherwise.
    top_keys: &'static str,
    /// The files that must not have it.
    foreign_in: &'static [(Artifact, Severity)],
}

const MARKS: [ContentMarks; 7] = [
    ContentMarks {
        content: "architecture",
        home: Some(Architecture),
        keys: "stack tech_stack technology technologies architecture topology deployment_units",
        top_keys: "platforms integrations deployment observability agentic technical_risks",
        foreign_in: &[(Features, Error), (Scenarios, Warning)],
    },
    ContentMarks {
        content: "an architecture decision",
        home: Some(Architecture),
        keys: "design_decisions architecture_decisions adr",
        top_keys: "decisions principles",
        foreign_in: &[(Scenarios, Warning)],
    },
    ContentMarks {
        content: "implementation detail",
        home: Some(Tech),
        keys: "libraries key_files file_path project_structure data_model implementation implementation_notes implementation_details",
        top_keys: "components feature_mapping",
        foreign_in: &[(Features, Error), (Scenarios, Error)],
    },
    ContentMarks {
        content: "scenario content",
        home: Some(Scenarios),
        keys: "pass_criteria expected_behavior feature_gates",
        top_keys: "scenarios new_scenarios",
        foreign_in: &[(Architecture, Error), (Tech, Error), (Plan, Error)],
    },
    ContentMarks {
        content: "feature behaviour",
        home: Some(Features),
        keys: "behaviors behaviours success_scenarios acceptance_criteria user_stories",
        top_keys: "",
        foreign_in: &[(Architecture, Error)],
    },
    ContentMarks {
        content: "feature content",
        home: Some(Features),
        keys: "success_scenarios blast_radius",
        top_keys: "",
        foreign_in: &[(Tech, Error), (Plan, Error)],
    },
    ContentMarks {
        content: "a business goal or market context",
        home: None,
        keys: "business_goals business_value strategic_goals personas",
        top_keys: "vision",
        foreign_in: &[(Tech, Warning)],
    },
];

fn run(set: &Set<'_>, sink: &mut Sink<'_>) {
    let (originals, leaks) = (LazyCell::new(|| Originals::new(set)), Leaks::new(set));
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
            let may_be_copy =
                matches!(artifact, Architecture | Tech | Plan) && text.contains(' ') && !may_repeat(trail);
            let copy = may_be_copy.then(|| originals.copy_in(text, artifact == Architecture)).flatten();
            copy.iter().for_each(|copy| report_copy(set, sink, trail, node, copy));
            let is_copied = |leak: &Leak| copy.as_ref().is_some_and(|copy| copy.part.meets(leak.span));
            for leak in leaks.leaks_in(artifact, trail, text).iter().filter(|leak| !is_copied(leak)) {
                report_leak(set, sink, trail, node, leak);
            }
        });
    }
}

fn report_leak(set: &Set<'_>, sink: &mut Sink<'_>, trail: &Trail<'_>, node: Node<'_>, leak: &Leak) {
    let advice = match leak.home {
        Some(Tech) => format!("Say what can be observed, and leave the rest to {}.", set.file_name(Tech)),
        Some(home) => format!("Move it to {}.", set.file_name(home)),
        None => "Move it to the product's documents.".to_owned(),
    };
    let message = format!(
        "{} {} {}, which readers of this file should not see. {advice}",
        quoted(&node.text().unwrap_or_default()[leak.span]),
        if leak.severity == Info { "may be" } else { "is" },
        leak.what
    );
    set.report_part(sink, node, node.span_of(leak.span), message).severity(leak.severity).data("field", trail.field());
}

/// Names are repeated on purpose, and V7 judges the lists of ids.
fn may_repeat(trail: &Trail<'_>) -> bool {
    trail.keys().any(|key| matches!(key.rsplit('_').next(), Some("name" | "ids")))
}

fn report_copy(set: &Set<'_>, sink: &mut Sink<'_>, trail: &Trail<'_>, node: Node<'_>, copy: &CopiedText<'_>) {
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

/// A key of several words means the same in the singular. One word, such as `library`, may be the product's own.
fn is_same_key(written: &str, known: &str) -> bool {
    written.eq_ignore_ascii_case(known)
        || (known.contains('_') && written.trim_end_matches('s').eq_ignore_ascii_case(known.trim_end_matches('s')))
}

/// Gives the spans of the entries that it reported, in order.
fn foreign_keys(set: &Set<'_>, sink: &mut Sink<'_>, artifact: Artifact, root: Node<'_>) -> Vec<Span> {
    // Deeper down, and in a data model, such words are the product's own.
    let lists = root.entries().filter(|section| !is_a_data_model(section)).flat_map(|section| section.value.items());
    let entries = lists.flat_map(|item| {
        std::iter::once(item).chain(
            ["scenarios", "behaviors", "tasks"].into_iter().filter_map(move |key| item.get(key)).flat_map(Node::items),
        )
    });
    let (mut reported, mut by_key) = (Vec::<Span>::new(), FxHashMap::default());
    for (entry, is_top) in
        root.entries().map(|entry| (entry, true)).chain(entries.flat_map(Node::entries).map(|entry| (entry, false)))
    {
        let marks_it = |marks: &&ContentMarks| {
            let is_listed = |keys: &str| keys.split_whitespace().any(|key| is_same_key(entry.name(), key));
            let is_business = marks.home.is_none() && names_trade(entry.name(), set.domain());
            is_listed(marks.keys) || (is_top && is_listed(marks.top_keys)) || is_business
        };
        // The same few keys come in every entry.
        let found = *by_key.entry((entry.name(), is_top)).or_insert_with(|| {
            MARKS
                .iter()
                .filter(marks_it)
                .find_map(|marks| Some((marks, marks.foreign_in.iter().find(|(file, _)| *file == artifact)?.1)))
        });
        // A list of ids only refers to content elsewhere.
        let has_content = || {
            entry.value.leaves().any(|leaf| {
                leaf.filled_text()
                    .is_some_and(|text| text.contains([' ', '/']) || !text.contains(|c: char| c.is_ascii_digit()))
            })
        };
        let Some((marks, severity)) =
            found.filter(|_| has_content() && !reported.iter().take(20).any(|outer| outer.contains(entry.span())))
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

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::members::Artifact::*;
    use crate::testing::{check_faults, edited, summary};

    #[test]
    fn keys_code_and_copies_belong_elsewhere() {
        let faults = [
            ((Features, "scope:", "stack: [{ technology: Zorblatt }]\nscope:"), "stack"),
            (
                (Architecture, "Sends reminders.", "One reminder goes out two days before the due date."),
                "One reminder goes out two days before the due date",
            ),
            ((Tech, "feature_mapping:", "pass_criteria: [It lends]\nfeature_mapping:"), "pass_criteria"),
            ((Scenarios, "A search with", "A search in src/find.rs with"), "src/find.rs"),
            ((Scenarios, "A search with", "A call of find_books(q) with"), "find_books"),
            (
                (Plan, "An empty service that runs.", "Soon two readers ask for the last copy, and only one gets it"),
                "two readers ask for the last copy, and only one gets it",
            ),
        ];
        check_faults(&CHECK, &[], &faults);
        let likely =
            [(Tech, "Lends and", "Wins market share and"), (Scenarios, "A search with", "We chose that a search with")];
        assert_eq!(summary(&edited(&likely)), ["V8 warning We chose", "V8 warning market share"]);
    }

    #[test]
    fn a_path_outside_the_project_may_be_a_users_own() {
        let upload = (Scenarios, "A search with", "After an upload of homework/main.py, a search with");
        assert_eq!(summary(&edited(&[upload])), ["V8 warning homework/main.py"]);
        let with = |text| summary(&edited(&[(Scenarios, "A search with", text)]));
        assert_eq!(with("With scans/cover.png, a search with"), ["V8 info scans/cover.png"]);
        assert_eq!(with("With src/schema.proto, a search with"), ["V8 warning src/schema.proto"]);
    }

    #[test]
    fn a_word_of_business_is_foreign_unless_the_features_use_it() {
        let goal = (Tech, "Lends and", "Lifts annual revenue by 15% and");
        assert_eq!(summary(&edited(&[goal])), ["V8 warning revenue"]);
        assert_eq!(summary(&edited(&[goal, (Features, "A way for", "Revenue is shown. A way for")])), [""; 0]);
        assert_eq!(summary(&edited(&[(Tech, "Lends and", "Fills revenue_total for the supermarket and")])), [""; 0]);
    }

    #[test]
    fn a_business_goal_in_any_words_is_told_by_its_form() {
        let with = |text| summary(&edited(&[(Tech, "components:", text)]));
        for goal in [
            "notes: This is how we win back the town and lift donations by 15%\ncomponents:",
            "notes: Our goal is to double paid subscriptions before winter\ncomponents:",
            "notes: A premium tier brings in £40,000 a year from schools\ncomponents:",
        ] {
            assert_eq!(with(goal), [format!("V8 info {}", &goal["notes: ".len()..goal.find('\n').unwrap()])]);
        }
        assert_eq!(with("notes: It wins the student market\ncomponents:"), ["V8 warning market"]);
        assert_eq!(with("notes: The API adds 5% of market share\ncomponents:"), ["V8 warning market share"]);
        assert_eq!(with("market_size: Large\ncomponents:"), ["V8 warning market_size"]);
        for note in [
            "notes: We retry three times with backoff and store the remote id\ncomponents:",
            "notes: Rounds amounts half up and keeps them as whole pence\ncomponents:",
            "notes: The API fetches market data\ncomponents:",
            "notes: Sends marketing mail only after consent\ncomponents:",
        ] {
            assert_eq!(with(note), [""; 0], "{note}");
        }
    }

    #[test]
    fn a_scenario_names_no_class_and_nothing_of_the_stack() {
        let with = |text| summary(&edited(&[(Scenarios, "A search with no match offers to clear the filters.", text)]));
        assert_eq!(
            with("LoanRepository writes to PostgreSQL, and shelfmark serves the result."),
            ["V8 warning LoanRepository", "V8 warning PostgreSQL", "V8 info shelfmark"]
        );
        assert_eq!(with("A LoanBook is made, and findBook runs."), ["V8 info LoanBook", "V8 info findBook"]);
        assert_eq!(with("A reader with an iPhone gets mail from Postmark, and signs in with GitHub."), [""; 0]);
    }

    #[test]
    fn the_tech_file_shows_a_name_to_be_a_class_and_the_features_show_it_to_be_none() {
        let scenario = (Scenarios, "A search with", "The LoanBook search with");
        assert_eq!(summary(&edited(&[scenario, (Tech, "name: desk", "name: LoanBook")])), ["V8 warning LoanBook"]);
        assert_eq!(summary(&edited(&[scenario, (Features, "A way for", "LoanBook is a way for")])), [""; 0]);
    }

    #[test]
    fn a_name_with_underscores_counts_only_if_the_data_model_has_it() {
        let scenario = (Scenarios, "A search with", "With dry_run and a row in loan_events, a search with");
        let model = (Tech, "components:", "data_model: { entities: [{ name: loan_events }] }\ncomponents:");
        assert_eq!(summary(&edited(&[scenario, model])), ["V8 info loan_events"]);
    }

    #[test]
    fn the_architecture_does_not_tell_what_users_do() {
        let with = |text| summary(&edited(&[(Architecture, "Sends reminders.", text)]));
        for likely in ["When a reader taps Renew, they see the new date", "Given a late loan, then mail is sent"] {
            assert_eq!(with(likely), [format!("V8 warning {likely}")]);
        }
        for unsure in ["Readers can renew from the mail", "When a guest taps it, she sees a page"] {
            assert_eq!(with(unsure), [format!("V8 info {unsure}")]);
        }
        assert_eq!(with("Sends mail to readers and staff. The queue retries twice."), [""; 0]);
        let reason = (Architecture, "Three branches do not justify more.", "Readers use old phones.");
        assert_eq!(summary(&edited(&[reason])), [""; 0]);
    }

    #[test]
    fn one_act_of_a_person_after_another_may_be_a_behaviour_or_a_scenario() {
        let acts = "readers can pin titles they want, sort them into lists and send a list to a friend";
        let reason = (Architecture, "Three branches do not justify more.", acts);
        assert_eq!(summary(&edited(&[reason])), [format!("V8 info {acts}")]);

        let with = |text| summary(&edited(&[(Tech, "components:", text)]));
        let script = "notes: tester logs in as a reader, returns a late book, and should see the fine\ncomponents:";
        assert_eq!(with(script), ["V8 info tester logs in as a reader, returns a late book, and should see the fine"]);
        assert_eq!(with("notes: worker reads the queue, mails each reader and marks the row\ncomponents:"), [""; 0]);
        assert_eq!(with("notes: When locked, they are final\ncomponents:"), [""; 0]);
    }

    #[test]
    fn what_the_writers_of_a_scenario_did_and_why_may_be_a_decision() {
        let with = |text| summary(&edited(&[(Scenarios, "A search with no match offers to clear the filters.", text)]));
        let decision = "we kept one index for all branches, so order is stable";
        assert_eq!(with(decision), [format!("V8 info {decision}")]);
        for scenario in ["I searched twice, so I see both terms", "It says 'we looked everywhere'", "We see two titles"]
        {
            assert_eq!(with(scenario), [""; 0], "{scenario}");
        }
    }

    /// The findings when a scenario and the plan's goal have these texts.
    fn with_texts(scenario: &'static str, plan: &'static str) -> Vec<String> {
        summary(&edited(&[
            (Scenarios, "A search with no match offers to clear the filters.", scenario),
            (Plan, "An empty service that runs.", plan),
        ]))
    }

    #[test]
    fn a_literal_that_a_scenario_quotes_may_be_repeated() {
        let scenarios = [
            "The reader's page says 'we couldn't find any book that matches all of the filters you have set' in red.",
            "It says “we couldn't find any book that matches all of the filters you have set”.",
        ];
        for scenario in scenarios {
            for plan in [
                "It says \"we couldn't find any book that matches all of the filters you have set\" at last.",
                "Print that we couldn't find any book that matches all of the filters you have set.",
            ] {
                assert_eq!(with_texts(scenario, plan), [""; 0]);
            }
        }
        // Neither quotation marks around a copy nor a quotation inside it excuse it.
        let copy = "A reader's search for 'zzz' offers to clear the readers' filters";
        let quoted = "See \"A reader's search for 'zzz' offers to clear the readers' filters\"";
        assert_eq!(with_texts(copy, quoted), [format!("V8 error {copy}")]);
    }

    #[test]
    fn a_copy_that_may_have_another_source_is_a_warning() {
        let title = "A reader can clear the filters";
        assert_eq!(with_texts(title, title), [format!("V8 error {title}")]);
        assert_eq!(with_texts(title, "A reader can clear the filters and sort"), [format!("V8 warning {title}")]);
        let behavior = "Matching books are listed with the number of free copies";
        assert_eq!(with_texts(behavior, behavior), [format!("V8 warning {behavior}")]);
    }
}
