//! What an editor asks for besides diagnostics, in terms of offsets.

use std::path::Path;

use kleene_db::Snapshot;
use kleene_lint::Diagnostic;
use kleene_lint::fix::{Demand, Fix};
use kleene_lint::ide::{Hover, InlayHint};
use kleene_syntax::Span;

use crate::families::families_for;
use crate::{diagnostics, silencing};

/// Findings on one range whose fixes are worked out. Under `strict`, hundreds can share a token.
const MOST_FINDINGS_WITH_ACTIONS: usize = 30;

pub struct Action {
    pub fix: Fix,
    /// The findings that it answers. None for an edit that is only on offer.
    pub diagnostics: Vec<Diagnostic>,
}

/// What every family has to say about a place, the narrowest first: a phrase before the description that quotes it.
pub fn hover(snapshot: &Snapshot, path: &Path, offset: usize) -> Option<Hover> {
    let mut hovers: Vec<Hover> =
        families_for(snapshot, path).filter_map(|family| family.hover(snapshot, path, offset)).collect();
    hovers.sort_by_key(|hover| (!hover.span.touches(offset), hover.span.len()));
    hovers.into_iter().reduce(|mut first, next| {
        first.page.append(next.page);
        first
    })
}

/// Whether a quick snapshot could give a wrong hover in this file.
pub fn hover_needs_full_effort(snapshot: &Snapshot, path: &Path) -> bool {
    families_for(snapshot, path).any(|family| family.hover_needs_full_effort(snapshot, path))
}

pub fn inlay_hints(snapshot: &Snapshot, path: &Path) -> Vec<InlayHint> {
    families_for(snapshot, path).flat_map(|family| family.inlay_hints(snapshot, path)).collect()
}

/// The fixes of the findings that `range` touches, then other edits on offer there, then the ways to silence
/// those findings, and last what is harmful.
pub fn actions(snapshot: &Snapshot, path: &Path, range: Span) -> Vec<Action> {
    let mut touched = diagnostics(snapshot, path).diagnostics;
    touched.retain(|diagnostic| diagnostic.place.span.meets(range));
    let all_touched = touched.clone();
    touched.sort_by_key(Diagnostic::severity);
    touched.truncate(MOST_FINDINGS_WITH_ACTIONS);

    let fixes = touched.iter().flat_map(|diagnostic| {
        diagnostic.fixes_for(snapshot, Demand::AtCursor).into_iter().map(move |fix| (fix, Some(diagnostic)))
    });
    let assists = families_for(snapshot, path)
        .flat_map(|family| family.assists(snapshot, path, range, &all_touched))
        .map(|fix| (fix, None));
    let silenceable = || touched.iter().filter(|diagnostic| silencing::may_be_silenced(diagnostic));
    let ignores = silencing::WAYS.iter().flat_map(|way| {
        silenceable().filter_map(move |diagnostic| Some((way(snapshot, diagnostic)?, Some(diagnostic))))
    });
    let mut actions: Vec<Action> = Vec::new();
    // On the front matter's own marks, to ignore a finding here takes the same edit as in the whole file. Both are offered.
    let all = fixes.chain(assists).map(|it| (it, false)).chain(ignores.map(|it| (it, true)));
    for ((fix, diagnostic), goes_by_title) in all {
        let is_same = |other: &Fix| other.changes == fix.changes && (!goes_by_title || other.title == fix.title);
        match actions.iter_mut().find(|action| is_same(&action.fix)) {
            Some(same) => same.diagnostics.extend(diagnostic.cloned()),
            None => actions.push(Action { fix, diagnostics: diagnostic.into_iter().cloned().collect() }),
        }
    }
    actions.sort_by_key(|action| action.fix.is_harmful);
    actions
}

#[cfg(test)]
mod tests {
    use crate::testing::hover_text;

    #[test]
    fn the_name_of_a_skill_has_the_hovers_of_two_families() {
        let mapping = "intent_flags: { f: { keywords: [go] } }\nrules: [{ name: r, condition: { f: T }, action: a }]\n";
        let text =
            hover_text(&format!("{mapping}//- skills/a/SKILL.md\n---\nna$0me: a\ndescription: Does a thing.\n---\n"));
        assert!(text.starts_with("`name`") && text.contains("Rule `r`, for \"go\"."), "{text}");
    }

    #[test]
    fn a_trigger_phrase_has_its_routing_before_the_help_on_its_key() {
        let mapping = "intent_flags: { f: { keywords: [go] } }\nrules: [{ name: r, condition: { f: T }, action: a }]\n";
        let skill = "---\nname: a\ndescription: Use when asked to \"go $0on\".\n---\n";
        let text = hover_text(&format!("{mapping}//- skills/a/SKILL.md\n{skill}"));
        assert!(text.starts_with("\"go on\" goes to `a`") && text.contains("`description`"), "{text}");
    }
}
