use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::code;

use crate::model::outline::{Statement, weighed};
use crate::model::pack::Pack;
use crate::model::sources::{SourceStanding, Url, work};
use crate::model::topic::Topic;
use crate::model::verdict::Verdict;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, MAJOR, MINOR, Outcome, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack cites no source, or an address that is made up or second-hand.
    ///
    /// Its claims cannot be traced to anyone who would know.
    ///
    /// Whether an address answers cannot be settled offline. Each earns its part if it is well formed, is no
    /// placeholder such as `example.com`, and is not on a site where anyone may post. An address without `https://` is
    /// unsure. The defect is major for sources that are named without an address, and critical for a pack with none.
    ///
    /// A pack that cites only files of its own project has sources, but none that the rubric counts. That is one major
    /// defect here. `library`, `setup` and `api_sources` then lose their points without a defect of their own.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// Source: https://tinylru.dev/api
    /// ```
    code: "quality/urls",
    severity: Warning,
    reads: Pack,
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Accuracy, 10, "Valid, official URLs").evidence_only(),
        Criterion::new(Rubric::Philosophy, Category::SourceQuality, 10, "Official sources").evidence_only(),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Sources,
    severity: CRITICAL,
    fault: "No source is cited, so nothing here can be checked",
    remedy: "Add the addresses of the official docs",
    may: "give the address of a source",
    heading: "Sources",
    skeleton: "1. [title, section and version]: [URL]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    if pack.urls.is_empty() {
        return without_addresses(pack);
    }
    let has_any = pack.urls.iter().any(|url| url.standing != SourceStanding::Invalid);
    let judge = |url: &Url<'_>| match url.standing {
        SourceStanding::Plausible => Outcome::Met,
        SourceStanding::SecondHand => {
            Outcome::Unmet(Defect::new(MINOR, url.span, "This is no official source", "Cite the maker's own docs"))
        }
        SourceStanding::Invalid => Outcome::Unmet(Defect::new(
            if has_any { MAJOR } else { CRITICAL },
            url.span,
            format!("{} is malformed or a placeholder", code(url.text)),
            "Give the real address",
        )),
    };
    Assessment::each("URLs are well formed and may be official", pack.urls.iter().map(judge))
}

fn without_addresses(pack: &Pack<'_>) -> Assessment {
    let statements = &pack.outline.statements;
    let has_a_site =
        |it: &&Statement| it.is_prose() && pattern!(r"(^|[ (])([\w-]+\.)+[a-z]{2,3}/\w").is_match(&it.text);
    if let Some(site) = statements.iter().find(has_a_site).filter(|_| statements.iter().filter(has_a_site).count() > 1)
    {
        return Assessment::by_best(pack.outline, &WANTED, [site.evidence(Verdict::Unsure)]);
    }
    if let Some(place) = pack.own_code {
        return Assessment::failed(Defect::new(
            MAJOR,
            place,
            "The pack cites only the project's own code, and the rubric has no points for that",
            "To pass its gate, add the libraries that this code uses, with their versions, setup and official docs",
        ));
    }
    let listed = weighed(3, statements.iter().filter(|it| it.is_under(Topic::Sources)));
    let is_citation = |it: &&Statement| it.is_prose() && work().is_match(&it.text);
    match statements
        .iter()
        .find(is_citation)
        .map(|it| it.span)
        .into_iter()
        .chain(listed.verdict.is_possible().then_some(listed.span))
        .last()
    {
        Some(place) => Assessment::failed(Defect::new(
            MAJOR,
            place,
            "No source has a URL, so a reader cannot look it up",
            "Add their addresses",
        )),
        None => Assessment::lacking(pack.outline, &WANTED),
    }
}

#[cfg(test)]
mod tests {
    use kleene_lint::Severity;

    use super::CHECK;
    use crate::testing::{Fixture, check_points};

    #[test]
    fn each_plausible_address_earns_its_part() {
        check_points(
            &CHECK,
            3.3,
            "
# ResearchPack: A
## Sources
- https://tinylru.dev/api
- https://medium.com/lru
# ^^^^^^^^^^^^^^^^^^^^^^ info: no official source
- https://example.com/lru
# ^^^^^^^^^^^^^^^^^^^^^^^ warning: malformed or a placeholder
",
        );
    }

    const STUDY: &str = "# ResearchPack: Fines\n## Key APIs\n- `fines.owed(card: Card): Money` in `/home/ann/desk/src/fines.ts`\n\
        - `cards.find(id: string): Card` in `src/cards.ts`\n";

    fn faults_of(document: &str, files: &str) -> Vec<&'static str> {
        let found = Fixture::new(&format!("//- a.md\n{document}{files}")).diagnostics("a.md");
        found.iter().filter(|it| it.severity() != Severity::Info).map(|it| it.check().name()).collect()
    }

    #[test]
    fn a_study_of_the_projects_own_code_has_one_fault_for_its_sources() {
        let files = "//- src/fines.ts\n//- src/cards.ts\n";
        let about_outside = |names: Vec<&'static str>| -> Vec<&str> {
            names.into_iter().filter(|it| ["library", "setup", "urls", "api_sources"].contains(it)).collect()
        };
        assert_eq!(about_outside(faults_of(STUDY, files)), ["urls"]);
        assert_eq!(about_outside(faults_of(STUDY, "//- src/fines.ts\n")).len(), 5);
        let on_a_library = STUDY.replace("## Key", "**Library**: tinylru 2.1.0\n## Key");
        assert!(faults_of(&on_a_library, files).contains(&"api_sources"));
    }

    #[test]
    fn the_projects_own_files_earn_nothing() {
        let marked = "\
# ResearchPack: Fines
- See `src/fines.ts` and `src/cards.ts`.
# ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: only the project's own code
//- src/fines.ts
//- src/cards.ts
";
        check_points(&CHECK, 0.0, marked);
    }
}
