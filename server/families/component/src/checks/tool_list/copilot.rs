//! Copilot CLI's `tools`. The editor reads the same file and has many more, so an unknown name alone says nothing.

use kleene_lint::fix::Fix;
use kleene_lint::{Severity, Sink};
use kleene_project::hosts::Host;
use kleene_project::hosts::abilities::{ABILITIES, Ability};
use kleene_project::hosts::loading::Loss;
use kleene_project::hosts::tools::{Tool, copilot_tools_in, is_slip_for};
use kleene_syntax::TextEdit;
use kleene_syntax::wording::did_you_mean;
use kleene_syntax::yaml::edit::replace_text;

use super::{list_under, shown, words_in};
use crate::Component;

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
    let mut faulty: Vec<_> = tools.iter().filter_map(|tool| Some((tool, judge(tool)?))).collect();
    let is_all_lost = faulty.len() == tools.len();
    faulty.truncate(1);
    let Some((tool, (advice, fix))) = faulty.pop() else { return };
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

fn mistyped(name: &str) -> Option<&'static str> {
    known_names().find(|known| is_slip_for(name, known)).filter(|_| !is_known(name))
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
        ] {
            check(&CHECK, &agent(lines));
        }
        check_fix(&CHECK, "commas", &agent("tools: read search"), &agent("tools: \"read, search\""));
    }
}
