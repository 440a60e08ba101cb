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
    use super::CHECK;
    use crate::testing::check_points;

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
}
