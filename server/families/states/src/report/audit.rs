//! Stage 7: the checklist. Each check declares the items that it decides, and each finding carries those that it fails.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::id::Id;

/// What an item counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    States,
    /// Those of branches that are no user states too.
    Documents,
    Defined,
    Undefined,
    Predicted,
    /// Those that are not DEFINED.
    Open,
    Branches,
    Links,
    Transitions,
    /// Items, files or failures of the audit itself.
    Audit,
}

pub(crate) struct AuditItem {
    /// From 1.
    pub(crate) stage: usize,
    /// From 1, within the stage.
    place: usize,
    pub(crate) counts: Counted,
    pub(crate) demand: &'static str,
    /// What in the way a map is written lets it fail.
    pub(crate) cause: &'static str,
    /// A line for the instructions that wrote the map.
    pub(crate) instruction: &'static str,
}

impl AuditItem {
    pub(crate) fn stage_title(&self) -> &'static str {
        STAGES[self.stage - 1]
    }
}

impl PartialEq for AuditItem {
    fn eq(&self, other: &AuditItem) -> bool {
        (self.stage, self.place) == (other.stage, other.place)
    }
}

/// Its id, such as "4.2".
impl fmt::Display for AuditItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.stage, self.place)
    }
}

impl Serialize for AuditItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The detail that gives the items which a finding fails.
#[derive(Serialize)]
pub(crate) struct FailedItems {
    pub(crate) audit: Vec<&'static AuditItem>,
}

