//! The files that the command of a hook runs.

use std::path::PathBuf;

use kleene_permissions::{Program, programs};
use kleene_project::paths::file_name;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::pattern;

use super::file::ConfigFile;

pub(crate) struct Script {
    /// With its quotes.
    pub(crate) word: String,
    /// From the project's or the plugin's folder.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) exists: bool,
    pub(crate) start: Start,
    /// Whether it is started by itself, and not given to a program such as `sh`.
    pub(crate) is_direct: bool,
}

/// Where the path of a script starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    Variable,
    /// Between single quotes, where the shell does not expand it.
    QuotedVariable,
    CurrentFolder,
    /// It is absolute, and ends as the path of one of the project's files does.
    OneCheckout,
}

impl ConfigFile<'_> {
    /// The variable that holds [`ConfigFile::base`] while a hook runs.
    pub(crate) fn variable(&self) -> &'static str {
        if self.is_of_plugin() { "CLAUDE_PLUGIN_ROOT" } else { "CLAUDE_PROJECT_DIR" }
    }

    /// None for a command that tests for files or changes folder itself.
    pub(crate) fn scripts_in(&self, command: &str) -> Vec<Script> {
        let programs = programs(command).unwrap_or_default();
        let takes_care = |it: &Program| it.words.first().is_some_and(|name| ["cd", "pushd", "test"].contains(&&**name));
        if programs.iter().any(takes_care) || pattern!(r"(^|[;&|(\s])(\[\[?|if) ").is_match(command) {
            return Vec::new();
        }
        programs.iter().filter(|it| !it.is_nested).filter_map(|it| self.script_of(it)).collect()
    }

    fn script_of(&self, program: &Program) -> Option<Script> {
        let is_a_wrapper = |word: &str| pattern!(r"^(timeout|nice|nohup|exec|\d+[smh]?)$").is_match(word);
        let is_a_runner = |word: &str| {
            pattern!(r"^(-.*|(ba|z)?sh|source|\.|python[0-9.]*|node|bun|deno|uv|npx|tsx|ruby|perl|pwsh|run)$")
                .is_match(word)
        };
        let place = program.words.iter().position(|word| !is_a_wrapper(word) && !is_a_runner(word))?;
        let is_for_inner_shell = program.words[..place].iter().any(|word| pattern!("^-[a-z]*c$").is_match(word));
        let is_direct = program.words[..place].iter().all(|word| is_a_wrapper(word));
        let (word, plain) = (&program.words[place], program.words[place].replace(['"', '\'', '{', '}'], ""));
        let (name, start) =
            match plain.strip_prefix('$').and_then(|it| it.strip_prefix(self.variable())?.strip_prefix('/')) {
                Some(name) if word.starts_with('\'') && !is_for_inner_shell => (name, Start::QuotedVariable),
                Some(name) => (name, Start::Variable),
                None if plain.starts_with('/') => (self.end_in_project(&plain)?, Start::OneCheckout),
                None => (plain.trim_start_matches("./"), Start::CurrentFolder),
            };
        // Without a slash, a program is looked for on the PATH, but a script that is given to one is not.
        let is_path =
            plain.contains('/') || (!is_direct && pattern!(r"\.(sh|py|[cm]?[jt]s|rb|pl|ps1)$").is_match(name));
        // After `-c`, words with a space are a command of their own.
        let is_code = program.words[..place].iter().any(|word| ["-c", "-m", "-e"].contains(&&**word));
        let may_have_space = start != Start::CurrentFolder && !is_code;
        let is_plain =
            pattern!(r"^[a-z0-9_.][a-z0-9_./ -]*$").is_match(name) && (may_have_space || !name.contains(' '));
        (is_path && is_plain).then(|| {
            let resolver = Resolver::new(self.snapshot, self.path, PathSort::InPlugin(self.base()));
            let exists = !resolver.resolve_among(name, &|it| self.snapshot.is_file(it)).is_broken();
            Script {
                word: word.clone(),
                name: name.to_owned(),
                path: resolver.expected(name),
                exists,
                start,
                is_direct,
            }
        })
    }

    /// The end of an absolute path that is a file of the project. The user's own `.claude`, and the personal settings,
    /// are on one machine anyway.
    fn end_in_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        let is_personal =
            file_name(self.path) == "settings.local.json" || pattern!(r"^/(root|(users|home)/[^/]+)/\.").is_match(path);
        let ends = path.match_indices('/').skip(1).map(|(slash, _)| &path[slash + 1..]);
        ends.filter(|end| end.contains('/') && !is_personal).find(|end| self.snapshot.is_file(&self.base().join(end)))
    }
}
