//! The files that the command of a hook or of a server runs.

use std::path::{Path, PathBuf};

use kleene_permissions::{Program, programs};
use kleene_project::paths::{file_name, folder_of};
use kleene_project::plugin::SKILL_FILE;
use kleene_project::resolve::{PathSort, Resolver, end_in_checkout};
use kleene_syntax::yaml::Node;
use kleene_syntax::{Span, pattern};

use super::file::{ConfigFile, Role};

/// In bytes. The shell's parser takes quadratic time on some faulty text.
const LONGEST_COMMAND: usize = 4096;

pub(crate) struct Script {
    /// With its quotes.
    pub(crate) word: String,
    /// Each place in the command that has this word, be it to run the file or not.
    pub(crate) places: Vec<Span>,
    /// From the project's or the plugin's folder.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) exists: bool,
    pub(crate) start: Start,
    /// Whether it is started by itself, and not given to a program such as `sh`.
    pub(crate) is_direct: bool,
    /// Whether it is given to a program that Kleene does not know, which may or may not run it from there.
    pub(crate) is_handed_on: bool,
}

/// Where the path of a script starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    Variable,
    /// Between single quotes, where the shell does not expand it.
    QuotedVariable,
    /// At a variable that is meant as the host's, and that the host does not set.
    UnsetVariable,
    CurrentFolder,
    /// It is absolute, and ends as the path of one of the project's files does.
    OneCheckout,
}

/// The word of a command that names what is run, past programs such as `timeout` and `python3`.
pub(crate) struct Target {
    pub(crate) index: usize,
    is_direct: bool,
    /// After `-c`, a word is a command of its own.
    pub(crate) is_code: bool,
    /// An option before it, such as `--cwd=tools`, may name the folder from which it is found.
    pub(crate) may_start_elsewhere: bool,
}

impl Target {
    pub(crate) fn among(words: &[impl AsRef<str>]) -> Option<Target> {
        let is_a_wrapper =
            |word: &str| pattern!(r"^(timeout|nice|nohup|exec|env|xargs|\d+[smh]?)$").is_match(installed(word));
        let is_a_runner = |word: &str| {
            pattern!(r"^(-.*|(ba|z)?sh|source|\.|python[0-9.]*|node|bun|deno|uv|npx|tsx|ruby|perl|pwsh|run)$")
                .is_match(installed(word))
        };
        let index = words.iter().map(AsRef::as_ref).position(|word| !is_a_wrapper(word) && !is_a_runner(word))?;
        let before = || words[..index].iter().map(AsRef::as_ref);
        let is_code = before().any(|word| pattern!("^-([a-z]*c|m|e)$").is_match(word));
        let may_start_elsewhere = before().any(|word| word.starts_with("--") && word.contains('='));
        Some(Target { index, is_direct: before().all(is_a_wrapper), is_code, may_start_elsewhere })
    }

    /// Without a slash, a program is looked for on the PATH, but a script that is given to one is not.
    pub(crate) fn is_a_path(&self, word: &str) -> bool {
        word.contains('/') || (!self.is_direct && has_ending_of_script(word))
    }
}

/// The name of a program of the system or of a virtual environment, which is called by its path. Any other word as it is.
fn installed(word: &str) -> &str {
    let is_installed = |(folder, _): &(&str, &str)| word.starts_with('/') || folder.ends_with("venv");
    word.trim_end_matches('"').rsplit_once("/bin/").filter(is_installed).map_or(word, |(_, name)| name)
}

/// Whether a program takes its arguments for text, and not for files.
fn is_about_text(words: &[String]) -> bool {
    words.first().is_some_and(|program| ["echo", "printf", "grep"].contains(&program.as_str()))
}

pub(crate) fn is_shell(program: &str) -> bool {
    ["sh", "bash", "zsh", "pwsh", "powershell"].contains(&program.rsplit('/').next().unwrap_or(program))
}

