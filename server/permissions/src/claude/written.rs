//! What one written rule means to Claude Code, and where that is less than it says.

use kleene_project::hosts::tools::{CLAUDE_TOOLS, may_be_claude_tool, mistyped};
use kleene_syntax::pattern;
use kleene_syntax::wording::{and, code};

use super::{FILE, FILE_TOOLS, host_name, paths, subject};
use crate::pattern::{GAP, Pattern};
use crate::{Action, Form};

/// What may not be read may not be written either.
const READERS_AND_WRITERS: &str = "(?:Read|Grep|Glob|Edit|Write|MultiEdit|NotebookEdit)";

#[derive(Debug, PartialEq)]
pub struct Flaw {
    /// A clause, such as "only `Edit(…)` governs writing".
    pub reason: &'static str,
    /// The rules that say what was meant.
    pub working: Vec<String>,
    /// Whether a newer version may know it, or it may be meant as it stands.
    pub is_unsure: bool,
    /// Whether it still matches some call, however unlikely.
    pub is_in_force: bool,
}

impl Flaw {
    /// A sentence on what to write instead.
    pub fn advice(&self) -> String {
        match self.working.is_empty() {
            true => "Reword it, or remove it.".to_owned(),
            false => format!("Write {}.", and(self.working.iter().map(code))),
        }
    }
}

pub(super) struct Reading {
    /// `None` if it is rejected or never looked at.
    pub(super) meaning: Option<(Pattern, Form)>,
    pub(super) flaw: Option<Flaw>,
}

impl Reading {
    fn sound(pattern: Pattern) -> Reading {
        Reading { meaning: Some((pattern, Form::Usual)), flaw: None }
    }

    fn void(reason: &'static str, working: impl IntoIterator<Item = String>) -> Reading {
        Reading {
            meaning: None,
            flaw: Some(Flaw { reason, working: working.into_iter().collect(), is_unsure: false, is_in_force: false }),
        }
    }

    /// It matches something, but hardly what was meant.
    fn but(self, reason: &'static str, working: impl IntoIterator<Item = String>) -> Reading {
        let flaw = Reading::void(reason, working).flaw.map(|flaw| Flaw { is_in_force: true, ..flaw });
        Reading { meaning: self.meaning, flaw }
    }
}

pub(super) fn read(action: Action, text: &str) -> Reading {
    let (tool, content) = match text.split_once('(') {
        None => (text, None),
        Some((tool, rest)) => match rest.strip_suffix(')') {
            Some(content) => (tool, Some(content)),
            None => {
                return Reading::void(
                    "it does not end with the closing parenthesis",
                    (!rest.contains(')')).then(|| format!("{text})")),
                );
            }
        },
    };
    let tool = if tool == "Task" { "Agent" } else { tool };
    match content {
        _ if tool.starts_with("mcp__") => of_server(action, tool, content),
        _ if tool == "*" && action == Action::Allow => Reading::void("an allow must name its tool", None),
        _ if tool == "*" => {
            Reading::sound(Pattern::default().part(r"(?-u:[^\x00])*", ["Bash", "*"]).text(GAP).anything())
        }
        _ if !may_be_claude_tool(tool) || mistyped(tool).is_some() => misnamed(tool, text),
        Some("") => Reading::void("its parentheses are empty", [tool.to_owned()]),
        None | Some("*") if FILE_TOOLS.contains(&tool) => {
            let tools = if (tool, action) == ("Read", Action::Deny) { READERS_AND_WRITERS } else { tool };
            Reading::sound(Pattern::of(FILE).part(tools, [tool, tool]).text(GAP).part(r"(?-u:[^\x00])*", ["./*", "/*"]))
        }
        None | Some("*") => Reading::sound(Pattern::of(&subject(tool, "")).anything()),
        Some(content) => of_content(action, tool, content),
    }
}

fn misnamed(tool: &str, text: &str) -> Reading {
    let spaced = tool.split_once([' ', ':']).filter(|(name, _)| CLAUDE_TOOLS.contains(name));
    let working = match (mistyped(tool).filter(|_| spaced.is_none()), spaced) {
        (Some(meant), _) => Some(format!("{meant}{}", &text[tool.len()..])),
        (_, Some((name, ""))) => Some(format!("{name}{}", &text[tool.len()..])),
        (_, Some((name, rest))) if tool == text => Some(format!("{name}({})", rest.trim())),
        _ => None,
    };
    let is_unsure = working.is_none() && !tool.contains(' ');
    let reason = "Claude Code has no tool of that name";
    Reading {
        meaning: None,
        flaw: Some(Flaw { reason, working: working.into_iter().collect(), is_unsure, is_in_force: false }),
    }
}

