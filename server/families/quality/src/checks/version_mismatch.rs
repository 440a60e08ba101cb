use kleene_lint::check;
use kleene_project::paths::file_name;
use kleene_project::settings::Rubric;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, pattern};

use crate::model::disowned::disowned;
use crate::model::manifests::{conflicts, package_key, required};
use crate::model::outline::Line;
use crate::model::pack::Pack;
use crate::model::shapes::installs;
use crate::scoring::assessment::{Assessment, Defect, Doubt, MAJOR};
use crate::scoring::criterion::{Category, Criterion, Traits};

check! {
    /// A pack's version of its library differs from one that it installs, or from the workspace's.
    ///
    /// The pack may describe APIs that the installed version does not have.
    ///
    /// The nearest `package.json`, `Cargo.toml`, `pyproject.toml`, `requirements.txt` or `go.mod` that has the library
    /// counts, and only a breaking difference from it. A version in prose, as in a note on migration, is not compared.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// **Library**: tinylru 2.1.0
    ///
    /// Run `npm install tinylru@3.0.0`.
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// **Library**: tinylru 2.1.0
    ///
    /// Run `npm install tinylru@2.1`.
    /// ```
    code: "quality/version_mismatch",
    severity: Warning,
    reads: Pack,
    traits: Traits::new(&[
        Criterion::new(Rubric::Api, Category::Accuracy, 5, "Consistent versions"),
    ]),
}

fn run(pack: &Pack<'_>) -> Assessment {
    let Some((library, (version, stated))) =
        pack.library.as_ref().and_then(|library| Some((library, library.version?)))
    else {
        return Assessment::moot("No version is given");
    };
    let packages = library.packages();
    let mut defects = Vec::new();
    let pin = pattern!(r#"(@?[\w./-]+)(?:\[\w+\])?(?:@v?|==|": *"| = ")([\^~]?\d+(?:\.\d+)*)"#);
    // Prose may speak of any version, as in a note on upgrading. Code and commands put one to use.
    let disowned = disowned(pack.outline);
    let uses = |line: &Line| line.is_code() || line.code_spans().any(installs);
    for (line, _) in pack.outline.lines.iter().zip(disowned).filter(|(line, is_disowned)| uses(line) && !is_disowned) {
        for found in pin
            .captures_iter(&line.text)
            .filter(|found| packages.contains(&package_key(&found[1])) && conflicts(version, &found[2], true))
            // A server and its client may share a name.
            .filter(|found| !pack.outline.text[library.span].contains(&found[2]))
        {
            let defect = Defect::new(
                MAJOR,
                pack.outline.locate(line.span, &found[0]),
                format!("This is version {}, but the pack documents {version}", &found[2]),
                "Use one version throughout",
            );
            defects.push(Defect { related: Some((pack.path.to_owned(), stated, "the documented version")), ..defect });
        }
    }
    let manifest = required(pack.snapshot, pack.path, &packages);
    if let Some((path, package, requirement)) =
        manifest.as_ref().filter(|(_, _, requirement)| conflicts(version, requirement, false))
    {
        let at = pack
            .snapshot
            .text(path)
            .and_then(|text| text.find(package.as_str()))
            .map_or(Span::empty(0), |at| Span::at(at, package.len()));
        let fault = format!(
            "The pack documents version {version}, but {} has {} at {}",
            file_name(path),
            code(package),
            code(requirement)
        );
        defects.push(Defect {
            related: Some((path.clone(), at, "the project's version")),
            ..Defect::new(MAJOR, stated, fault, "Research the version that the project uses")
        });
    }
    match defects.first() {
        // The library may be another than the one that was guessed.
        Some(first) if !library.is_certain => Assessment::met(first.fault.clone())
            .doubting(Some(Doubt::new(first.span, "be a version of something else"))),
        Some(first) => Assessment::partly(0.0, first.fault.clone(), defects),
        None => Assessment::met(format!(
            "Version {version} throughout, {}",
            manifest
                .map_or("and no manifest has the library".into(), |(path, ..)| format!("as in {}", file_name(&path)))
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check_points, lost};

    #[test]
    fn a_manifest_may_have_another_major_version() {
        check_points(
            &CHECK,
            0.0,
            r#"
# ResearchPack: A
**Library**: tinylru 2.1.0
#                    ^^^^^ warning: package.json has `tinylru` at `^3.0.0`
//- package.json
{"dependencies": {"tinylru": "^3.0.0"}}
"#,
        );
    }

    #[test]
    fn a_version_is_read_whole() {
        for head in ["**Library**: httpx 0.27.0", "| Field | Value |\n|-|-|\n| Library | httpx |\n| Version | 0.27.0 |"]
        {
            let pack = |pin| format!("# ResearchPack: Calls\n\n{head}\n\nRun `pip install httpx=={pin}`.\n");
            assert!(!lost(&pack("0.27.0"), &CHECK), "{head}");
            assert!(lost(&pack("0.23.1"), &CHECK), "{head}");
        }
    }
}