/// The `command` and the `args` of what is started with no shell. `None` if one of them is no text.
pub(crate) fn words_of(fields: Node<'_>) -> Option<(Vec<Node<'_>>, Vec<&str>)> {
    let arguments = fields.get("args").into_iter().flat_map(Node::items);
    let nodes: Vec<Node<'_>> = [fields.get("command")?].into_iter().chain(arguments).collect();
    let words = nodes.iter().map(|node| node.text()).collect::<Option<_>>()?;
    Some((nodes, words))
}

pub(crate) fn has_ending_of_script(path: &str) -> bool {
    pattern!(r"\.(sh|py|[cm]?[jt]s|rb|pl|ps1)$").is_match(path)
}

/// Whether a path leads through a folder that a build or an install makes.
pub(crate) fn may_be_made(path: &Path) -> bool {
    path.iter().any(|step| {
        ["node_modules", ".venv", "venv", "dist", "build", "target", "bin", "vendor"].iter().any(|made| step == *made)
    })
}

/// An absolute path of Windows, as one from the top of its drive.
fn without_drive(path: String) -> String {
    if has_drive(&path) { path[2..].replace(r"\\", "/").replace('\\', "/") } else { path }
}

pub(crate) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

impl ConfigFile<'_> {
    /// Whether a `command` is a line for a shell. A path may have a space, but a name on the PATH has none.
    pub(crate) fn is_a_line(&self, program: &str) -> bool {
        program.contains(' ')
            && pattern!(r"^[\w.=-]+ +\S").is_match(program)
            && !self.snapshot.is_file(&self.base().join(program))
    }

    /// The variable that holds [`ConfigFile::base`] while a hook runs.
    pub(crate) fn variable(&self) -> &'static str {
        if self.is_of_plugin() { "CLAUDE_PLUGIN_ROOT" } else { "CLAUDE_PROJECT_DIR" }
    }

    /// Each once. None for a command that tests for files or changes folder itself.
    pub(crate) fn scripts_in(&self, command: &str) -> Vec<Script> {
        let programs = (command.len() <= LONGEST_COMMAND).then(|| programs(command)).flatten().unwrap_or_default();
        let takes_care = |it: &Program| it.words.first().is_some_and(|name| ["cd", "pushd", "test"].contains(&&**name));
        if programs.iter().any(takes_care) || pattern!(r"(^|[;&|(\s])(\[\[?|if) ").is_match(command) {
            return Vec::new();
        }
        let mut scripts: Vec<Script> = Vec::new();
        let outer = || programs.iter().filter(|it| !it.is_nested);
        let run = outer().filter_map(|it| self.script_of(command, &it.words));
        for mut script in run.chain(outer().filter_map(|it| self.handed_on(command, &it.words))) {
            if scripts.iter().all(|other| other.word != script.word) {
                let spans = programs.iter().flat_map(|program| &program.spans);
                script.places = spans.copied().filter(|span| command[span.range()] == script.word).collect();
                script.places.sort_by_key(|span| span.start());
                scripts.push(script);
            }
        }
        scripts
    }

    /// The words of a command that start at [`ConfigFile::variable`], outside quotes.
    pub(crate) fn unquoted_paths(&self, command: &str) -> Vec<String> {
        let may_have_one = command.len() <= LONGEST_COMMAND && command.contains(self.variable());
        let programs = may_have_one.then(|| programs(command)).flatten().unwrap_or_default();
        let is_unquoted = |word: &String| {
            let rest = word.strip_prefix('$').and_then(|it| it.trim_start_matches('{').strip_prefix(self.variable()));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['}', '/']))
        };
        programs
            .into_iter()
            .filter(|it| !is_about_text(&it.words))
            .flat_map(|it| it.words)
            .filter(is_unquoted)
            .collect()
    }

    /// A script of the project among the arguments, as in `poetry run python tools/check.py`.
    fn handed_on(&self, command: &str, words: &[String]) -> Option<Script> {
        (!is_about_text(words)).then_some(())?;
        // An option may name the folder from which it is found.
        let arguments = words.iter().skip(1).take_while(|word| !word.starts_with("--") && *word != "-C");
        let arguments = arguments.filter(|word| has_ending_of_script(word));
        let mut scripts = arguments.filter_map(|word| self.script_of(command, &["sh", word]));
        let script = scripts.find(|it| it.exists && it.start == Start::CurrentFolder)?;
        Some(Script { is_handed_on: true, ..script })
    }

    /// What these words of a command run.
    pub(crate) fn script_of(&self, command: &str, words: &[impl AsRef<str>]) -> Option<Script> {
        let target = Target::among(words)?;
        let word = words[target.index].as_ref();
        let plain = without_drive(word.replace(['"', '\'', '{', '}'], ""));
        let (name, start) = match plain.strip_prefix('$').and_then(|it| it.split_once('/')) {
            Some((variable, name)) if variable == self.variable() => {
                (name, if word.starts_with('\'') && !target.is_code { Start::QuotedVariable } else { Start::Variable })
            }
            Some((variable, name)) if self.is_unset(variable, command) => (name, Start::UnsetVariable),
            _ if plain.starts_with('/') => (self.end_in_project(&plain)?, Start::OneCheckout),
            _ if target.may_start_elsewhere => return None,
            _ => (plain.trim_start_matches("./"), Start::CurrentFolder),
        };
        let may_have_space = start != Start::CurrentFolder && !target.is_code;
        // With these, the shell makes something else of it, or it is an option, a package or an address.
        let is_special =
            name.starts_with(['-', '/', '~', '@', ' ']) || name.contains(|c| "*?[]()$`\\:;&|<>=%!#\n".contains(c));
        let is_plain = !name.is_empty() && !is_special && (may_have_space || !name.contains(' '));
        (target.is_a_path(&plain) && is_plain).then_some(())?;
        let resolver = Resolver::new(self.snapshot, self.path, PathSort::InPlugin(self.base()));
        let exists = !resolver.resolve_among(name, &|it| self.snapshot.is_file(it)).is_broken();
        // Only the file shows which folder an unset variable stands for. A runner may add an ending, or take a folder.
        let is_beside = || self.role == Role::FrontMatter && self.snapshot.is_file(&folder_of(self.path).join(name));
        let is_missed =
            (start != Start::UnsetVariable || is_beside()) && (target.is_direct || has_ending_of_script(name));
        (exists || is_missed).then(|| Script {
            word: word.to_owned(),
            places: Vec::new(),
            name: name.to_owned(),
            path: resolver.expected(name),
            exists,
            start,
            is_direct: target.is_direct,
            is_handed_on: false,
        })
    }

    /// A name in capitals may be in the user's environment, unless it is named as one of the host's.
    fn is_unset(&self, variable: &str, command: &str) -> bool {
        let is_the_hosts = variable.starts_with("CLAUDE_") || variable.contains(char::is_lowercase);
        let is_given = variable == "CLAUDE_PROJECT_DIR"
            || (self.is_of_plugin() && variable == "CLAUDE_PLUGIN_DATA")
            // Outside a plugin, that is the skill's own folder.
            || (file_name(self.path) == SKILL_FILE && variable == "CLAUDE_PLUGIN_ROOT")
            || self.fields().is_some_and(|it| it.get("env").and_then(|env| env.get(variable)).is_some());
        let is_only_read = command.matches(variable).count()
            == command.matches(&format!("${variable}")).count() + command.matches(&format!("${{{variable}}}")).count();
        is_the_hosts && !is_given && is_only_read && pattern!(r"^\w+$").is_match(variable)
    }

    /// The personal settings are on one machine anyway.
    fn end_in_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        end_in_checkout(self.snapshot, self.base(), path).filter(|_| file_name(self.path) != "settings.local.json")
    }
}
