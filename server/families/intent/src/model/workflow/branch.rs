//! Adding a branch to a workflow, as a copy of one that it has.

use kleene_syntax::yaml::edit::{remove_entries, replace_text};
use kleene_syntax::yaml::{Document, Node, quoted_if_needed};
use kleene_syntax::{Span, TextEdit, edit};

use super::dispatch::Way;
use super::keys::{PROSE, is_one_of};
use super::uses::{Slot, Test, Uses};
use crate::fixes::unused_name;

/// The edits that send an action to the node of its name. `None` if no branch is simple enough to copy.
pub(crate) fn add_branch(document: &Document, action: &str) -> Option<Vec<TextEdit>> {
    // It may come to stand in an expression, where it could not be escaped.
    if quoted_if_needed(action) != action || action.contains(' ') {
        return None;
    }
    let uses = Uses::of(document.root());
    Way::of_the_rest(&uses).tests(&uses).rev().find_map(|test| copy_of(&uses, test, action))
}

fn copy_of(uses: &Uses<'_>, test: &Test<'_>, action: &str) -> Option<Vec<TextEdit>> {
    let (slot, &[edge]) = (test.plain?, &test.taken[..]) else { return None };
    let text = slot.value.document().text();
    let literals = test.literals.first()?.span.cover(test.literals.last()?.span);
    let quote = |at: usize| text.as_bytes().get(at).filter(|byte| b"'\"".contains(byte));

    if names_skill(slot.value, edge) || quote(literals.start().checked_sub(1)?) != quote(literals.end()) {
        return None;
    }
    let mut changes = vec![TextEdit::replace(literals, action), replace_text(edge, action)];
    let prose: Vec<&str> = slot.value.entries().map(|entry| entry.name()).filter(|key| is_one_of(PROSE, key)).collect();
    if !prose.is_empty() {
        changes.extend(remove_entries(slot.value, &prose)?);
    }
    let is_node = uses.nodes.get(test.node?)?.span() == slot.value.span();
    match (slot.key, &test.passed[..]) {
        // A link in a chain: the original passes on to the copy, and the copy to where the original did.
        (Some(key), &[next]) if is_node => {
            let name = unused_name(&format!("{}{action}", prefix(uses, test)), |name| uses.nodes.contains_key(name));
            changes.push(replace_text(key, &name));
            Some(vec![replace_text(next, &name), insert_copy(slot, changes)?])
        }
        (key, []) if !is_node && key.is_none_or(|key| key.span().contains(literals)) => {
            Some(vec![insert_copy(slot, changes)?])
        }
        _ => None,
    }
}

fn names_skill(branch: Node<'_>, value: Node<'_>) -> bool {
    branch.keyed_leaves().any(|(key, leaf)| key.contains("skill") && leaf.span() == value.span())
}

/// How the names of the chain's nodes begin.
fn prefix<'a>(uses: &Uses<'a>, test: &Test<'a>) -> &'a str {
    let name = test.node.unwrap_or_default();
    let others = || uses.tests.iter().filter_map(|other| other.node).filter(|&other| other != name);
    let mut starts = name.rmatch_indices(['_', '-']).map(|(at, _)| &name[..=at]);
    (test.literals.iter().find_map(|literal| name.strip_suffix(&literal.text)).filter(|start| !start.is_empty()))
        .or_else(|| starts.find(|start| others().any(|other| other.starts_with(start))))
        .unwrap_or("route_")
}

/// A changed copy right after the original, without its comments.
fn insert_copy(slot: Slot<'_>, mut changes: Vec<TextEdit>) -> Option<TextEdit> {
    let document = slot.value.document();
    let text = document.text();
    let written = slot.key.map_or(slot.value.span(), |key| key.span().cover(slot.value.span()));
    let (first_line, lead) = (text.line_of(written.start()), text.before_on_line(written.start()));
    // An anchor would be defined twice, and what an alias names is written elsewhere.
    let is_shared =
        slot.value.is_alias() || text[written].split_whitespace().any(|word| word.starts_with('&') && word != "&&");
    let starts_line = lead.trim() == if slot.key.is_some() || slot.is_in_flow { "" } else { "-" };
    if is_shared || !(slot.is_in_flow || starts_line) || changes.iter().any(|it| !written.meets(it.span)) {
        return None;
    }
    let is_kept =
        |comment: &&Span| written.contains(**comment) && !changes.iter().any(|it| it.span.contains(**comment));
    let with_gap = |comment: &Span| Span::new(text.as_str()[..comment.start()].trim_end().len(), comment.end());
    let comments: Vec<Span> = document.comments().iter().filter(is_kept).map(with_gap).collect();
    changes.extend(comments.into_iter().map(TextEdit::delete));
    changes.sort_by_key(|change| change.span);
    if changes.windows(2).any(|pair| pair[0].span.end() > pair[1].span.start()) {
        return None;
    }
    let end = written.end().max(changes.last()?.span.end());
    let changed = edit::apply(&text.as_str()[..end], &changes);
    let (copy, newline) = (changed.get(written.start()..)?.trim_end(), text.newline());
    Some(match (slot.is_in_flow, starts_line) {
        (true, true) => TextEdit::insert(written.end(), format!(",{newline}{lead}{copy}")),
        (true, false) => TextEdit::insert(written.end(), format!(", {copy}")),
        (false, _) => {
            let above = (0..first_line).rev().map(|line| text[text.line(line)].trim()).find(|it| !it.starts_with('#'));
            let gap = if above == Some("") { newline } else { "" };
            TextEdit::insert(text.line_at(written.end()).end(), format!("{newline}{gap}{lead}{copy}"))
        }
    })
}
