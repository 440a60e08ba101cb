//! Which of a pack's APIs have a source.

use kleene_syntax::Span;
use kleene_syntax::words::{is_name_part, runs};
use rustc_hash::FxHashSet;

use super::apis::Api;
use super::outline::{Outline, Statement};
use super::sources::{Url, references, within};
use super::verdict::Verdict;

/// For each API, whether it has a source.
pub(crate) fn citations(outline: &Outline, apis: &[Api<'_>], urls: &[Url<'_>]) -> Vec<Verdict> {
    let references = references(outline, urls);
    let sources_in = |start: usize, end: usize| {
        let end = end.max(start);
        let referred = references.partition_point(|&at| at < end) - references.partition_point(|&at| at < start);
        within(urls, Span::new(start, end)).count() + referred
    };
    let all = || within(urls, outline.whole().extent());
    let in_addresses: FxHashSet<String> =
        all().flat_map(|url| runs(url.text, is_name_part)).map(str::to_lowercase).collect();
    let section_of = |api: &Api<'_>| outline.part_of(api.line).heading();
    let mut is_cited = Vec::new();
    for group in apis.chunk_by(|a, b| section_of(a) == section_of(b)) {
        let section = section_of(&group[0]).extent();
        let starts: Vec<usize> = group.iter().map(|api| outline.block_at(api.line.span.start()).start()).collect();
        let in_section = sources_in(section.start(), section.end());
        let is_last = in_section == 1 && sources_in(starts[starts.len() - 1], section.end()) == 1 && group.len() > 2;
        let is_shared = in_section >= group.len() || is_last || sources_in(section.start(), starts[0]) > 0;
        for (api, &start) in group.iter().zip(&starts) {
            // One source may serve a whole fence.
            let start = api.line.fence.as_ref().map_or(start, |fence| fence.start);
            let is_beside = |other: &Api<'_>| other.line.fence.is_some() && other.line.fence == api.line.fence;
            let later = starts.partition_point(|&other| other <= api.line.span.start());
            let next = starts.get(later + group[later..].partition_point(is_beside)).copied();
            let name = api.path.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
            is_cited.push(
                is_shared || sources_in(start, next.unwrap_or(section.end())) > 0 || in_addresses.contains(&name),
            );
        }
    }
    // Where most have an address of their own, one without has none. Otherwise one address may serve them all.
    let is_a_habit = 2 * is_cited.iter().filter(|it| **it).count() >= is_cited.len();
    // In a column or under a label that holds the others' addresses, words may refer to one: "same page".
    let with_address = outline.statements.iter().filter(|it| !it.label.is_empty() && it.text.contains("://"));
    let labels: FxHashSet<&str> = with_address.map(|it| &*it.label).collect();
    let refers = |it: &Statement| labels.contains(&*it.label) && !it.text.contains(":/") && !it.text.ends_with(':');
    let verdict = |(api, is_cited): (&Api<'_>, bool)| match is_cited {
        true => Verdict::Met,
        false if all().next().is_some() && (!is_a_habit || api.is_endpoint()) => Verdict::Unsure,
        false if api.statements(outline).iter().any(refers) => Verdict::Unsure,
        false => Verdict::Unmet,
    };
    apis.iter().zip(is_cited).map(verdict).collect()
}