fn of_server(action: Action, tool: &str, content: Option<&str>) -> Reading {
    let (server, name) =
        tool["mcp__".len()..].split_once("__").map_or((&tool["mcp__".len()..], None), |(a, b)| (a, Some(b)));
    match name {
        _ if content.is_some() => Reading::void("a rule for a server takes no parentheses", [tool.to_owned()]),
        _ if tool.contains(".*") => Reading::void("a rule is no regular expression", [tool.replace(".*", "*")]),
        _ if server.contains('*') && action == Action::Allow => Reading::void("an allow must name its server", None),
        None if !server.contains('*') => {
            Reading::sound(Pattern::of(&format!("{tool}__")).anything().text(GAP).anything())
        }
        _ => Reading::sound(Pattern::default().starred(tool).text(GAP).anything()),
    }
}

fn of_content(action: Action, tool: &str, content: &str) -> Reading {
    let reading = of_one(action, tool, content);
    match rules_run_together(tool, content) {
        Some(rules) => reading.but("a comma does not separate rules", rules),
        None => reading,
    }
}

/// The rules in `Bash(a *), Read(b)` or `Bash(a *, b *)`. A command may have commas, so each of its parts must end in a star.
fn rules_run_together(tool: &str, content: &str) -> Option<Vec<String>> {
    let whole = content.contains(',').then(|| format!("{tool}({content})"))?;
    let rules: Vec<String> = whole.split_inclusive("),").map(|it| it.trim_end_matches(',').trim().to_owned()).collect();
    let is_a_rule = |text: &String| text.split_once('(').is_some_and(|(name, _)| CLAUDE_TOOLS.contains(&name));
    if rules.len() > 1 {
        return rules.iter().all(is_a_rule).then_some(rules);
    }
    let stands_alone = |part: &str| match tool {
        "Bash" => part.ends_with(" *") || part.ends_with(":*"),
        "Read" | "Edit" => part.contains(['.', '*']) && !part.contains([' ', '{', '}']),
        _ => false,
    };
    let parts = content.split(',').map(str::trim);
    parts.clone().all(stands_alone).then(|| parts.map(|part| format!("{tool}({part})")).collect())
}

fn of_one(action: Action, tool: &str, content: &str) -> Reading {
    let start = || Pattern::of(&subject(tool, ""));
    match tool {
        "Bash" => of_command(content),
        "Read" | "Edit" => of_path(action, tool, content),
        "Write" | "MultiEdit" | "NotebookEdit" => {
            Reading::void("only `Edit(…)` governs writing to a path", [format!("Edit({content})")])
        }
        "Glob" | "Grep" => Reading::void("only `Read(…)` governs searching in a path", [format!("Read({content})")]),
        "WebFetch" => match content.strip_prefix("domain:").filter(|domain| !domain.contains('/')) {
            Some(domain) => Reading::sound(start().starred(&domain.to_lowercase())),
            None => {
                let host = host_name(content.trim_start_matches("domain:").trim_start_matches("url:"));
                Reading::void("it takes only `domain:` and a host's name", [format!("WebFetch(domain:{host})")])
            }
        },
        "Agent" if content.contains('*') && !content.contains(':') => {
            Reading::void("an agent's name takes no wildcard", None)
        }
        "Agent" if action == Action::Ask => Reading::void("Claude Code never asks before it starts an agent", None),
        "Skill" => match content.strip_suffix(":*").or(content.strip_suffix(" *")) {
            Some(prefix) => Reading::sound(start().text(prefix).anything()),
            None if content.ends_with('*') => {
                Reading::void("a skill's prefix ends in `:*`", [format!("Skill({}:*)", content.trim_end_matches('*'))])
            }
            None => Reading::sound(start().text(content)),
        },
        _ => Reading::sound(start().text(content)),
    }
}

