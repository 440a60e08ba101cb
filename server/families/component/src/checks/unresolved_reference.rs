use std::cell::LazyCell;

use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::root::root_of;
use kleene_syntax::wording::{code, did_you_mean, nearest};
use kleene_syntax::{Span, TextEdit, pattern};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Component;
use crate::model::file::{File, listed};
use crate::model::place::{Host, Kind};
use crate::model::references::{Reference, Way, references, tool_file};
use crate::model::registry::{SkillNames, built_in_agents};

check! {
    /// A name of an agent, a command, a tool or a skill leads nowhere.
    ///
    /// The call fails when it is made, or a rule that was meant for that name applies to nothing.
    ///
    /// Fields are always checked: a command's `agent`, `permission.task`, `parent` and `skills`. Prose, configs and
    /// listed tools are checked only for names with the project's own prefix. A user's own agents are outside the
    /// repository, so this is a warning. The agents and skills of a plugin that is not in the project are not checked.
    ///
    /// ```text bad
    /// //- .opencode/command/review.md
    /// ---
    /// agent: reviwer
    /// ---
    /// //- .opencode/agent/reviewer.md
    /// Review.
    /// ```
    ///
    /// ```text good
    /// //- .opencode/command/review.md
    /// ---
    /// agent: reviewer
    /// ---
    /// //- .opencode/agent/reviewer.md
    /// Review.
    /// ```
    code: "component/unresolved_reference",
    severity: Warning,
    reads: Component,
}

fn run(component: &Component<'_>, sink: &mut Sink<'_>) {
    let file = component.file;
    let (found, skills) = (references(file), listed(file.field("skills").filter(|_| component.kind() == Kind::Agent)));
    if found.is_empty() && skills.is_empty() {
        return;
    }
    let registry = component.registry();
    let skill_names =
        LazyCell::new(|| component.snapshot.get_slow::<SkillNames>(&root_of(component.snapshot, &file.path)));
    let is_skill =
        |name: &str| skill_names.as_ref().is_none_or(|all| all.0.contains(name.rsplit(':').next().unwrap_or(name)));
    // Claude Code loads a command as a skill.
    let is_command =
        |name: &str| file.place.host != Host::OpenCode && registry.find(Kind::Command, name, &file.place).is_some();
    let built_in = built_in_agents(file.place.host);
    let local: FxHashSet<&str> = found
        .iter()
        .filter(|found| found.kind == Kind::Command && is_declared_here(file, found.span))
        .map(|found| found.name)
        .collect();
    let mut guesses: FxHashMap<(Kind, &str), Option<&str>> = FxHashMap::default();
    for Reference { kind, name, span, way } in found {
        let is_field = matches!(way, Way::Calls | Way::Parent);
        let exists = |kind: Kind, name: &str| {
            registry
                .find(kind, name, &file.place)
                .is_some_and(|found| !is_field || found.place.shares_host(&file.place))
        };
        let is_resolved = || match kind {
            Kind::Agent if is_field => {
                let is_claude = file.place.host != Host::OpenCode;
                let is_of_other_plugin = name.split_once(':').is_some_and(|(plugin, _)| !registry.has_plugin(plugin));
                exists(kind, name)
                    || built_in.iter().any(|agent| *agent == name || (is_claude && agent.eq_ignore_ascii_case(name)))
                    || (is_claude && is_of_other_plugin)
            }
            Kind::Agent => exists(kind, name) || exists(Kind::Tool, tool_file(name)) || is_skill(name),
            Kind::Tool => exists(kind, name) || exists(kind, tool_file(name)),
            _ => exists(kind, name) || local.contains(name) || is_skill(name),
        };
        if (is_field || registry.is_in_namespace(kind, name)) && !is_resolved() {
            let candidates =
                registry.names_around(kind, name).chain(built_in.iter().copied().filter(|_| kind == Kind::Agent));
            let near = *guesses
                .entry((kind, name))
                .or_insert_with(|| nearest(name, candidates.filter(|other| *other != name)));
            // A name in a permission grants something, and a fix never does.
            let is_grant = way == Way::Lists || (way == Way::Calls && component.kind() != Kind::Command);
            report(file, sink, kind.name(), (name, span), near, !is_grant);
        }
    }
    // A skill with a prefix may be another plugin's.
    for (name, span) in
        skills.into_iter().filter(|(name, _)| !name.contains(':') && !is_skill(name) && !is_command(name))
    {
        report(
            file,
            sink,
            "skill",
            (name, span),
            nearest(name, skill_names.iter().flat_map(|all| &all.0).map(String::as_str)),
            true,
        );
    }
}

/// A heading such as `### /acme:create-file` declares a step that only this file knows. The title names the file itself.
fn is_declared_here(file: &File, name: Span) -> bool {
    pattern!(r"^#{2,6} +[`*]*/$").is_match(file.text.before_on_line(name.start()))
}

fn report(file: &File, sink: &mut Sink<'_>, kind: &str, (name, span): (&str, Span), near: Option<&str>, may_fix: bool) {
    let fix =
        near.filter(|_| may_fix).map(|near| Fix::change_to(near).edit(&file.path, [TextEdit::replace(span, near)]));
    let advice = if near.is_some() { did_you_mean(near) } else { " Add it, or correct the name.".to_owned() };
    let finding =
        sink.report(span, format!("There is no {kind} {} in this project.{advice}", code(name))).data("name", name);
    finding.offer(fix);
}
