//! OpenCode's rules: its own, then the project's, then the agent's. The last that matches decides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kleene_db::Snapshot;
use kleene_project::hosts::Host;
use kleene_project::hosts::opencode::CONFIGURATIONS;
use kleene_project::paths::{file_name, folder_of, normalize, relative};
use kleene_syntax::Span;
use kleene_syntax::yaml::{Document, Entry, Node};

use crate::pattern::{GAP, Pattern};
use crate::{Action, Call, Form, Rule, RuleSet, Scope, Verdict, programs};

const AGENT_FOLDERS: [&str; 4] = [".opencode/agent", ".opencode/agents", ".opencode/mode", ".opencode/modes"];
/// The tools that `edit` governs.
const EDITORS: [&str; 5] = ["edit", "write", "patch", "apply_patch", "multiedit"];
/// Under `tools`, only these switches stand for `edit`.
pub const EDIT_SWITCHES: [&str; 3] = ["edit", "write", "patch"];

/// A line has an action, a tool and a pattern.
const DEFAULTS: &str = "allow * *\nask doom_loop *\nask external_directory *\ndeny question *\n\
                        allow read *\nask read *.env\nask read *.env.*\nallow read *.env.example";

fn defaults_of(agent: &str) -> &'static str {
    match agent {
        "build" => "allow question *",
        "plan" => "allow question *\ndeny task general\ndeny edit *\nallow edit .opencode/plans/*.md",
        "general" => "deny todowrite *",
        "explore" => {
            "deny * *\nallow grep *\nallow glob *\nallow list *\nallow bash *\nallow webfetch *\nallow websearch *\n\
             allow read *\nask external_directory *"
        }
        _ => "",
    }
}

/// The `tools` and the `permission` of a configuration or of an agent.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub path: &'a Path,
    pub map: Node<'a>,
}

/// The project that a configuration or an agent is for.
pub fn project_of(file: &Path) -> &Path {
    file.ancestors().find(|folder| file_name(folder) == ".opencode").map_or(folder_of(file), folder_of)
}

/// The files of a project that parse.
pub struct Sources {
    root: PathBuf,
    configurations: Vec<(PathBuf, Arc<Document>)>,
    key: &'static str,
}

impl Sources {
    pub fn of(snapshot: &Snapshot, root: &Path) -> Sources {
        let read = |path: PathBuf| {
            let document = snapshot.json(&path).filter(|it| it.is_sound(kleene_syntax::json::Dialect::Lenient))?;
            Some((path, document.tree().clone()))
        };
        Sources {
            root: root.to_owned(),
            configurations: CONFIGURATIONS.iter().filter_map(|it| read(root.join(it))).collect(),
            ..Sources::none()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.configurations.is_empty()
    }

    pub fn defines(&self, agent: &str) -> bool {
        !defaults_of(agent).is_empty() || self.inline(agent).next().is_some()
    }

    /// The Markdown file of an agent, by its file's name or by its `name`.
    pub fn file_of(&self, snapshot: &Snapshot, agent: &str) -> Option<PathBuf> {
        AGENT_FOLDERS.iter().map(|folder| self.root.join(folder)).find_map(|folder| {
            let is_it = |path: &&PathBuf| {
                let fields = snapshot.front_matter(path);
                let name = fields.as_ref().and_then(|it| it.yaml.root().get("name")?.text());
                name == Some(agent) || relative(path, &folder).strip_suffix(".md") == Some(agent)
            };
            snapshot.walk(&folder)?.iter().find(is_it).cloned()
        })
    }

    /// What the configurations say of an agent, in the order in which they are merged.
    pub fn inline<'a>(&'a self, agent: &'a str) -> impl Iterator<Item = Fields<'a>> {
        let of_file = move |(path, document): &'a (PathBuf, Arc<Document>)| {
            ["agent", "mode"]
                .into_iter()
                .filter_map(move |key| Some(Fields { path, map: document.root().get(key)?.get(agent)? }))
        };
        self.configurations.iter().flat_map(of_file)
    }

