use std::collections::BTreeSet;

use kleene_lint::{Sink, check};
use kleene_project::files_by_name::FilesByName;
use kleene_project::root::root_of;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use crate::model::file::{ConfigFile, Role};

check! {
    /// A `CLAUDE.md` has the agent run a script that no `package.json` has.
    ///
    /// The command fails, and the agent has to find the right one by itself, so this is info. It is looked for in code, after
    /// `npm run` and `pnpm run`, in a `CLAUDE.md` that has a `package.json` beside it. A script of any package of the
    /// repository counts.
    ///
    /// ```text bad
    /// //- CLAUDE.md
    /// Run `npm run tests` first.
    /// //- package.json
    /// {"scripts": {"test": "node --test"}}
    /// ```
    ///
    /// ```text good
    /// //- CLAUDE.md
    /// Run `npm run test` first.
    /// //- package.json
    /// {"scripts": {"test": "node --test"}}
    /// ```
    code: "config/missing_script",
    severity: Info,
    reads: ConfigFile,
    when: |file| file.role == Role::Memory && file.text.contains("npm run ") && !file.is_in_template(),
}

const PACKAGE: &str = "package.json";
/// npm runs something for these even if no package has them.
const BUILT_IN: [&str; 2] = ["env", "start"];
const MOST_REPORTED: usize = 20;

fn run(file: &ConfigFile<'_>, sink: &mut Sink<'_>) {
    let snapshot = file.snapshot;
    let beside = file.base().join(PACKAGE);
    let files = snapshot.get::<FilesByName>(&root_of(snapshot, file.path));
    if files.named(PACKAGE).all(|path| *path != beside) {
        return;
    }
    // Of a package that does not parse, the scripts are not known.
    let packages: Option<Vec<_>> = files.named(PACKAGE).map(|path| snapshot.sound_json(path)).collect();
    let Some(packages) = packages else { return };
    let scripts = packages.iter().filter_map(|package| package.root().get("scripts")).flat_map(Node::entries);
    let scripts: BTreeSet<&str> = scripts.map(|script| script.name()).chain(BUILT_IN).collect();
    let markdown = snapshot.markdown(file.path).unwrap_or_default();
    let code_parts = markdown.code_spans.iter().map(|it| it.span).chain(markdown.code_blocks.iter().map(|it| it.span));
    let names = code_parts.flat_map(|part| {
        let calls =
            pattern!(r"\bp?npm run ([a-z](?:[a-z0-9:_-]*[a-z0-9])?)(?:[`\s]|$)").captures_iter(&file.text[part]);
        calls.filter_map(move |call| Some(Span::from(call.get(1)?.range()).shifted(part.start())))
    });
    let mut seen = BTreeSet::new();
    let missing = names.filter(|&name| !scripts.contains(&file.text[name]) && seen.insert(&file.text[name]));
    for (span, name) in missing.map(|span| (span, &file.text[span])).take(MOST_REPORTED) {
        let advice = match nearest(name, scripts.iter().copied()) {
            None => " Add it, or mend the command.".to_owned(),
            near => did_you_mean(near),
        };
        sink.report(span, format!("No `{PACKAGE}` here has a script {}, so this command fails.{advice}", code(name)));
    }
}

#[cfg(test)]
mod tests {
    use super::CHECK;
    use crate::testing::expect;

    #[test]
    fn a_script_of_any_package_counts() {
        let packages = "//- package.json\n{}\n//- web/package.json\n{\"scripts\": {\"build:web\": \"make\"}}\n";
        for (command, words) in [
            ("`pnpm run build:all` or `npm run build:all`", "`build:all`, so this command fails"),
            ("npm run to start it, or `npm run env`", ""),
            ("`cd web && npm run build:web`", ""),
            ("`npm run build:*`, `npm run <name>`, `npm run --silent a`", ""),
        ] {
            expect(&CHECK, &format!("{packages}//- CLAUDE.md\nRun {command}.\n"), words);
        }
        expect(&CHECK, "//- CLAUDE.md\nIn the other repository, run `npm run build`.\n", "");
    }
}
