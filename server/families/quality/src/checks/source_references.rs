use kleene_lint::check;
use kleene_syntax::pattern;
use kleene_syntax::wording::or;

use crate::model::pack::Pack;
use crate::model::sources::{lines_of, source_sections};
use crate::scoring::verdict::{Defect, MINOR, Verdict};

check! {
    /// A pack's sources do not say which version and which section they are.
    ///
    /// Whoever checks a claim has to search the whole source, and may read the wrong version.
    ///
    /// Half is for a version, in an address or beside one. Half is for a section: an anchor in an address, or a
    /// reference to a section beside one.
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
}

fn run(pack: &Pack<'_>) -> Verdict {
    let Some(last) = pack.urls.last() else { return Verdict::moot("No source is cited") };
    let sections = source_sections(pack.outline);
    let lines = || lines_of(&pack.urls).chain(sections.iter().flat_map(|section| section.lines().iter().skip(1)));
    let wanted = [
        ("version", pattern!(r"\bv\d|\d\.(\d|x\b)|version\W+\w|\b20\d\d\b")),
        ("section", pattern!(r"://\S+#\w|§|\b(section|chapter)s?\W+\w")),
    ];
    let missing: Vec<&str> = wanted
        .iter()
        .filter(|(_, sign)| !lines().any(|line| sign.is_match(&line.text)))
        .map(|(name, _)| *name)
        .collect();
    if missing.is_empty() {
        return Verdict::met("The sources give versions and sections");
    }
    let defect = Defect::new(
        MINOR,
        sections.first().map_or(last.span, |section| section.span()),
        format!("No source gives its {}", or(&missing)),
        "Say which version and which section each one is",
    );
    Verdict::partly(1.0 - missing.len() as f64 / 2.0, defect.fault.clone(), [defect])
}
