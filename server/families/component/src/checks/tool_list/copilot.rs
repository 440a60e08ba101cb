//! Copilot CLI's `tools`. The editor reads the same file and has many more, so an unknown name alone says nothing.

use std::cmp::Ordering;

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink};
use kleene_project::hosts::Host;
use kleene_project::hosts::abilities::{ABILITIES, Ability};
use kleene_project::hosts::loading::Loss;
use kleene_project::hosts::tools::{Tool, copilot_tools_in, is_slip_for};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::did_you_mean;
use kleene_syntax::yaml::edit::replace_text;

use kleene_syntax::yaml::Node;

use super::{list_under, shown, words_in};
use crate::Component;
use crate::model::file::File;

pub(super) fn check(component: &Component<'_>, sink: &mut Sink<'_>) {
    let (file, Some(hosts), Some(entry)) = (component.file, &component.hosts, list_under(component.file, "tools"))
    else {
        return;
    };
    let (list, tools) = (entry.value, copilot_tools_in(entry.value));
    let is_lacking = |name: &str| {
        let meant = Ability::named(name).filter(|ability| ability.is_given_in_copilot_by(name));
        meant.is_some_and(|ability| !tools.iter().any(|tool| ability.is_given_in_copilot_by(tool.name)))
    };
    let judge = |tool: &Tool<'_>| match tool.name.split_once('(') {
        Some((name, _)) => is_lacking(name).then(|| ("It takes no pattern after a name.".to_owned(), None)),
        None if tool.name.eq_ignore_ascii_case("all") && tools.len() == 1 => {
            Some(("For every tool, remove the key.".to_owned(), None))
        }
        None if is_garbled(tool) && words_in(tool.name).any(is_lacking) => {
            let advice = if list.is_sequence() { "Make each name an item." } else { "Only a comma ends a name." };
            let parted = list.text().filter(|text| words_in(text).all(is_known)).map(|text| {
                let edit = replace_text(list, &words_in(text).collect::<Vec<_>>().join(", "));
                Fix::new("Put commas between the names").preferred().edit(&file.path, [edit])
            });
            Some((advice.to_owned(), parted))
        }
        None => mistyped(tool.name).filter(|meant| is_lacking(meant)).map(|meant| {
            let fix = Fix::change_to(meant).edit(&file.path, [TextEdit::replace(tool.span, meant)]);
            (did_you_mean(Some(meant)).trim().to_owned(), Some(fix))
        }),
    };
    let faulty: Vec<_> = tools.iter().filter_map(|tool| Some((tool, judge(tool)?))).collect();
    let is_all_lost = faulty.len() == tools.len();
    let Some((tool, (advice, fix))) = faulty.into_iter().next() else {
        return check_marked(file, &tools, is_lacking, sink);
    };
    let fault = format!("Copilot CLI has no tool {}", shown(tool));
    if is_all_lost {
        hosts
            .impact(&[(Host::Copilot, Loss::NoTools)])
            .report(sink, tool.span, &format!("{fault}."), &advice)
            .offer(fix);
    } else {
        let message = format!("{fault}, so the agent does not get it. {advice}");
        sink.report(tool.span, message).severity(Severity::Warning).offer(fix);
    }
}

/// The editor may take these names, so they are no error.
fn check_marked(file: &File, tools: &[Tool<'_>], is_lacking: impl Fn(&str) -> bool, sink: &mut Sink<'_>) {
    let marked = || tools.iter().filter_map(|tool| Some((tool, unmarked(tool.name)?)));
    let Some((tool, meant)) = marked().find(|(_, meant)| is_lacking(meant)) else { return };
    let has_any = ABILITIES.iter().any(|it| tools.iter().any(|tool| it.is_given_in_copilot_by(tool.name)));
    let is_for_editor = file.field("target").and_then(Node::text) == Some("vscode");
    let message = format!(
        "Copilot CLI has no tool {}, so there the agent does not get it.{}",
        shown(tool),
        did_you_mean(Some(meant))
    );
    let edits: Vec<TextEdit> = marked().map(|(tool, meant)| TextEdit::replace(tool.span, meant)).collect();
    let finding =
        sink.report(tool.span, message).offer(Some(Fix::new("Write the names alone").edit(&file.path, edits)));
    finding.severity(if has_any || is_for_editor { Severity::Info } else { Severity::Warning });
}

/// The `search` of `#search`, as a prompt names it, or of `search/*`, as the tools of a server are named.
fn unmarked(name: &str) -> Option<&str> {
    name.strip_prefix('#').or(name.strip_suffix("/*")).filter(|name| is_known(name))
}

fn known_names() -> impl Iterator<Item = &'static str> {
    ABILITIES.iter().flat_map(Ability::names_in_copilot).copied()
}

fn is_known(name: &str) -> bool {
    known_names().any(|known| known.eq_ignore_ascii_case(name))
}

/// A server may have a name such as `Web Search`, so with only spaces between them the words must be in lower case.
fn is_garbled(tool: &Tool<'_>) -> bool {
    let is_title =
        tool.name.starts_with(char::is_uppercase) && tool.name.chars().all(|c| c.is_alphabetic() || c == ' ');
    !is_title && words_in(tool.name).all(|word| word != tool.name && is_known(word))
}

/// A letter that is added or replaced often makes another word, such as `tasks` or `blob`, which may be a tool elsewhere.
fn mistyped(name: &str) -> Option<&'static str> {
    let letters = |word: &str| word.to_lowercase().chars().collect::<Vec<_>>();
    let is_no_word = |known: &str| {
        let (mut written, mut meant) = (letters(name), letters(known));
        match written.len().cmp(&meant.len()) {
            Ordering::Less => return true,
            Ordering::Equal => [&mut written, &mut meant].into_iter().for_each(|it| it.sort_unstable()),
            Ordering::Greater => [&mut written, &mut meant].into_iter().for_each(Vec::dedup),
        }
        written == meant
    };
    known_names().find(|known| is_slip_for(name, known) && is_no_word(known)).filter(|_| !is_known(name))
}

#[cfg(test)]
mod tests {
    use super::super::CHECK;
    use crate::testing::{check, check_fix};

    fn agent(lines: &str) -> String {
        format!("//- .github/agents/a.agent.md\n---\ndescription: A.\n{lines}\n---\n")
    }

    #[test]
    fn a_list_is_judged_as_copilot_reads_it() {
        for lines in [
            "tools: read search\n#      ^^^^^^^^^^^ error: no tools at all",
            "tools: [raed, search]\n#       ^^^^ warning: Did you mean `read`",
            "tools: read, Bash(git *)\n#            ^^^^^^^^^^^ warning: no pattern",
            "tools: [read, todos, agents, dash, Web Search, search/codebase]",
            "tools: read, execute, Bash(git *)",
            "tools: [read, tasks, edits, blob, writer, github/*]",
            "tools: [read, eddit]\n#             ^^^^^ warning: Did you mean `edit`",
            "tools: [all]\n#       ^^^ error: no tools at all",
            "tools: [read/*, edit/*]\n#       ^^^^^^ warning: Did you mean `read`",
            "tools: [read, edit/*]\n#             ^^^^^^ info: Did you mean `edit`",
            "tools: ['#search']\n#        ^^^^^^^ info: Did you mean `search`\ntarget: vscode",
        ] {
            check(&CHECK, &agent(lines));
        }
        check_fix(&CHECK, "alone", &agent("tools: ['#search', 'edit/*']"), &agent("tools: ['search', 'edit']"));
        check_fix(&CHECK, "commas", &agent("tools: read search"), &agent("tools: \"read, search\""));
    }
}