fn of_command(written: &str) -> Reading {
    let content = written.replace("\\(", "(").replace("\\)", ")");
    let start = Pattern::of(&subject("Bash", ""));
    let exact = |pattern: Pattern, command: &str| Reading {
        meaning: Some((pattern, Form::Exact(subject("Bash", command)))),
        flaw: None,
    };
    let rule = |content: String| [format!("Bash({content})")];
    match content.strip_suffix(":*") {
        _ if let Some(meant) = without_regular_expression(written) => {
            Reading::void("a rule is no regular expression", rule(meant))
        }
        Some(prefix) if prefix.ends_with(' ') || prefix.is_empty() => {
            Reading::void("a space stands before `:*`", rule(format!("{} *", prefix.trim_end()).trim().to_owned()))
        }
        Some(prefix) if prefix.contains('*') => {
            let reason = "before `:*`, a star is no wildcard";
            let stem = prefix.trim_end_matches(['*', ':']).replace(":*", " *");
            // A `|` may stand for a choice or for a pipe, and a rule has neither.
            let working = rule(format!("{stem}*")).into_iter().filter(|_| !stem.contains('|'));
            let mut reading = exact(start.text(prefix).any_arguments(), prefix).but(reason, working);
            // As in `rm -rf /*`, the one star may be the shell's own.
            let is_for_the_shell = pattern!(r"^[^*]* [~/.]*\*$").is_match(prefix);
            reading.flaw.iter_mut().for_each(|flaw| flaw.is_unsure = is_for_the_shell);
            reading
        }
        Some(prefix) => exact(start.text(prefix).any_arguments(), prefix),
        None if content.contains('*') => {
            let tidy = content.split_whitespace().collect::<Vec<_>>().join(" ");
            let reading = Reading::sound(match tidy.strip_suffix(" *").filter(|command| !command.contains('*')) {
                Some(command) => start.text(command).any_arguments(),
                None => start.starred(&tidy),
            });
            if pattern!(r"^[a-z0-9_-]+:\* ").is_match(&tidy) {
                return reading.but("`:*` has its meaning only at the end", rule(written.replacen(":*", " *", 1)));
            }
            reading
        }
        None if content != content.trim() => {
            Reading::void("it starts or ends with a space", rule(written.trim().to_owned()))
        }
        None => exact(start.text(&content), &content),
    }
}

/// `rm *` for `^rm` or `rm.*`. No program's name starts with `^` or ends in a dot.
fn without_regular_expression(command: &str) -> Option<String> {
    let name = command.split(' ').next().filter(|name| name.starts_with('^') || name.ends_with(".*"))?;
    pattern!(r"^\^?[a-z]\w*(\.\*)?$").is_match(name).then_some(())?;
    let plain = command.trim_start_matches('^').replace(".*", " *").replace("  ", " ");
    Some(match plain.strip_suffix('$') {
        Some(exact) => exact.to_owned(),
        None if plain.ends_with('*') => plain,
        None => format!("{} *", plain.trim_end()),
    })
}

fn of_path(action: Action, tool: &str, content: &str) -> Reading {
    let tools = match (tool, action) {
        ("Read", Action::Deny) => READERS_AND_WRITERS,
        ("Read", _) => "(?:Read|Grep|Glob)",
        _ => "(?:Edit|Write|MultiEdit|NotebookEdit)",
    };
    let rule = |path: &str| format!("{tool}({path})");
    let (form, path) = content.strip_prefix('!').map_or((Form::Usual, content), |path| (Form::Negation, path));
    let pattern = paths::pattern(Pattern::of(FILE).part(tools, [tool, tool]).text(GAP), action, path);
    let reading = Reading { meaning: Some((pattern, form)), flaw: None };
    if let Some(start) = content.strip_suffix(":*") {
        let meant = if start.ends_with('*') { start.to_owned() } else { format!("{start}*") };
        return reading.but("`:*` has no meaning in a path", [rule(&meant)]);
    }
    if let Some((_, [before, choices, after])) =
        pattern!(r"^([^{]*)\{([^{}]*,[^{}]*)\}([^{]*)$").captures(content).map(|it| it.extract())
    {
        return reading.but(
            "braces are no choice here",
            choices.split(',').map(|it| rule(&format!("{before}{}{after}", it.trim()))),
        );
    }
    match pattern!(r"^\$\{?(HOME|CLAUDE_PROJECT_DIR)\}?(/.*)").captures(content).map(|it| it.extract()) {
        Some((_, [name, rest])) => reading
            .but("a variable is not filled in", [rule(&format!("{}{rest}", if name == "HOME" { "~" } else { "" }))]),
        None if content.starts_with("../") => Reading::void("a path cannot start with `..`", None),
        None if pattern!("^/(home|users|tmp|etc|var|usr|opt|root|private|mnt)/").is_match(content) => reading
            .but("one slash means the project's root, and two that of the file system", [rule(&format!("/{content}"))]),
        None => reading,
    }
}