    /// The rules for an agent, with the front matter of its file if it has one. An empty name is no agent.
    pub fn rules(&self, agent: &str, file: Option<Fields<'_>>) -> (RuleSet, Vec<Replaced>) {
        let mut replaced = Vec::new();
        let configurations = self.configurations.iter().map(|(path, document)| Fields { path, map: document.root() });
        // At the top, the switches of all files come before all permissions.
        let mut project = Table::default();
        configurations.clone().for_each(|fields| project.add_switches(fields, Scope::Project, &mut replaced));
        configurations.for_each(|fields| project.add_permissions(fields, self.key, Scope::Project, &mut replaced));
        let mut own = Table::default();
        let mut add = |fields: Fields<'_>| {
            own.add_switches(fields, Scope::Narrow, &mut replaced);
            own.add_permissions(fields, self.key, Scope::Narrow, &mut replaced);
        };
        self.inline(agent).for_each(&mut add);
        file.into_iter().for_each(add);
        let built_in = [DEFAULTS, defaults_of(agent)].into_iter().flat_map(str::lines).filter_map(built_in);
        let rules = built_in.chain(project.0.into_iter().chain(own.0).flat_map(|row| row.rules)).collect();
        (RuleSet { host: Host::OpenCode, rules, root: self.root.clone(), home: None }, replaced)
    }

    /// For the fields of one agent by themselves.
    pub fn none() -> Sources {
        Sources { root: PathBuf::new(), configurations: Vec::new(), key: "permission" }
    }

    /// To see what a misspelt key would do once it is mended.
    pub fn with_key(self, key: &'static str) -> Sources {
        Sources { key, ..self }
    }

    /// To see what an edit of one configuration would do.
    pub fn with_configuration(mut self, path: &Path, document: Arc<Document>) -> Sources {
        if let Some(known) = self.configurations.iter_mut().find(|known| known.0 == path) {
            known.1 = document;
        }
        self
    }
}

/// A switch that is no rule any more, since a permission has the same key.
pub struct Replaced {
    pub tool: String,
    pub switch: Rule,
}

/// A map that keeps the place of a key when its value is replaced, as one of JavaScript does.
#[derive(Default)]
struct Table(Vec<Row>);

struct Row {
    tool: String,
    is_map: bool,
    rules: Vec<Rule>,
}

impl Table {
    fn add_switches(&mut self, fields: Fields<'_>, scope: Scope, replaced: &mut Vec<Replaced>) {
        for switch in fields.map.get("tools").into_iter().flat_map(Node::entries) {
            let tool = if EDIT_SWITCHES.contains(&switch.name()) { "edit" } else { switch.name() };
            let action = if switch.value.text() == Some("false") { Action::Deny } else { Action::Allow };
            let text = format!("tools.{}", switch.name());
            let rule =
                Rule { text, form: Form::Switch, ..rule(action, tool, "*", scope, fields.path, switch.key.span()) };
            self.add(Row { tool: tool.to_owned(), is_map: false, rules: vec![rule] }, replaced);
        }
    }

    fn add_permissions(&mut self, fields: Fields<'_>, key: &str, scope: Scope, replaced: &mut Vec<Replaced>) {
        let Some(permission) = fields.map.entry(key) else { return };
        let written = |tool: &str, pattern: &str, entry: Entry<'_>| {
            Some(rule(Action::named(entry.value.text()?)?, tool, pattern, scope, fields.path, entry.key.span()))
        };
        if let Some(rule) = written("*", "*", permission) {
            self.add(Row { tool: "*".to_owned(), is_map: false, rules: vec![rule] }, replaced);
        }
        for tool in permission.value.entries() {
            let patterns = tool.value.entries().filter_map(|entry| written(tool.name(), entry.name(), entry));
            let rules = written(tool.name(), "*", tool).into_iter().chain(patterns).collect();
            self.add(Row { tool: tool.name().to_owned(), is_map: tool.value.is_mapping(), rules }, replaced);
        }
    }

    fn add(&mut self, new: Row, replaced: &mut Vec<Replaced>) {
        let Some(row) = self.0.iter_mut().find(|row| row.tool == new.tool) else { return self.0.push(new) };
        if !(row.is_map && new.is_map) {
            let switches = std::mem::replace(row, new).rules.into_iter().filter(|rule| rule.form == Form::Switch);
            return replaced.extend(switches.map(|switch| Replaced { tool: row.tool.clone(), switch }));
        }
        for rule in new.rules {
            match row.rules.iter_mut().find(|old| old.text == rule.text) {
                Some(old) => *old = rule,
                None => row.rules.push(rule),
            }
        }
    }
}

