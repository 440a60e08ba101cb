use std::path::Path;

use kleene_db::{Query, Snapshot};
use kleene_lint::fix::{Change, Fix};
use kleene_lint::{Severity, Sink, check};
use kleene_project::hosts::Kind;
use kleene_project::paths::{file_name, folder_of, is_toml, relative};
use kleene_project::root::{name_of, root_of};
use kleene_project::skills::is_named_as_documentation;
use kleene_syntax::wording::code;
use kleene_syntax::words::{is_name_part, runs};
use rustc_hash::FxHashSet;

use crate::model::toml_file::TomlFile;

check! {
    /// An agent of Codex or a command of Gemini CLI is written in Markdown, or lies in a folder of the wrong name.
    ///
    /// Codex reads only the TOML files in `.codex/agents`, and Gemini CLI only those in `.gemini/commands`.
    ///
    /// Markdown is left alone if a TOML file beside it has its name or names it, and so is a README. It is info if the
    /// project's `AGENTS.md` or `GEMINI.md` sends the model to its folder, and for an agent that has no front matter.
    ///
    /// ```text bad
    /// //- .gemini/commands/ship.md
    /// Publish a release.
    /// ```
    ///
    /// ```text good
    /// //- .gemini/commands/ship.toml
    /// prompt = "Publish a release."
    /// ```
    code: "component/toml_location",
    severity: Error,
    reads: TomlFile,
}

fn run(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    if file.document.is_none() {
        check_markdown(file, sink);
    } else if file.is_astray() {
        let folder = file.place.folder.with_file_name(file.place.kind.plural());
        let to = folder.join(relative(file.path, file.place.folder));
        let (noun, folder) = (file.place.kind.noun(), code(name_of(file.snapshot, &folder)));
        let finding =
            sink.report(file.anchor(), format!("This {noun} is not in {folder}. {} Move it there.", file.loss()));
        finding.data("hosts", file.hosts());
        if file.snapshot.kind(&to).is_some() {
            finding.severity(Severity::Info);
        } else {
            let rename = Change::Rename { from: file.path.to_owned(), to };
            finding.offer([Fix::new(format!("Move to {folder}")).uncovering().change(rename)]);
        }
    }
}

fn check_markdown(file: &TomlFile<'_>, sink: &mut Sink<'_>) {
    let name = file_name(file.path);
    if is_named_as_documentation(name) || file.snapshot.get::<Served>(folder_of(file.place.folder)).0.contains(name) {
        return;
    }
    let (host, kind) = (file.place.host.label(), file.place.kind);
    let keys = if kind == Kind::Agent { "`name`, `description` and `developer_instructions`" } else { "a `prompt`" };
    let toml = code(file_name(&file.path.with_extension("toml")));
    let message = format!(
        "{host} reads only TOML here, so it does not load this {}. Write it as {toml}, with {keys}.",
        kind.noun()
    );
    let finding = sink.report(file.anchor(), message).data("hosts", file.hosts());
    let is_a_page = kind == Kind::Agent && file.snapshot.front_matter(file.path).is_none();
    if is_a_page || is_sent_to(file) {
        finding.severity(Severity::Info);
    }
}

/// The names of the Markdown files that the TOML files in a host's folder have, or are called after.
#[derive(PartialEq)]
struct Served(FxHashSet<String>);

impl Query for Served {
    const SAME: Option<fn(&Self, &Self) -> bool> = Some(Self::eq);

    fn compute(snapshot: &Snapshot, home: &Path) -> Served {
        let mut names = FxHashSet::default();
        for file in snapshot.walk(home).unwrap_or_default().iter().filter(|file| is_toml(file)) {
            let text = snapshot.text(file).unwrap_or_default();
            let pages = runs(&text, |c| is_name_part(c) || c == '.').map(|word| word.trim_end_matches('.'));
            names.extend(pages.filter(|word| word.ends_with(".md")).map(str::to_owned));
            names.insert(file_name(&file.with_extension("md")).to_owned());
        }
        Served(names)
    }
}

/// Whether the instructions of the project have the model read such files by itself.
fn is_sent_to(file: &TomlFile<'_>) -> bool {
    let (root, home) = (root_of(file.snapshot, file.path), folder_of(file.place.folder));
    let folder = relative(file.place.folder, folder_of(home));
    let name = if file.place.kind == Kind::Agent { "AGENTS.md" } else { "GEMINI.md" };
    [&root, home].iter().filter_map(|place| file.snapshot.text(&place.join(name))).any(|text| text.contains(&folder))
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::{check, check_fix};

    #[test]
    fn markdown_is_lost_unless_something_reads_it() {
        let command = |mark: &str, more: &str| format!("//- .gemini/commands/ship.md\nShip it.\n{mark}{more}");
        check(&CHECK, &command("#<^^^^^^ error: Write it as `ship.toml`\n", ""));
        check(&CHECK, &command("#<^^^^^^ info: only TOML\n", "//- GEMINI.md\nSee .gemini/commands/.\n"));
        check(&CHECK, &command("", "//- .gemini/commands/ship.toml\nprompt = 'Ship.'\n"));
        check(&CHECK, &command("", "//- .gemini/commands/go.toml\nprompt = '@{.gemini/commands/ship.md}'\n"));
        check(&CHECK, &command("#<^^^^^^ error: only TOML\n", "//- .gemini/commands/go.toml\nprompt = 'reship.md'\n"));
        check(&CHECK, "//- .gemini/commands/README.md\nOur commands.\n");
    }

    #[test]
    fn only_front_matter_shows_a_page_to_be_an_agent() {
        check(&CHECK, "//- .codex/agents/a.md\n---\n#<^ error: Codex reads only TOML\nname: a\n---\n");
        check(&CHECK, "//- .codex/agents/a.md\nNotes.\n#<^^^^ info: Codex reads only TOML\n");
    }

    #[test]
    fn the_fix_keeps_its_subfolder() {
        let command = |folder: &str| format!("//- .gemini/{folder}/git/a.toml\nprompt = 'Go.'\n");
        check_fix(&CHECK, "Move", &command("command"), &command("commands"));
    }

    #[test]
    fn the_file_of_a_role_may_lie_anywhere() {
        let configuration = "//- .codex/config.toml\n[agents.a]\nconfig_file = './agent/a.toml'\n";
        check(&CHECK, &format!("//- .codex/agent/a.toml\nmodel = 'a'\n{configuration}"));
    }
}
