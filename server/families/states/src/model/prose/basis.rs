//! What a prediction is drawn from.

use std::cell::OnceCell;
use std::rc::Rc;

use kleene_syntax::Span;
use kleene_syntax::english::Class;
use rustc_hash::FxHashMap;

use super::Verdict;
use super::english::{Word, denies, sentences, substance, words};
use super::hedge::is_a_hedge;
use super::references::{References, places, searches};
use crate::model::document::Part;
use crate::model::id::Id;
use crate::model::map::{Map, State};
use crate::model::sheet::{Label, covered};

/// Fewer words, such as "common sense", hardly give anything to weigh.
const FEWEST_WORDS_OF_GROUNDS: usize = 3;
/// The conjunctions and prepositions of cause.
pub(super) const CAUSE: &str = "because since given based considering";
/// Those of comparison, which a basis shares with many other sentences.
const COMPARISON: &str = "as like unlike same similar similarly likewise other also too both else elsewhere";

pub(crate) struct BasisReader<'a> {
    map: &'a Map,
    /// For the stem of each word in a title, the titles that have it.
    titles: OnceCell<FxHashMap<String, Vec<Title>>>,
}

impl<'a> BasisReader<'a> {
    pub(crate) fn new(map: &'a Map) -> BasisReader<'a> {
        BasisReader { map, titles: OnceCell::new() }
    }

    pub(crate) fn basis_of(&self, state: &State) -> Verdict {
        let sheet = &state.document.sheet;
        let labelled = sheet.fields.iter().filter(|field| matches!(field.label, Label::Basis | Label::Source));
        let labelled = labelled.map(|field| self.under_label(state, field.label, field.value));
        let in_prose = reasoning(state).into_iter().map(|it| self.in_sentence(state, &it.words, it.span, it.is_first));
        labelled.chain(in_prose).max().unwrap_or(Verdict::Unmet)
    }

    /// The label says what these words are, so they only have to say something.
    fn under_label(&self, state: &State, label: Label, value: Span) -> Verdict {
        let words = words(&state.document.sheet.written, value);
        if denies(&words) {
            return self.in_sentence(state, &words, value, true);
        }
        // "Checked docs/ in vain" lists a search.
        if label == Label::Source
            && words.first().is_some_and(|first| searches().is_match(&first.text))
            && !self.cites_state(state, value)
        {
            return Verdict::Unmet;
        }
        match substance(&words).len() {
            _ if are_grounds(&words) || self.cites(state, value) || self.names_evidence(state, &words) => Verdict::Met,
            0 => Verdict::Unmet,
            _ => Verdict::Unsure(value),
        }
    }

    /// The first sentence is the prediction, so what it names may be only its subject.
    fn in_sentence(&self, state: &State, words: &[Word], sentence: Span, is_first: bool) -> Verdict {
        let (sheet, words) = (&state.document.sheet, without_denial(words));
        let rest = Span::new(words.first().map_or(sentence.end(), |first| first.span.start()), sentence.end());
        if self.cites_state(state, sentence) || self.cites(state, rest) {
            return Verdict::Met;
        }
        let is_named = self.names_evidence(state, words);
        // An aside, as in ", in line with frozen cards", but not what the prediction goes on to say.
        let mut asides = words.chunk_by(|_, next| !next.follows_pause).skip(1);
        let is_named_aside = asides.any(|it| !it[0].goes_on() && self.names_evidence(state, it));
        let grounds = (0..words.len()).find(|&at| opens_grounds(words, at)).map(|at| &words[at + 1..]);
        let compares = words.iter().any(|word| word.is_one_of(COMPARISON));
        if grounds.is_some_and(are_grounds)
            || is_named_aside
            || (is_named && (!is_first || compares || grounds.is_some()))
            || words.windows(2).any(|pair| names_other_states(&pair[0], &pair[1]))
        {
            Verdict::Met
        } else if self.may_name_evidence(state, words)
            || compares
            || grounds.is_some()
            || !sheet.code_spans(rest).is_empty()
        {
            Verdict::Unsure(sentence)
        } else {
            Verdict::Unmet
        }
    }

    fn cites(&self, state: &State, passage: Span) -> bool {
        self.cites_state(state, passage) || References::read(&state.document.sheet, passage).cites_anything()
    }

    fn cites_state(&self, state: &State, passage: Span) -> bool {
        Id::all_in(&state.document.sheet.written, passage)
            .any(|(id, _)| id != state.id && (self.map.find(id).is_some() || self.map.is_unread(id)))
    }

    /// Whether some words name a kind of place, or another state by a word that only its title has.
    fn names_evidence(&self, state: &State, words: &[Word]) -> bool {
        let names_state = |word: &Word| matches!(self.titles_with(word), [only] if only.id != state.id);
        // "The failed login state", whatever its title is.
        let is_own = |word: &Word| self.titles_with(word).iter().any(|title| title.id == state.id);
        let describes_state = |pair: &[Word]| is_a_state(&pair[1]) && pair[0].is_content() && !is_own(&pair[0]);
        words.iter().filter(|word| word.is_content()).any(|word| places().is_match(&word.text) || names_state(word))
            || words.windows(2).any(|pair| names_other_states(&pair[0], &pair[1]) || describes_state(pair))
    }

    /// The same for the prediction itself, which shares single words with many titles by chance.
    fn may_name_evidence(&self, state: &State, words: &[Word]) -> bool {
        let said = substance(words);
        let is_whole =
            |title: &Title| title.id != state.id && title.stems.iter().all(|it| said.binary_search(it).is_ok());
        words
            .iter()
            .any(|word| places().is_match(&word.text) || matches!(self.titles_with(word), [only] if is_whole(only)))
    }

    fn titles_with(&self, word: &Word) -> &[Title] {
        self.titles.get_or_init(|| titles(self.map)).get(&word.stem()).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone)]
struct Title {
    id: Id,
    stems: Rc<[String]>,
}

struct Sentence {
    span: Span,
    words: Vec<Word>,
    is_first: bool,
}

/// The prediction and what is written around it, without the fields that are judged by themselves.
fn reasoning(state: &State) -> Vec<Sentence> {
    let (document, sheet) = (&state.document, &state.document.sheet);
    let hidden = sheet.fields.iter().map(|field| match field.label {
        Label::Basis | Label::Source | Label::Searched => field.key.cover(field.value),
        _ => field.key,
    });
    let text = covered(&sheet.written, hidden, b' ');
    let intent = document.part(Part::Intent).map(|it| it.body);
    let fields = [Label::Prediction, Label::Confidence].into_iter().filter_map(|label| sheet.value(label));
    let passages = fields.filter(|&value| intent.is_none_or(|it| !it.contains(value))).chain(intent);
    let all = passages.flat_map(|passage| sentences(&text, passage)).enumerate();
    all.map(|(index, span)| Sentence { span, words: words(&text, span), is_first: index == 0 }).collect()
}

/// Whether a prediction stands alone, so that no further sentence could be its basis in words that are not known.
pub(crate) fn is_bare(state: &State) -> bool {
    !reasoning(state).iter().any(|it| !it.is_first && !denies(&it.words) && are_grounds(&it.words))
}

/// Whether some words give grounds to weigh. A hedge only says that there are none.
fn are_grounds(words: &[Word]) -> bool {
    let hedges = words.iter().filter(|word| is_a_hedge(word)).count();
    substance(words).len() >= FEWEST_WORDS_OF_GROUNDS + hedges
}

fn titles(map: &Map) -> FxHashMap<String, Vec<Title>> {
    let mut titles: FxHashMap<String, Vec<Title>> = FxHashMap::default();
    for state in map.user_states() {
        let name = &state.document.name;
        let title = Title { id: state.id, stems: substance(&words(name, Span::new(0, name.len()))).into() };
        title.stems.iter().for_each(|stem| titles.entry(stem.clone()).or_default().push(title.clone()));
    }
    titles
}

fn is_a_state(noun: &Word) -> bool {
    noun.is_a_form_of("state branch") && !noun.is_participle()
}

/// "The adjacent states", but not "this state".
fn names_other_states(before: &Word, noun: &Word) -> bool {
    is_a_state(noun) && noun.text.ends_with('s') && (before.is_content() || before.is_one_of(COMPARISON))
}

/// A conjunction of cause, or a participle with its preposition: "judging by", "this is inferred from".
fn opens_grounds(words: &[Word], at: usize) -> bool {
    let word = &words[at];
    let has_preposition = words.get(at + 1).is_some_and(|next| next.is_one_of("from on upon by"));
    // With a noun as its subject it tells of the domain: "readers are blocked from borrowing".
    let has_no_noun = || {
        let before = words[..at].iter().rev().zip(words[..=at].iter().rev());
        !before.take_while(|(_, next)| !next.follows_pause).any(|(word, _)| word.is_content() && !word.is_of_the_form())
    };
    let is_passive = word.is_content() && at > 0 && words[at - 1].class == Class::Auxiliary;
    (word.is_one_of(CAUSE) && !is_passive) || (word.is_participle() && has_preposition && has_no_noun())
}

/// What is left of "Nothing was found in docs/, so …" once it turns to what there is.
fn without_denial(words: &[Word]) -> &[Word] {
    if !denies(words) {
        return words;
    }
    let turns = |at: usize| {
        words[at].is_one_of("so but")
            || (words[at].follows_pause && words[at].is_one_of(COMPARISON))
            || opens_grounds(words, at)
    };
    &words[(0..words.len()).find(|&at| turns(at)).unwrap_or(words.len())..]
}
