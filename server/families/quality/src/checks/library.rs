use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::pattern;
use kleene_syntax::wording::quoted;

use crate::model::library::Library;
use crate::model::pack::Pack;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, WantedSection};
use crate::scoring::criterion::{Category, Criterion};

check! {
    /// A pack on an API does not name its library with a version.
    ///
    /// APIs change between versions, so the reader cannot tell whether the pack fits the project.
    ///
    /// The name and version follow a label such as `Target Library`, `Library` or `Package`, or stand in the title.
    /// Both are needed for the points.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// **Library**: tinylru 2.1.0
    /// ```
    code: "quality/library",
    severity: Error,
    reads: Pack,
    traits: &[Criterion::new(Rubric::Api, Category::Completeness, 10, "Library and version")],
}

const WANTED: WantedSection = WantedSection {
    severity: CRITICAL,
    fault: "No library is identified, so nothing here can be held against its docs",
    remedy: "Name it, with its version",
    heading: "Target Library",
    skeleton: "- **Name**: [library]\n- **Version**: [version]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    match &pack.library {
        Some(Library { name, version: Some((version, _)), .. }) => {
            Assessment::met(format!("{}, version {version}", quoted(name)))
        }
        Some(library) => Assessment::failed(Defect::new(
            CRITICAL,
            library.span,
            "The library has no version, and its API may differ in another",
            "Add the version",
        )),
        None => {
            Assessment::lacking(pack.outline, &pack.outline.whole().labelled(pattern!("^target library$")), &WANTED)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn a_name_without_a_version_earns_nothing() {
        check_points(
            &CHECK,
            0.0,
            "
# ResearchPack: A
**Library**: tinylru
#<^^^^^^^^^^^^^^^^^^ error: has no version
",
        );
    }

    #[test]
    fn a_version_is_read_whole() {
        for head in ["**Library**: httpx 0.27.0", "| Field | Value |\n|-|-|\n| Library | httpx |\n| Version | 0.27.0 |"]
        {
            assert!(
                !lost(&format!("# ResearchPack: Calls\n\n{head}\n\nRun `pip install httpx==0.27.0`.\n"), &CHECK),
                "{head}"
            );
        }
    }
}
