use kleene_lint::check;
use kleene_syntax::pattern;
use kleene_syntax::wording::quoted;

use crate::model::library::Library;
use crate::model::pack::Pack;
use crate::scoring::verdict::{CRITICAL, Defect, Verdict, Wanted};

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
}

const WANTED: Wanted = Wanted {
    severity: CRITICAL,
    fault: "No library is identified, so nothing here can be held against its docs",
    remedy: "Name it, with its version",
    heading: "Target Library",
    skeleton: "- **Name**: [library]\n- **Version**: [version]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    match &pack.library {
        Some(Library { name, version: Some((version, _)), .. }) => {
            Verdict::met(format!("{}, version {version}", quoted(name)))
        }
        Some(library) => Verdict::failed(Defect::new(
            CRITICAL,
            library.span,
            "The library has no version, and its API may differ in another",
            "Add the version",
        )),
        None => Verdict::lacking(pack.outline, &pack.outline.whole().labelled(pattern!("^target library$")), &WANTED),
    }
}
