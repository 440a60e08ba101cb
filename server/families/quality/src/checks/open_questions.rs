use kleene_lint::check;

use crate::model::outline::Line;
use crate::model::pack::{Pack, questions_name};
use crate::model::words::say_at_least;
use crate::scoring::verdict::{MINOR, Verdict, Wanted};

check! {
    /// A pack names no decision that is still open.
    ///
    /// A choice that is not written down gets made in passing, and nobody is asked.
    ///
    /// A section on open questions needs a question, or an item that names a decision.
    ///
    /// ```markdown bad
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ```
    ///
    /// ```markdown good
    /// //- pack.md
    /// # ResearchPack: Caching
    /// ## Open questions
    /// - Should prices expire after one minute or five?
    /// ```
    code: "quality/open_questions",
    severity: Info,
    reads: Pack,
}

const WANTED: Wanted = Wanted {
    severity: MINOR,
    fault: "No open question is named",
    remedy: "List what the plan still has to decide",
    heading: "Open Questions",
    skeleton: "- [what is still to decide]",
};

fn run(pack: &Pack<'_>) -> Verdict {
    let sections = pack.outline.sections(questions_name());
    let asks = |line: &Line| line.text.contains('?') && say_at_least(3, [&*line.text]);
    Verdict::any_of(pack.outline, &sections, &WANTED, |section| {
        section.lines().iter().skip(usize::from(section.is_heading())).any(asks)
            || section.items().iter().any(|item| item.says(4))
    })
}
