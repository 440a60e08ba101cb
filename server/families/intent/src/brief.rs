//! An editor shows a finding above the hover, and little room is left. So a finding about a rule is kept short.

use kleene_lint::Unit;
use kleene_syntax::wording::excerpt;

use crate::model::Mapping;

const MOST_CHARACTERS: usize = 200;
const MOST_RELATED: usize = 2;

pub(crate) fn shorten_all(unit: &mut Unit, mapping: &Mapping) {
    let rules = mapping.rules_entry().map(|rules| rules.value.span());
    let about_rules = unit
        .findings
        .iter_mut()
        .filter(|it| it.path == mapping.path && rules.is_some_and(|rules| rules.contains(it.span)));
    for finding in about_rules {
        finding.related.truncate(MOST_RELATED);
        if finding.message.chars().count() > MOST_CHARACTERS {
            finding.message = shortened(&finding.message);
        }
    }
}

/// As many whole sentences as fit. A message says the most important thing first.
fn shortened(message: &str) -> String {
    let (mut open_mark, mut end) = (None, None);
    for (at, c) in message.char_indices().take(MOST_CHARACTERS) {
        match (open_mark, c) {
            (None, '"' | '`') => open_mark = Some(c),
            (Some(mark), _) if mark == c => open_mark = None,
            (None, '.' | '?') if message[at + 1..].starts_with(' ') => end = Some(at + 1),
            _ => {}
        }
    }
    end.map_or_else(|| excerpt(message, MOST_CHARACTERS - 1), |end| message[..end].to_owned())
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn long_names_and_many_rivals_do_not_lengthen_a_finding() {
        for length in [5, 40, 150] {
            let name = "n".repeat(length);
            let rule = |id: usize, priority: usize| {
                format!("- {{ name: {name}{id}, condition: {{ f{id}: T }}, action: a{id}, priority: {priority} }}\n")
            };
            let flags: String = (0..6).map(|id| format!("  f{id}: {{ keywords: ['a. b'] }}\n")).collect();
            let rules: String = (0..6).map(|id| rule(id, id / 5)).collect();
            let found = Fixture::new(&format!("rules:\n{rules}intent_flags:\n{flags}")).all_diagnostics();
            let on_rules: Vec<_> = found.iter().filter(|it| it.place.text[it.place.span].starts_with(&name)).collect();
            assert_eq!(on_rules.len(), 2);
            for finding in on_rules {
                let message = finding.message();
                assert!(message.chars().count() <= 200 && finding.related.len() == 2, "{message}");
                assert!(message.ends_with(['.', '…']) && !message.ends_with("\"a."), "{message}");
            }
        }
    }
}
