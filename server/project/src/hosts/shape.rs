//! The shape that a host wants of a value, as data, and where a value departs from it.

use kleene_syntax::wording::{code, or};
use kleene_syntax::yaml::{Entry, Node, ScalarStyle, ScalarType};
use kleene_syntax::{Span, pattern};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Text,
    /// Text to a YAML reader that knows dates.
    Undated,
    /// The same, of a narrower kind of text.
    UndatedAnd(&'static Shape),
    /// Text, a number or a boolean.
    Scalar,
    Number,
    Positive,
    /// No less than this.
    Integer(u32),
    Boolean,
    /// This one of the two booleans.
    Only(bool),
    Null,
    /// Empty, `false` or 0.
    Nothing,
    /// But no blank text and no empty list.
    Filled(&'static Shape),
    OneOf(&'static [&'static str]),
    /// Text that passes a test, with words for such a text: "a URL".
    TextThat(&'static str, fn(&str) -> bool),
    List(&'static Shape),
    /// With any keys.
    Map(&'static Shape),
    Record(&'static [Field], OtherKeys),
    Either(&'static [Shape]),
    /// The host drops a value that does not fit, and goes on.
    Tolerant(&'static Shape),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    pub shape: Shape,
    pub is_required: bool,
}

pub const fn required(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, is_required: true }
}

pub const fn optional(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, is_required: false }
}

/// What a host does with a key that a record has no field for.
#[derive(Clone, Copy, Debug)]
pub enum OtherKeys {
    Dropped,
    Refused,
    Take(&'static Shape),
}

#[derive(Clone)]
pub struct Mismatch<'a> {
    /// The keys and the indexes that lead to the value.
    pub steps: Vec<String>,
    /// The entry whose value it is. The root and the items of a list have none.
    pub entry: Option<Entry<'a>>,
    pub value: Node<'a>,
    pub fault: Fault,
    /// The host drops the value that is this many steps from the root, and goes on. With `None`, it refuses the whole.
    pub dropped_at: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Expected(&'static Shape),
    /// The value is the map that lacks it.
    Missing(&'static Field),
    /// The entry's key is none of these.
    UnknownKey(&'static [Field]),
}

impl Mismatch<'_> {
    /// Such as `agent.plan.mode`.
    pub fn path(&self) -> String {
        self.steps.join(".")
    }

    pub fn is_refused(&self) -> bool {
        self.dropped_at.is_none()
    }

    /// The token to underline.
    pub fn span(&self) -> Span {
        match (self.entry, self.fault) {
            (Some(entry), Fault::Expected(_)) => entry.token(),
            (Some(entry), _) => entry.key.span(),
            (None, _) => self.value.first_line(),
        }
    }
}

impl Shape {
    pub fn mismatches<'a>(&'static self, value: Node<'a>) -> Vec<Mismatch<'a>> {
        Spot { steps: Vec::new(), entry: None, value, dropped_at: None }.against(self)
    }

    /// Those of an entry's value, with its key as their first step.
    pub fn mismatches_of<'a>(&'static self, entry: Entry<'a>) -> Vec<Mismatch<'a>> {
        Spot { steps: vec![entry.name().to_owned()], entry: Some(entry), value: entry.value, dropped_at: None }
            .against(self)
    }

    /// The shape of one key of a record.
    pub fn field(&self, key: &str) -> Option<&'static Shape> {
        self.fields().iter().find(|field| field.key == key).map(|field| &field.shape)
    }

    /// Whether the host takes the value, though it may drop parts of it.
    pub fn takes(&'static self, value: Node<'_>) -> bool {
        !self.mismatches(value).iter().any(Mismatch::is_refused)
    }

    /// A record's fields. Any other shape has none.
    pub fn fields(&self) -> &'static [Field] {
        match self {
            Shape::Record(fields, _) => fields,
            _ => &[],
        }
    }

    /// The shapes of which a value must have one, with none that is itself a choice.
    pub fn choices(&'static self) -> Vec<&'static Shape> {
        match self {
            Shape::Either(choices) => choices.iter().flat_map(Shape::choices).collect(),
            Shape::Tolerant(shape) => shape.choices(),
            _ => vec![self],
        }
    }

    /// The words that it takes.
    pub fn words(&'static self) -> Vec<&'static str> {
        let words = |shape: &Shape| if let Shape::OneOf(words) = shape { *words } else { &[] };
        self.choices().into_iter().flat_map(words).copied().collect()
    }

    /// For "must be …".
    pub fn describe(&'static self) -> String {
        let mut phrases: Vec<String> = self.choices().into_iter().flat_map(Shape::phrases).collect();
        phrases.dedup();
        or(phrases)
    }

    fn phrases(&'static self) -> Vec<String> {
        vec![match self {
            Shape::OneOf(words) => return words.iter().map(code).collect(),
            Shape::Boolean => return vec![code("true"), code("false")],
            Shape::Either(_) | Shape::Tolerant(_) => self.describe(),
            Shape::Any => "any value".to_owned(),
            Shape::Text | Shape::Undated | Shape::Scalar => "text".to_owned(),
            Shape::Number => "a number".to_owned(),
            Shape::Positive => "a number above 0".to_owned(),
            Shape::Integer(least) => format!("a whole number from {least} up"),
            Shape::Only(value) => code(value.to_string()),
            Shape::Null | Shape::Nothing => "empty".to_owned(),
            Shape::Filled(shape) | Shape::UndatedAnd(shape) => shape.describe(),
            Shape::TextThat(what, _) => (*what).to_owned(),
            Shape::List(Shape::Text) => "a list of texts".to_owned(),
            Shape::List(_) => "a list".to_owned(),
            Shape::Map(Shape::Boolean) => "a map from names to `true` or `false`".to_owned(),
            Shape::Map(_) | Shape::Record(..) => "a map".to_owned(),
        }]
    }

    /// Without regard to what a list or a map holds.
    fn fits_outwardly(&self, value: Node<'_>) -> bool {
        let of_type = |wanted: ScalarType| value.text().filter(|_| value.scalar_type() == Some(wanted));
        let number = || of_type(ScalarType::Number).and_then(|_| value.number());
        match self {
            Shape::Any => true,
            Shape::Text => of_type(ScalarType::String).is_some(),
            Shape::Undated => of_type(ScalarType::String).is_some() && !is_date(value),
            Shape::UndatedAnd(shape) => shape.fits_outwardly(value) && !is_date(value),
            Shape::Scalar => value.text().is_some() && !value.is_null(),
            Shape::Number => number().is_some(),
            Shape::Positive => number().is_some_and(|it| it > 0.0),
            Shape::Integer(least) => number().is_some_and(|it| it.fract() == 0.0 && it >= f64::from(*least)),
            Shape::Boolean => of_type(ScalarType::Bool).is_some(),
            Shape::Only(wanted) => of_type(ScalarType::Bool).is_some_and(|it| it.starts_with(['t', 'T']) == *wanted),
            Shape::Null => value.is_null(),
            Shape::Nothing => {
                let is_blank = value.text().is_some_and(str::is_empty);
                value.is_null() || is_blank || number() == Some(0.0) || Shape::Only(false).fits_outwardly(value)
            }
            Shape::Filled(shape) => {
                shape.fits_outwardly(value) && (value.filled_text().is_some() || value.items().len() > 0)
            }
            Shape::OneOf(words) => of_type(ScalarType::String).is_some_and(|text| words.contains(&text)),
            Shape::TextThat(_, test) => of_type(ScalarType::String).is_some_and(test),
            Shape::List(_) => value.is_sequence(),
            Shape::Map(_) | Shape::Record(..) => value.is_mapping(),
            Shape::Either(choices) => choices.iter().any(|choice| choice.fits_outwardly(value)),
            Shape::Tolerant(shape) => shape.fits_outwardly(value),
        }
    }

    /// Whether a map names this record as its kind, as `type: local` does.
    fn is_named_by(&self, value: Node<'_>) -> bool {
        let mut tags = self.fields().iter().filter(|field| field.is_required && matches!(field.shape, Shape::OneOf(_)));
        tags.any(|tag| value.get(tag.key).is_some_and(|it| tag.shape.fits_outwardly(it)))
    }
}

pub fn is_date(value: Node<'_>) -> bool {
    let is_like_one = |text: &str| {
        text.get(4..5) == Some("-")
            && text.starts_with(|c: char| c.is_ascii_digit())
            && pattern!(r"^\d{4}-\d\d-\d\d([Tt ]\d\d?:\d\d:\d\d\S*)?$").is_match(text)
    };
    value.style() == Some(ScalarStyle::Plain) && value.text().is_some_and(is_like_one)
}

/// A value with its place in the whole.
#[derive(Clone)]
struct Spot<'a> {
    steps: Vec<String>,
    entry: Option<Entry<'a>>,
    value: Node<'a>,
    dropped_at: Option<usize>,
}

impl<'a> Spot<'a> {
    fn against(&self, shape: &'static Shape) -> Vec<Mismatch<'a>> {
        match shape {
            Shape::Tolerant(shape) => self.dropped().against(shape),
            _ if !shape.fits_outwardly(self.value) => vec![self.mismatch(Fault::Expected(shape))],
            Shape::Filled(shape) => self.against(shape),
            Shape::List(item) => {
                let items = self.value.items().enumerate();
                items.flat_map(|(index, value)| self.step(index.to_string(), None, value).against(item)).collect()
            }
            Shape::Map(value) => self.value.entries().flat_map(|entry| self.enter(entry).against(value)).collect(),
            Shape::Record(fields, others) => self.against_record(fields, *others),
            Shape::Either(choices) => self.against_likeliest(choices),
            _ => Vec::new(),
        }
    }

    fn against_record(&self, fields: &'static [Field], others: OtherKeys) -> Vec<Mismatch<'a>> {
        let missing = fields.iter().filter(|field| field.is_required && self.value.get(field.key).is_none());
        let written = self.value.entries().flat_map(|entry| {
            let spot = self.enter(entry);
            match (fields.iter().find(|field| field.key == entry.name()), others) {
                (Some(Field { shape, .. }), _) | (None, OtherKeys::Take(shape)) => spot.against(shape),
                (None, OtherKeys::Dropped) => vec![spot.dropped().mismatch(Fault::UnknownKey(fields))],
                (None, OtherKeys::Refused) => vec![spot.mismatch(Fault::UnknownKey(fields))],
            }
        });
        missing.map(|field| self.mismatch(Fault::Missing(field))).chain(written).collect()
    }

    /// By a choice that takes the value, or else by the one that the author most likely meant.
    fn against_likeliest(&self, choices: &'static [Shape]) -> Vec<Mismatch<'a>> {
        let fitting = choices.iter().filter(|choice| choice.fits_outwardly(self.value));
        let tried = fitting.map(|choice| (choice, self.against(choice)));
        let likeliest = tried.min_by_key(|(choice, found)| {
            let is_refused = found.iter().any(|mismatch| mismatch.dropped_at == self.dropped_at);
            (is_refused, !choice.is_named_by(self.value), found.len())
        });
        likeliest.map(|(_, found)| found).unwrap_or_default()
    }

    fn enter(&self, entry: Entry<'a>) -> Spot<'a> {
        self.step(entry.name().to_owned(), Some(entry), entry.value)
    }

    fn step(&self, step: String, entry: Option<Entry<'a>>, value: Node<'a>) -> Spot<'a> {
        Spot { steps: [&self.steps[..], &[step]].concat(), entry, value, dropped_at: self.dropped_at }
    }

    fn dropped(&self) -> Spot<'a> {
        Spot { dropped_at: Some(self.steps.len()), ..self.clone() }
    }

    fn mismatch(&self, fault: Fault) -> Mismatch<'a> {
        let Spot { steps, entry, value, dropped_at } = self.clone();
        Mismatch { steps, entry, value, fault, dropped_at }
    }
}

#[cfg(test)]
mod tests {
    use kleene_syntax::{Text, json};

    use super::Shape::*;
    use super::{Fault, OtherKeys, Shape, optional, required};

    const SERVER: Shape = Either(&[
        Record(&[required("type", OneOf(&["local"])), required("command", List(&Shape::Text))], OtherKeys::Dropped),
        Record(&[required("type", OneOf(&["remote"])), optional("port", Integer(1))], OtherKeys::Refused),
        Only(false),
    ]);
    const ALL: Shape = Record(&[optional("tags", Tolerant(&List(&Number)))], OtherKeys::Take(&SERVER));

    fn faults(source: &str) -> Vec<String> {
        let document = json::Document::parse(&Text::new(source));
        let all = ALL.mismatches(document.root()).into_iter().map(|found| {
            let fault = match found.fault {
                Fault::Expected(shape) => shape.describe(),
                Fault::Missing(field) => format!("lacks {}", field.key),
                Fault::UnknownKey(_) => "unknown".to_owned(),
            };
            format!("{} {fault} {:?}", found.path(), found.dropped_at)
        });
        all.collect()
    }

    #[test]
    fn a_choice_is_judged_by_the_kind_that_it_names() {
        assert_eq!(faults(r#"{"a": {"type": "local"}, "b": false}"#), ["a lacks command None"]);
        assert_eq!(faults(r#"{"a": {"type": "local", "command": ["x", 1]}}"#), ["a.command.1 text None"]);
        assert_eq!(faults(r#"{"a": {"type": "remote", "port": 1.5}}"#), ["a.port a whole number from 1 up None"]);
        assert_eq!(faults(r#"{"a": true}"#), ["a a map or `false` None"]);
    }

    #[test]
    fn what_is_dropped_does_not_refuse_the_whole() {
        assert_eq!(faults(r#"{"tags": [1, "2"]}"#), ["tags.1 a number Some(1)"]);
        assert_eq!(faults(r#"{"a": {"type": "local", "command": [], "x": 1}}"#), ["a.x unknown Some(2)"]);
        assert_eq!(faults(r#"{"a": {"type": "remote", "x": 1}}"#), ["a.x unknown None"]);
    }
}
