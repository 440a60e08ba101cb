//! Stage 7: the checklist. Each finding names the item that it fails.

/// What an item counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    States,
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

pub(crate) struct Item {
    /// The stage, then the place in its list.
    pub(crate) id: &'static str,
    pub(crate) demand: &'static str,
    pub(crate) counts: Counted,
    /// The checks that decide it.
    pub(crate) checks: &'static [&'static str],
    /// What in the way a map is written lets it fail.
    pub(crate) cause: &'static str,
    /// A line for the instructions that wrote the map.
    pub(crate) instruction: &'static str,
}

pub(crate) const STAGES: [&str; 7] =
    ["Find the states", "Existing intent", "Predictions", "Documents", "Transitions", "Review", "Audit"];

macro_rules! items {
    ($($name:ident $id:literal $counts:ident [$($check:ident),*] $demand:literal $cause:literal $instruction:literal)+) => {
        $(pub(crate) static $name: Item = Item {
            id: $id,
            demand: $demand,
            counts: Counted::$counts,
            checks: &[$(stringify!($check)),*],
            cause: $cause,
            instruction: $instruction,
        };)+
        pub(crate) static ITEMS: &[&Item] = &[$(&$name),+];
    };
}

items! {
    LOCATION "1.1" States [missing_field, stale_reference]
        "Each state cites the file and line of its branch"
        "A location is written once, and nothing compares it with the code afterwards."
        "Take each `File: path:line` from `kleene states scan`, and run `kleene check --fix` whenever the code changes."
    SNIPPET "1.2" States [missing_field, stale_reference]
        "Each state quotes its condition as the code has it"
        "Nothing demands that the quote be the code's own text, or stay so."
        "Copy the whole condition between backticks after \"When\". Join its lines; never reword it."
    USER_TERMS "1.3" States [code_terms]
        "Behaviour is told as the user meets it"
        "A restatement of the code is accepted as a description."
        "After the condition, write one sentence whose subject is the user and which holds no name from the code."
    EVERY_BRANCH "1.4" Branches [unmapped_branch, stale_reference, unread_source]
        "There are as many states as the domain's files have branches"
        "Branches are listed by reading, and the list is not compared with a count."
        "List the branches with `kleene states scan`. Give each a document, or mark it NO USER STATE."
    CITATION "2.1" Defined [missing_source]
        "Each DEFINED state cites a source that exists"
        "A state can be set to DEFINED without opening the place that defines it."
        "Set DEFINED only together with a `Source:` line that gives the path of a file which you opened."
    SEARCHED "2.2" Open [sources_not_listed]
        "The places that were searched are listed"
        "\"None found\" is accepted without saying where the search went."
        "After \"none found\", name each folder, file and history that you searched."
    DOCUMENTED "2.3" Defined [missing_source]
        "No state is DEFINED by its code alone"
        "Code that reads clearly is taken for a statement of intent."
        "If the only evidence is the code, the state is UNDEFINED or PREDICTED, however plain it looks."
    BASIS "3.1" Predicted [prediction]
        "Each prediction has a basis"
        "A prediction can be written without naming what it was drawn from."
        "Give each prediction a `Basis:` line with the states, commits or files behind it."
    CONFIDENCE "3.2" Predicted [prediction]
        "Each prediction has a confidence from 0 to 100"
        "The form of the confidence is left open."
        "Give each prediction a line `Confidence: N%`, with N from 0 to 100."
    NOT_DEFINED "3.3" States [prediction, missing_field]
        "No prediction is marked DEFINED, and each state has a status"
        "The status is set apart from the evidence for it."
        "Set `Intent status:` last. With a prediction or a confidence in the document, it is PREDICTED."
    CONFIRMATION "3.4" Predicted [prediction]
        "Each prediction asks for confirmation"
        "The confirmation line is treated as optional when confidence is high."
        "End each prediction with `Needs confirmation from the person: YES`, whatever its confidence."
    ONE_EACH "4.1" States [duplicate_id, missing_field]
        "There is one document for each state"
        "Ids and titles are given out by hand."
        "Create documents with `kleene states init`, which gives each a new id in its name and its title."
    NO_STUBS "4.2" States [stub, missing_field]
        "Each document has every section, and more than 50 words"
        "A document counts as done once its file exists."
        "Fill in all four sections of a document, leaving no TODO, before you start the next."
    LINKS "4.3" Links [broken_link]
        "Each link leads to a file that exists"
        "Links are written from memory, before their targets have names."
        "Write links only after every document exists, and copy each file name from the folder's listing."
    LISTED "5.1" Transitions [broken_link, impossible_transition]
        "Each transition joins two states of the map, and can happen"
        "A transition is written without reading the state at its other end."
        "Before you write a transition, open its target and compare that state's condition with the transition's."
    TWO_WAY "5.2" Transitions [one_way_transition]
        "No transition is left BROKEN; each one that is has its fix listed"
        "The two ends of a transition are written at different times."
        "With each `Exits to` line, add the `Enters from` line to the other document at once."
    NO_ORPHANS "5.3" States [orphan]
        "No state is without links both in and out"
        "Nothing asks how a user comes to be in a state."
        "For each state, name at least one state before or after it, or mark it NO USER STATE."
    TOTALS "6.1" States [review]
        "The review holds every state in its right section, and counts them rightly"
        "The review is written once, and the documents change afterwards."
        "Run `kleene states review` after each change to a status or to the list of states."
    ASSUMPTION "6.2" Undefined [review]
        "Each undefined state has a default assumption"
        "An open question is accepted without a starting point."
        "End each entry of section 2 with `Default assumption:` and what will be taken as meant until someone decides."
    CONSEQUENCE "6.3" Predicted [review]
        "Each predicted state has the consequence of being wrong"
        "A prediction is handed over without its stakes."
        "End each entry of section 3 with `Consequence if wrong:` and who would be harmed, and how."
    ONCE "6.4" States [review]
        "No state is in the review twice"
        "An entry is copied to its new section, and not removed from the old."
        "When a status changes, move the state's entry; `kleene states review` does that."
    COMPLETE "7.1" Audit []
        "Each item of the earlier stages was judged"
        "A check is turned off, so its items have no verdict."
        "Run the audit with every `states/` check turned on."
    EXPLAINED "7.2" Audit []
        "Each fault has a known cause"
        "A file of the map cannot be read, so its faults cannot be traced to a stage."
        "Save each file of the map as UTF-8, and run `kleene check` on the folder before the audit."
    EXACT "7.3" Audit []
        "Each failing item has a patch that needs no guessing"
        "Some faults can be mended only with words that the author must supply."
        "Run `kleene check` at the end of each stage, and mend its findings while the reasons are still at hand."
}
