//! The test harness, with this family alone, and seven good documents.

use kleene_lint::testing::Analysis;
use kleene_lint::{Check, Family};
use kleene_syntax::Text;
use serde_json::Value;

use crate::Quality;
use crate::model::outline::Outline;
use crate::model::pairing;
use crate::model::verdict::Verdict;
use crate::scoring::findings::ScoredDocument;
use crate::scoring::scorecard::Scorecard;

kleene_lint::harness!(crate::Quality);

macro_rules! documents {
    ($($constant:ident = $name:literal,)+) => {
        $(pub(crate) const $constant: &str = $name;)+
        pub(crate) const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../../../test-workspaces/price-cache/", $name)))),+];
    };
}

documents! {
    CACHE = "ResearchPack-cache.md",
    RATES = "research-pack-rates.md",
    DELIVERY = "ResearchPack-delivery.md",
    RESILIENCE = "ResearchPack-resilience.md",
    CACHE_PLAN = "ImplementationPlan-cache.md",
    RATES_PLAN = "plan-rates.md",
    LOG_PLAN = "ImplementationPlan-logging.md",
}

pub(crate) fn outline(text: &str) -> Outline {
    Outline::read(&Text::new(text), 0, &[], |_| true)
}

pub(crate) fn text_of(name: &str) -> String {
    FILES.iter().find(|file| file.0 == name).unwrap().1.replace("\r\n", "\n")
}

pub(crate) fn workspace(name: &str, text: &str) -> Fixture {
    let fixture = Fixture::new("//- package.json\n{\"dependencies\": {\"ioredis\": \"^5.4.0\"}}");
    FILES.iter().chain([&(name, text)]).for_each(|(name, text)| fixture.write(name, text.as_bytes()));
    fixture
}

pub(crate) fn report(name: &str, text: &str) -> Value {
    let snapshot = workspace(name, text).snapshot();
    let subject = Quality.subject(&snapshot, &Fixture::path(name)).unwrap_or_else(|| panic!("not recognised:\n{text}"));
    Quality.report(&snapshot, &subject, Quality::diagnostics).unwrap().data
}

pub(crate) fn codes(name: &str, text: &str) -> Vec<&'static str> {
    workspace(name, text).diagnostics(name).iter().map(|found| found.check().name()).collect()
}

/// `old` may be `start…end`, which takes all from the one up to the other, or up to the end of the text.
pub(crate) fn changed(name: &str, old: &str, new: &str) -> String {
    let mut text = text_of(name);
    let (first, last) = old.split_once('…').map_or((old, None), |(first, last)| (first, Some(last)));
    let start = text.find(first).unwrap_or_else(|| panic!("{name} has no {first:?}"));
    let after = start + first.len();
    let end = last.map_or(after, |last| {
        text[after..].find(last).filter(|_| !last.is_empty()).map_or(text.len(), |at| after + at)
    });
    text.replace_range(start..end, new);
    text
}

pub(crate) fn scorecard(name: &str, text: &str) -> Scorecard {
    let (snapshot, path) = (workspace(name, text).snapshot(), Fixture::path(name));
    let role = pairing::role(&snapshot, &path).unwrap_or_else(|| panic!("not recognised:\n{text}"));
    Scorecard::new(&snapshot, &path, role, None).unwrap()
}

/// Whether a check finds a defect in a document.
pub(crate) fn lost(text: &str, check: &Check) -> bool {
    scorecard("a.md", text).defects().any(|(row, _)| row.check.code == check.code)
}

pub(crate) fn verdict(text: &str, check: &Check) -> Verdict {
    let card = scorecard("a.md", text);
    card.rows.iter().find(|row| row.check.code == check.code).expect("it is in the rubric").verdict()
}

/// Each text, after the same start, gets a verdict from a check.
#[track_caller]
pub(crate) fn check_verdicts(check: &Check, start: &str, cases: &[(Verdict, &str)]) {
    for (expected, text) in cases {
        assert_eq!(verdict(&format!("{start}\n{text}\n"), check), *expected, "{text}");
    }
}

/// A document earns these points from a check, whose findings are exactly those marked. Other files may follow it.
#[track_caller]
pub(crate) fn check_points(criterion: &Check, points: f64, document: &str) {
    let files = format!("//- a.md\n{}", document.trim_start());
    check(criterion, &files);
    let unmarked: String = files.split_inclusive('\n').filter(|line| !line.contains("^^")).collect();
    let scored = ScoredDocument::of(&Fixture::new(&unmarked).snapshot(), &Fixture::path("a.md")).unwrap();
    let row = scored.card.rows.iter().find(|row| row.check.code == criterion.code).expect("it is in the rubric");
    assert_eq!(row.earned(), points);
}

/// What stands where something was to be written.
pub(crate) const FILLERS: [&str; 4] = [
    "<say what goes in this part>",
    "{{ say what goes in this part }}",
    "TODO: list unit cases to cover",
    "Clearly defined, specific and measurable",
];
