use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::model::pack::Pack;
use crate::model::sources::{edition, source_sections};
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, Defect, MINOR};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack's sources do not say which version and which section they are.
    ///
    /// Whoever checks a claim has to search the whole source, and may read the wrong version.
    ///
    /// Half is for a version, in an address or beside one. Half is for a section: an anchor or a page of its own in an
    /// address, or a reference to a section beside one.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// Source: https://tinylru.dev
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// Source: https://tinylru.dev/v2.1/api#get
    /// ```
    code: "quality/source_references",
    severity: Info,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Api, Category::Citation, 5, "Version and section references"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    let Some(last) = pack.urls.last() else { return Assessment::moot("No source is cited") };
    let cites = || pack.outline.statements.iter().filter(|it| it.is_under(Topic::Sources) || it.text.contains("://"));
    let wanted = [
        ("version", edition()),
        ("section", pattern!(r"://\S+#\w|://[^/ ]+(/[^/ ]+){3}|§|\b(section|chapter)s?\W+\w")),
    ];
    let is_given = |sign: &regex::Regex| cites().any(|it| sign.is_match(&it.text) || sign.is_match(&it.label));
    let missing: Vec<&str> = wanted.iter().filter(|(_, sign)| !is_given(sign)).map(|(name, _)| *name).collect();
    if missing.is_empty() {
        return Assessment::met("The sources give versions and sections");
    }
    let defect = Defect::new(
        MINOR,
        source_sections(pack.outline).iter().find(|it| it.is_heading()).map_or(last.span, |section| section.span()),
        format!("No source gives its {}", or(&missing)),
        "Say which version and which section each one is",
    );
    Assessment::partly(1.0 - missing.len() as f64 / 2.0, defect.fault.clone(), [defect])
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::check_points;

    #[test]
    fn a_version_without_a_section_earns_half() {
        check_points(
            &CHECK,
            2.5,
            "
# ResearchPack: A
## Sources
#<^^^^^^^^ info: No source gives its section
- https://tinylru.dev/v2/api
",
        );
    }
}
