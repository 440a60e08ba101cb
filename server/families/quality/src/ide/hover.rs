//! The categories, and the cheapest way to a pass.

use kleene_lint::ide::Hover;
use kleene_lint::page::Page;

use super::inlay_hint::headline;
use crate::model::verdict::Verdict;
use crate::report::advice;
use crate::scoring::scorecard::{Scorecard, ScoredCategory, ScoredCriterion};

pub(crate) fn hover(card: &Scorecard, offset: usize) -> Option<Hover> {
    card.title.touches(offset).then(|| Hover { span: card.title, page: page(card) })
}

fn page(card: &Scorecard) -> Page {
    let cells = |category: ScoredCategory<'_>| {
        let titles = |verdict: Verdict| {
            let rows = category.rows.iter().filter(|row| row.verdict() == verdict);
            rows.map(ScoredCriterion::title).collect::<Vec<_>>().join(", ")
        };
        let points = format!("{}/{}", category.earned, category.points);
        vec![category.name.to_owned(), points, titles(Verdict::Unmet), titles(Verdict::Unsure)]
    };
    let unsettled: Vec<&str> =
        card.rows.iter().filter(|row| row.criterion.is_evidence_only).map(|row| row.criterion.name).collect();
    let mut page = Page::default();
    page.heading(3, headline(card))
        .table(&["Category", "Points", "Falls short", "Unsure"], card.categories().map(cells))
        .append(advice(card));
    page.paragraph(format!("Scored on evidence only: {}.", unsettled.join("; ")));
    page
}

#[cfg(test)]
mod tests {
    use crate::testing::hover_text;

    #[test]
    fn only_the_title_shows_the_score() {
        let text = hover_text("//- a.md\n# Research$0Pack: A\n\nLibrary: tinylru 2.1\n");
        for part in ["15/100 FAIL (api, needs 80)", "10/40", "BLOCKED", "Exact signatures; Valid, official URLs."] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
        assert_eq!(hover_text("//- a.md\n# ResearchPack: A\n\nLibrary: $0tinylru 2.1\n"), "");
    }
}
