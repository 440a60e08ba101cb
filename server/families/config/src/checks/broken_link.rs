use kleene_lint::{Sink, check};
use kleene_project::paths::{folder_of, relative};
use kleene_project::resolve::{PathSort, Resolver};
use kleene_project::root::root_of;
use kleene_syntax::link::Destination;
use kleene_syntax::pattern;
use kleene_syntax::wording::{code, did_you_mean};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A link in a `CLAUDE.md` leads nowhere.
    ///
    /// Claude Code loads the file whole and follows no link by itself, so this is info. An agent that does follow it
    /// finds nothing. The path may start at the file's folder or at any folder above it. Only a path to a file or a folder
    /// counts, and one that goes through somebody's home folder. A file that lies where the path leads with fewer `../`
    /// is named.
    ///
    /// ```text bad
    /// //- CLAUDE.md
    /// Follow [the style](notes/style.md).
    /// ```
    ///
    /// ```text good
    /// //- CLAUDE.md
    /// Follow [the style](notes/style.md).
    /// //- notes/style.md
    /// ```
    code: "config/broken_link",
    severity: Info,
    reads: ConfigFile,
    when: |file| file.role == Role::Memory && file.text.contains("](") && !file.is_in_template(),
}

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let resolver = Resolver::new(file.snapshot, file.path, PathSort::Mention);
    for link in &file.snapshot.markdown(file.path).unwrap_or_default().links {
        let Some(Destination { path, .. }) = Destination::of(link) else { continue };
        if ["/home/", "/Users/"].iter().any(|homes| path.starts_with(homes))
            && resolver.resolve(&path).found().is_none()
        {
            let message =
                format!("{} holds on one machine at most. Write a path from this file's folder.", code(&path));
            sink.report(link.span, message);
        }
        let is_a_path = pattern!(r"^[a-z0-9_.][a-z0-9_./-]*(\.[a-z0-9]+|/)$").is_match(&path);
        if is_a_path && resolver.resolve(&path).is_broken() {
            let nearer = resolver.resolve(path.trim_start_matches("../")).found().filter(|_| path.starts_with("../"));
            let is_outside = !resolver.expected(&path).starts_with(root_of(file.snapshot, file.path));
            let advice = match nearer.map(|found| relative(&found, folder_of(file.path))) {
                Some(right) => did_you_mean(Some(&right)),
                // Such as `../../issues/`, which is a page of the code host.
                None if is_outside && !path.ends_with(".md") => continue,
                None if is_outside => " It leads out of the repository, so say where that file comes from.".to_owned(),
                None => " Mend or remove the link.".to_owned(),
            };
            let message =
                format!("{} does not exist, so an agent that follows this link finds nothing.{advice}", code(&path));
            sink.report(link.span, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::expect;

    #[test]
    fn a_link_may_start_at_the_root_or_be_a_pattern() {
        let links = "[a](docs/a.md) [b](../docs/a.md#top) [c](url) [d](https://a.example/b.md) [e](docs/{name}.md)";
        expect(&CHECK, &format!("//- .git\n//- docs/a.md\n//- .claude/CLAUDE.md\n{links}\n"), "");
    }

    #[test]
    fn a_folder_counts_by_its_slash() {
        crate::testing::expect(&CHECK, "//- CLAUDE.md\nSee [them](notes/).\n", "`notes/` does not exist");
    }

    #[test]
    fn a_home_folder_is_on_one_machine() {
        expect(&CHECK, "//- a.md\n//- CLAUDE.md\nSee [it](/home/ada/app/a.md).\n", "one machine");
    }

    #[test]
    fn a_link_may_climb_too_far() {
        let linking = |path: &str| format!("//- .git\n//- src/a.rs\n//- web/CLAUDE.md\nSee [it]({path}).\n");
        expect(&CHECK, &linking("../../../src/a.rs"), "Did you mean `../src/a.rs`?");
        expect(&CHECK, &linking("../../other/a.md"), "out of the repository");
        expect(&CHECK, &linking("../../../issues/"), "");
    }
}