pub(crate) fn fails(items: &[&'static AuditItem]) -> FailedItems {
    FailedItems { audit: items.to_vec() }
}

/// The detail that gives the item which a finding leaves in doubt.
#[derive(Serialize)]
pub(crate) struct UnsureItem {
    pub(crate) unsure: &'static AuditItem,
}

/// The detail that gives the state which a finding counts against.
#[derive(Serialize)]
pub(crate) struct AboutState {
    pub(crate) state: Id,
}

const STAGES: [&str; 7] =
    ["Find the states", "Existing intent", "Predictions", "Documents", "Transitions", "Review", "Audit"];

/// Those of the first six stages, in order. The last stage judges the audit itself.
pub(crate) static ITEMS_OF_MAP: &[&AuditItem] = &[
    &LOCATION,
    &SNIPPET,
    &USER_TERMS,
    &EVERY_BRANCH,
    &CITATION,
    &SEARCHED,
    &DOCUMENTED,
    &BASIS,
    &CONFIDENCE,
    &NOT_DEFINED,
    &CONFIRMATION,
    &ONE_EACH,
    &NO_STUBS,
    &LINKS,
    &LISTED,
    &TWO_WAY,
    &NO_ORPHANS,
    &TOTALS,
    &ASSUMPTION,
    &CONSEQUENCE,
    &ONCE,
];

pub(crate) static LOCATION: AuditItem = AuditItem {
    stage: 1,
    place: 1,
    counts: Counted::States,
    demand: "Each state cites the file and line of its branch",
    cause: "A location is written once, and nothing compares it with the code afterwards.",
    instruction: "Take each `File: path:line` from `kleene states scan`, and run `kleene check --fix` whenever the code changes.",
};

pub(crate) static SNIPPET: AuditItem = AuditItem {
    stage: 1,
    place: 2,
    counts: Counted::States,
    demand: "Each state quotes its condition as the code has it",
    cause: "Nothing demands that the quote be the code's own text, or stay so.",
    instruction: "Copy the whole condition between backticks after \"When\". Join its lines; never reword it.",
};

pub(crate) static USER_TERMS: AuditItem = AuditItem {
    stage: 1,
    place: 3,
    counts: Counted::States,
    demand: "Behaviour is told as the user meets it",
    cause: "A restatement of the code is accepted as a description.",
    instruction: "After the condition, write one sentence whose subject is the user and which holds no name from the code.",
};

pub(crate) static EVERY_BRANCH: AuditItem = AuditItem {
    stage: 1,
    place: 4,
    counts: Counted::Branches,
    demand: "There are as many states as the domain's files have branches",
    cause: "Branches are listed by reading, and the list is not compared with a count.",
    instruction: "List the branches with `kleene states scan`. Give each a document, or mark it NO USER STATE and say why.",
};

pub(crate) static CITATION: AuditItem = AuditItem {
    stage: 2,
    place: 1,
    counts: Counted::Defined,
    demand: "Each DEFINED state cites a source that exists",
    cause: "A state can be set to DEFINED without opening the place that defines it.",
    instruction: "Set DEFINED only together with a `Source:` line that gives the path and line of a file which you opened.",
};

pub(crate) static SEARCHED: AuditItem = AuditItem {
    stage: 2,
    place: 2,
    counts: Counted::Open,
    demand: "The places that were searched are listed",
    cause: "\"None found\" is accepted without saying where the search went.",
    instruction: "After \"none found\", name each folder, file and history that you searched.",
};

pub(crate) static DOCUMENTED: AuditItem = AuditItem {
    stage: 2,
    place: 3,
    counts: Counted::Defined,
    demand: "No state is DEFINED by its code alone",
    cause: "Code that reads clearly is taken for a statement of intent.",
    instruction: "If the only evidence is the code, the state is UNDEFINED or PREDICTED, however plain it looks.",
};

pub(crate) static BASIS: AuditItem = AuditItem {
    stage: 3,
    place: 1,
    counts: Counted::Predicted,
    demand: "Each prediction has a basis",
    cause: "A prediction can be written without naming what it was drawn from.",
    instruction: "Give each prediction a `Basis:` line with the states, commits or files behind it.",
};

pub(crate) static CONFIDENCE: AuditItem = AuditItem {
    stage: 3,
    place: 2,
    counts: Counted::Predicted,
    demand: "Each prediction has a confidence from 0 to 100",
    cause: "The form of the confidence is left open.",
    instruction: "Give each prediction a line `Confidence: N%`, with N from 0 to 100.",
};

pub(crate) static NOT_DEFINED: AuditItem = AuditItem {
    stage: 3,
    place: 3,
    counts: Counted::States,
    demand: "No prediction is marked DEFINED, and each state has a status",
    cause: "The status is set apart from the evidence for it.",
    instruction: "Set `Intent status:` last. With a prediction, a confidence or a \"probably\" in the document, it is PREDICTED.",
};

pub(crate) static CONFIRMATION: AuditItem = AuditItem {
    stage: 3,
    place: 4,
    counts: Counted::Predicted,
    demand: "Each prediction asks for confirmation",
    cause: "The confirmation line is treated as optional when confidence is high.",
    instruction: "End each prediction with `Needs confirmation from the person: YES`, whatever its confidence.",
};

pub(crate) static ONE_EACH: AuditItem = AuditItem {
    stage: 4,
    place: 1,
    counts: Counted::States,
    demand: "There is one document for each state",
    cause: "Ids and titles are given out by hand.",
    instruction: "Create documents with `kleene states init`, which gives each a new id in its name and its title.",
};

pub(crate) static NO_STUBS: AuditItem = AuditItem {
    stage: 4,
    place: 2,
    counts: Counted::Documents,
    demand: "Each document has every section and more than 50 words, or says why it is no user state",
    cause: "A document counts as done once its file exists.",
    instruction: "Fill in all four sections of a document, leaving no TODO, before you start the next. After NO USER STATE, say why no user meets the branch.",
};

pub(crate) static LINKS: AuditItem = AuditItem {
    stage: 4,
    place: 3,
    counts: Counted::Links,
    demand: "Each link leads to a file that exists",
    cause: "Links are written from memory, before their targets have names.",
    instruction: "Write links only after every document exists, and copy each file name from the folder's listing.",
};

pub(crate) static LISTED: AuditItem = AuditItem {
    stage: 5,
    place: 1,
    counts: Counted::Transitions,
    demand: "Each transition joins two states of the map, and can happen",
    cause: "A transition is written without reading the state at its other end.",
    instruction: "Before you write a transition, open its target and compare that state's condition with the transition's.",
};

pub(crate) static TWO_WAY: AuditItem = AuditItem {
    stage: 5,
    place: 2,
    counts: Counted::Transitions,
    demand: "No transition is left BROKEN; each one that is has its fix listed",
    cause: "The two ends of a transition are written at different times.",
    instruction: "With each `Exits to` line, add the `Enters from` line to the other document at once.",
};

pub(crate) static NO_ORPHANS: AuditItem = AuditItem {
    stage: 5,
    place: 3,
    counts: Counted::States,
    demand: "No state is without links both in and out",
    cause: "Nothing asks how a user comes to be in a state.",
    instruction: "For each state, name at least one state before or after it, or mark it NO USER STATE.",
};

pub(crate) static TOTALS: AuditItem = AuditItem {
    stage: 6,
    place: 1,
    counts: Counted::States,
    demand: "The review holds every state in its right section, and counts them rightly",
    cause: "The review is written once, and the documents change afterwards.",
    instruction: "Run `kleene states review` after each change to a status or to the list of states.",
};

pub(crate) static ASSUMPTION: AuditItem = AuditItem {
    stage: 6,
    place: 2,
    counts: Counted::Undefined,
    demand: "Each undefined state has a default assumption",
    cause: "An open question is accepted without a starting point.",
    instruction: "End each entry of section 2 with `Default assumption:` and what will be taken as meant until someone decides.",
};

pub(crate) static CONSEQUENCE: AuditItem = AuditItem {
    stage: 6,
    place: 3,
    counts: Counted::Predicted,
    demand: "Each predicted state has the consequence of being wrong",
    cause: "A prediction is handed over without its stakes.",
    instruction: "End each entry of section 3 with `Consequence if wrong:` and who would be harmed, and how.",
};

pub(crate) static ONCE: AuditItem = AuditItem {
    stage: 6,
    place: 4,
    counts: Counted::States,
    demand: "No state is in the review twice",
    cause: "An entry is copied to its new section, and not removed from the old.",
    instruction: "When a status changes, move the state's entry; `kleene states review` does that.",
};

pub(crate) static COMPLETE: AuditItem = AuditItem {
    stage: 7,
    place: 1,
    counts: Counted::Audit,
    demand: "Each item of the earlier stages was judged",
    cause: "A check is turned off, so its items have no verdict.",
    instruction: "Run the audit with every `states/` check turned on.",
};

pub(crate) static EXPLAINED: AuditItem = AuditItem {
    stage: 7,
    place: 2,
    counts: Counted::Audit,
    demand: "Each fault has a known cause",
    cause: "A file of the map cannot be read, so its faults cannot be traced to a stage.",
    instruction: "Save each file of the map as UTF-8, and run `kleene check` on the folder before the audit.",
};

pub(crate) static EXACT: AuditItem = AuditItem {
    stage: 7,
    place: 3,
    counts: Counted::Audit,
    demand: "Each failing item has a patch that needs no guessing",
    cause: "Some faults can be mended only with words that the author must supply.",
    instruction: "Run `kleene check` at the end of each stage, and mend its findings while the reasons are still at hand.",
};
