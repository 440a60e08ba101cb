use kleene_lint::check;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::quoted;

use crate::model::library::Library;
use crate::model::pack::Pack;
use crate::model::topic::Topic;
use crate::scoring::assessment::{Assessment, CRITICAL, Defect, Doubt, Wanted};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack on an API does not name its library with a version.
    ///
    /// APIs change between versions, so the reader cannot tell whether the pack fits the project.
    ///
    /// A name with a version may stand anywhere: after a label, in a sentence, or in a command that installs it. It is
    /// unsure unless a label, the title or a second mention shows that it is the pack's subject.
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
    traits: Traits::about(WANTED.topic, &[
        Criterion::new(Rubric::Api, Category::Completeness, 10, "Library and version"),
    ]),
}

const WANTED: Wanted = Wanted {
    topic: Topic::Library,
    severity: CRITICAL,
    fault: "No library is identified, so nothing here can be held against its docs",
    remedy: "Name it, with its version",
    may: "name the library and its version",
    heading: "Target Library",
    skeleton: "- **Name**: [library]\n- **Version**: [version]",
};

fn run(pack: &Pack<'_>) -> Assessment {
    match &pack.library {
        Some(Library { name, version: Some((version, _)), span, is_certain, .. }) => {
            let doubt = (!is_certain).then(|| Doubt::new(*span, WANTED.may));
            Assessment::met(format!("{}, version {version}", quoted(name))).doubting(doubt)
        }
        Some(library) => Assessment::failed(Defect::new(
            CRITICAL,
            pack.outline.block_at(library.span.start()),
            "The library has no version, and its API may differ in another",
            "Add the version",
        )),
        None if pack.own_code.is_some() => Assessment::moot("The pack is about the project's own code"),
        None => Assessment::lacking(pack.outline, &WANTED),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::model::verdict::Verdict::*;
    use crate::testing::{check_points, check_verdicts, lost};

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

    #[test]
    fn a_name_with_a_version_may_stand_anywhere() {
        check_verdicts(
            &CHECK,
            "# ResearchPack: Caching\n",
            &[
                (Met, "I read the docs of Tenacity 8.2.3. Run `poetry add tenacity==8.2.3`."),
                (Met, "| | |\n|-|-|\n| SDK | ESP-IDF v5.2.2 |"),
                (Unsure, "**Chosen**: Pillow v11.0.0"),
                (Unsure, "It is in the standard library of Go 1.22.0."),
                (Unmet, "A hit takes 0.5 ms with any leading library."),
            ],
        );
    }
}
