use std::path::Path;

use kleene_lint::fix::Fix;
use kleene_lint::{Sink, check};
use kleene_project::paths::file_name;
use kleene_project::resolve::{PathSort, Resolver};
use kleene_syntax::link::Destination;
use kleene_syntax::wording::code;
use kleene_syntax::{Span, TextEdit, link};
use rustc_hash::FxHashSet;

use super::Decides;
use crate::Checked;
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::report::audit::{LINKS, LISTED, fails};
use crate::review::refresh::gone_section;

check! {
    /// A link to a file that does not exist, or a transition that leads to no state of this map.
    ///
    /// The path through the map ends there. Where the link's id belongs to a document with another name,
    /// the fix puts that name in.
    ///
    /// ```markdown bad
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Exits to:**
    /// - [S-002 — Paid](./S-002-paid.md)
    /// ```
    ///
    /// ```markdown good
    /// //- map/S-001-late.md
    /// # State: S-001 — Late
    /// **Exits to:**
    /// - [S-002 — Paid](./S-002-paid.md)
    /// //- map/S-002-paid.md
    /// # State: S-002 — Paid
    /// ```
    code: "states/broken_link",
    severity: Error,
    reads: Checked,
    traits: Decides(&[&LINKS, &LISTED]),
}

fn run(Checked { snapshot, map }: &Checked<'_>, sink: &mut Sink<'_>) {
    let documents = map.states.iter().map(|state| (&state.path, &state.document.sheet, None));
    for (path, sheet, exempt) in documents.chain(map.review.iter().map(|it| (&it.path, &it.sheet, gone_section(it)))) {
        let steps =
            map.at(path).into_iter().flat_map(|own| map.states[own].steps()).filter(|(_, other)| other.is_none());
        let dead_ends: FxHashSet<Span> = steps.filter_map(|(step, _)| Some(step.link.as_ref()?.1)).collect();
        let resolver = Resolver::new(snapshot, path, PathSort::Link);
        for link in sheet.markdown.links.iter().filter(|link| exempt.is_none_or(|exempt| !exempt.contains(link.span))) {
            let Some(Destination { path: written, .. }) = Destination::of(link) else { continue };
            let resolution = resolver.resolve(&written);
            if !resolution.is_broken() || sink.only_counts() {
                continue;
            }
            let target = resolver.expected(&written);
            let meant =
                Id::of_file(&target).and_then(|id| map.find(id)).map(|index| file_name(&map.states[index].path));
            let advice = meant.map_or("Correct the link, or remove it.".to_owned(), |name| {
                format!("That id's document is {}.", code(name))
            });
            let fix = meant.map(|name| {
                let edit = TextEdit::replace(link.span, format!("./{}", link::encoded(name)));
                Fix::new(format!("Link to {}", code(name))).preferred().edit(path, [edit])
            });
            let is_dead_end = dead_ends.contains(&link.span);
            let items = if is_dead_end { fails(&[&LINKS, &LISTED]) } else { fails(&[&LINKS]) };
            sink.report_in(path, link.span, format!("{} {}. {advice}", code(&written), resolution.absence()))
                .detail(items)
                .offer(fix);
        }
    }
    for state in &map.states {
        transitions(map, state, &Resolver::new(snapshot, &state.path, PathSort::Link), sink);
    }
}

/// Whether a path is that of a state of this map.
fn is_in_map(map: &Map, path: &Path) -> bool {
    Id::of_file(path).is_some() && path.parent() == Some(&map.folder)
}

fn transitions(map: &Map, state: &State, resolver: &Resolver<'_>, sink: &mut Sink<'_>) {
    for (step, other) in state.steps() {
        let linked = step.link.as_ref().map(|(written, _)| (written, resolver.resolve(written).found()));
        let message = match (step.id, linked, other.map(|other| &map.states[other])) {
            (Some(id), None, None) if !map.is_unread(id) => {
                format!("This map has no state {id}. Correct the id, or remove the transition.")
            }
            (_, Some((written, Some(path))), _) if !is_in_map(map, &path) => {
                format!(
                    "{} is no state of this map, and a transition must stay in its folder. Link to a state, or move the link out of the list.",
                    code(written)
                )
            }
            (Some(id), Some(_), Some(other)) if other.id != id => {
                format!("This says {id} but leads to {}. Correct the text or the link.", other.id)
            }
            _ => continue,
        };
        state.report(sink, step.span, &[&LISTED], message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, check_fix};

    #[test]
    fn a_transition_must_lead_to_the_state_of_this_map_that_it_names() {
        check(
            &CHECK,
            r"
//- notes.md
Notes.
//- map/S-001-a.md
# State: S-001
Exits to:
- [S-002](./S-002-b.md)
- [S-002](./S-002-old.md)
#         ^^^^^^^^^^^^^^ error: That id's document is `S-002-b.md`
- S-009
# ^^^^^ error: This map has no state S-009
- [S-001](./S-002-b.md)
#  ^^^^^ error: This says S-001 but leads to S-002
- [Notes](../notes.md)
#         ^^^^^^^^^^^ error: is no state of this map
//- map/S-002-b.md
# State: S-002
",
        );
    }

    #[test]
    fn a_link_follows_its_id_to_the_new_name() {
        let [before, after] = ["old", "b"].map(|name| {
            format!(
                "//- map/S-001-a.md\n# State: S-001\nSee [it](./S-002-{name}.md).\n//- map/S-002-b.md\n# State: S-002\n"
            )
        });
        check_fix(&CHECK, "Link to", &before, &after);
    }
}