fn built_in(line: &str) -> Option<Rule> {
    let [action, tool, pattern] = line.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
    Some(rule(Action::named(action)?, tool, pattern, Scope::BuiltIn, Path::new(""), Span::default()))
}

fn rule(action: Action, tool: &str, written: &str, scope: Scope, path: &Path, span: Span) -> Rule {
    // Its example should be of a tool that there is.
    let of_tool = if tool == "*" {
        Pattern::default().part(r"(?-u:[^\x00])*", ["bash", "*"])
    } else {
        wildcard(Pattern::default(), tool)
    };
    let argument = written.replace('\\', "/").replacen("$HOME", "~", usize::from(written.starts_with("$HOME")));
    let form = if tool == "*" || written == "*" { Form::CatchAll } else { Form::Usual };
    // No path is given to a rule in this form.
    let is_void = ["edit", "read"].contains(&tool) && written.starts_with("./");
    let pattern = if is_void { Pattern::of(GAP) } else { wildcard(of_tool.text(GAP), &argument) };
    Rule { action, text: format!("{tool}: {written}"), scope, path: path.to_owned(), span, form, pattern }
}

fn wildcard(start: Pattern, text: &str) -> Pattern {
    if let Some(command) = text.strip_suffix(" *") {
        return of_characters(start, command).any_arguments();
    }
    of_characters(start, text)
}

fn of_characters(start: Pattern, text: &str) -> Pattern {
    let mut parts = text.split('?');
    let first = start.starred(parts.next().unwrap_or_default());
    parts.fold(first, |pattern, part| pattern.part(r"[^\x00]", ["x", "x"]).starred(part))
}

/// What some rules say of one tool.
#[derive(PartialEq)]
pub struct Access {
    pub otherwise: Action,
    /// The patterns that the files give it after that, in order.
    pub exceptions: Vec<(String, Action)>,
}

impl Access {
    pub fn of(set: &RuleSet, tool: &str) -> Access {
        // Only a pattern for everything matches a control character.
        let last = set.matching(&format!("{tool}{GAP}\u{2}")).pop().unwrap_or_default();
        let written = set.rules[last + 1..].iter().filter(|rule| rule.scope != Scope::BuiltIn);
        let pattern_of =
            |rule: &Rule| Some((rule.text.strip_prefix(tool)?.strip_prefix(": ")?.to_owned(), rule.action));
        Access { otherwise: set.rules[last].action, exceptions: written.filter_map(pattern_of).collect() }
    }

    pub fn is_possible(&self) -> bool {
        self.otherwise != Action::Deny || self.exceptions.iter().any(|&(_, action)| action != Action::Deny)
    }
}

pub(crate) fn decide(set: &RuleSet, call: &Call) -> Verdict {
    let of = |tool: &str, argument: &str| {
        let subject = format!("{tool}{GAP}{}", argument.replace('\\', "/"));
        set.verdict(&subject, set.matching(&subject))
    };
    let tool = if EDITORS.contains(&call.tool.as_str()) { "edit" } else { &call.tool };
    let parts: Vec<Verdict> = match tool {
        "bash" => {
            let parts = programs(&call.argument).unwrap_or_default();
            parts.iter().map(|part| of(tool, part.redirected.as_ref().unwrap_or(&part.text))).collect()
        }
        "read" | "edit" if !call.argument.is_empty() && !call.argument.starts_with('~') => {
            let path = normalize(&set.root.join(&call.argument));
            let outside = format!("{}/*", folder_of(&path).display());
            let is_outside = !path.starts_with(&set.root);
            [of(tool, &relative(&path, &set.root))]
                .into_iter()
                .chain(is_outside.then(|| of("external_directory", &outside)))
                .collect()
        }
        _ => Vec::new(),
    };
    if parts.is_empty() { of(tool, &call.argument) } else { Verdict::of_all(parts) }
}
