//! The hover on a permission rule: a call that it covers, who decides that call, and one that it just misses.

use kleene_lint::ide::Hover;
use kleene_lint::page::Page;
use kleene_permissions::{Call, RuleSet, Verdict, claude};
use kleene_syntax::wording::code;

use crate::model::file::{ConfigFile, Role};
use crate::model::rules::reason;

pub(crate) fn hover(file: &ConfigFile<'_>, offset: usize) -> Option<Hover> {
    let of_setting = file.settings().into_iter().find_map(|setting| {
        let index = setting.set.rules.iter().position(|it| setting.owns(it, file.path) && it.span.touches(offset))?;
        Some(Hover { span: setting.set.rules[index].span, page: describe(file, &setting.set, index)? })
    });
    of_setting.or_else(|| of_void_rule(file, offset))
}

fn describe(file: &ConfigFile<'_>, set: &RuleSet, index: usize) -> Option<Page> {
    let rule = &set.rules[index];
    let calls: Vec<(Call, Verdict)> = set.examples(index).map(|call| (call.clone(), set.decide(&call))).collect();
    let (call, verdict) = calls.iter().find(|it| it.1.deciding() == Some(index)).or(calls.first())?;
    let mut page = Page::default();
    page.heading(3, format!("{} {}", rule.action.name(), code(&rule.text)));
    page.paragraph(match verdict.deciding() {
        Some(winner) => {
            let who = if winner == index { "This rule".to_owned() } else { code(&set.rules[winner].text) };
            format!(
                "{} is {}. {who} decides: {}.",
                code(call.to_string()),
                code(verdict.name()),
                reason(set, &verdict.matches)
            )
        }
        None => format!("No rule decides {}.", code(call.to_string())),
    });
    let row = |&other: &usize| {
        let rule = &set.rules[other];
        vec![code(&rule.text), rule.action.name().to_owned(), file.place_of(rule)]
    };
    page.table(&["Rules that match, the deciding one first", "Action", "Where"], verdict.matches.iter().map(row));
    let misses = near_misses(call).into_iter().map(|call| (set.decide(&call), call));
    if let Some((verdict, call)) = misses.into_iter().find(|(verdict, _)| !verdict.matches.contains(&index)) {
        page.paragraph(format!("It does not cover {}, which is {}.", code(call.to_string()), code(verdict.name())));
    }
    Some(page)
}

/// Calls that an author may take for the same, the likeliest first.
fn near_misses(call: &Call) -> Vec<Call> {
    let argument = call.argument.as_str();
    let arguments = match (call.tool.to_lowercase().as_str(), argument.split_once(' ')) {
        ("bash", Some((program, rest))) => {
            vec![
                format!("{argument} x"),
                format!("{program} -C . {rest}"),
                format!("A=1 {argument}"),
                format!("sh -c '{argument}'"),
            ]
        }
        ("bash", None) => vec![format!("{argument} x"), format!("sh -c '{argument}'")],
        ("read" | "edit" | "write", _) => {
            let name = argument.rsplit('/').next().unwrap_or_default();
            vec![format!("sub/{argument}"), name.to_owned(), format!("{argument}.bak"), format!("../{argument}")]
        }
        ("webfetch", _) => vec![argument.replacen("://", "://www.", 1)],
        _ if argument.is_empty() => return vec![Call::new(&format!("{}_more", call.tool), "")],
        _ => vec![format!("{argument}-more")],
    };
    arguments.iter().map(|argument| Call::new(&call.tool, argument)).collect()
}

fn of_void_rule(file: &ConfigFile<'_>, offset: usize) -> Option<Hover> {
    let mut listed = claude::listed(file.fields().filter(|_| file.role == Role::Settings)?);
    let (action, item, text) = listed.find(|(_, item, _)| item.span().touches(offset))?;
    let mut page = Page::default();
    page.heading(3, format!("{} {}", action.name(), code(text)));
    page.paragraph(format!("It matches no call, since {}.", claude::flaw_of(action, text)?.reason));
    Some(Hover { span: item.span(), page })
}

#[cfg(test)]
mod tests {
    use crate::testing::{hover_text, with_rules};

    #[test]
    fn it_shows_who_wins_and_a_near_miss() {
        let hover = hover_text(&with_rules(r#""allow": ["Bash(git *)"], "deny": ["Bash(git pu$0sh *)"]"#));
        for words in [
            "`Bash git push x` is `deny`. This rule decides",
            "Bash(git *)",
            "not cover `Bash git -C . push x`, which is `allow`",
        ] {
            assert!(hover.contains(words), "{hover}");
        }
    }

    #[test]
    fn a_switch_can_put_a_denial_before_the_wildcard() {
        let hover = hover_text(
            "//- .opencode/agent/a.md\n---\ntools: {bash: false}\npermission: {'*': allow, ba$0sh: deny}\n---\n",
        );
        assert!(hover.contains("is `allow`. `*: *` decides: the last rule that matches wins"), "{hover}");
    }
}
