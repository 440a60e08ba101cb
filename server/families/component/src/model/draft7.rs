//! What draft 7 of JSON Schema allows as the value of each keyword.

use kleene_syntax::json::{literal, string};
use kleene_syntax::pattern;
use kleene_syntax::yaml::Node;
use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::Parser;
use rustc_hash::FxHashSet;

/// A value that the meta-schema refuses.
pub(crate) struct Refusal<'a> {
    /// The JSON pointer to it.
    pub(crate) pointer: String,
    pub(crate) node: Node<'a>,
}

impl<'a> Refusal<'a> {
    fn unless(is_allowed: bool, node: Node<'a>) -> Option<Refusal<'a>> {
        (!is_allowed).then(|| Refusal { pointer: String::new(), node })
    }

    fn under(self, step: &str) -> Refusal<'a> {
        Refusal { pointer: format!("/{}{}", step.replace('~', "~0").replace('/', "~1"), self.pointer), ..self }
    }
}

#[derive(Clone, Copy)]
enum Allowed {
    /// What passes this test.
    If(fn(Node<'_>) -> bool),
    Schema,
    SchemaList,
    SchemaByName,
    SchemaByPattern,
    Names,
    Dependencies,
}

/// In the order of the meta-schema, which decides the first of several faults. Any other keyword may hold anything.
const KEYWORDS: &[(&[&str], Allowed)] = &[
    (&["$id"], Allowed::If(is_uri_reference)),
    (&["$schema"], Allowed::If(is_uri)),
    (&["$ref"], Allowed::If(is_uri_reference)),
    (&["$comment", "title", "description"], Allowed::If(is_string)),
    (&["readOnly", "writeOnly"], Allowed::If(is_boolean)),
    (&["examples"], Allowed::If(|value| value.is_sequence())),
    (&["multipleOf"], Allowed::If(|value| number(value).is_some_and(|factor| factor > 0.0))),
    (&["maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum"], Allowed::If(|value| number(value).is_some())),
    (&["maxLength", "minLength"], Allowed::If(is_count)),
    (&["pattern"], Allowed::If(|value| string(value).is_some_and(may_be_regex))),
    (&["additionalItems"], Allowed::Schema),
    (&["items"], Allowed::If(|value| is(Allowed::Schema, value) || is(Allowed::SchemaList, value))),
    (&["maxItems", "minItems"], Allowed::If(is_count)),
    (&["uniqueItems"], Allowed::If(is_boolean)),
    (&["contains"], Allowed::Schema),
    (&["maxProperties", "minProperties"], Allowed::If(is_count)),
    (&["required"], Allowed::Names),
    (&["additionalProperties"], Allowed::Schema),
    (&["definitions", "properties"], Allowed::SchemaByName),
    (&["patternProperties"], Allowed::SchemaByPattern),
    (&["dependencies"], Allowed::Dependencies),
    (&["propertyNames"], Allowed::Schema),
    (&["enum"], Allowed::If(|value| value.is_sequence())),
    (&["type"], Allowed::If(is_type_or_types)),
    (&["format", "contentMediaType", "contentEncoding"], Allowed::If(is_string)),
    (&["if", "then", "else"], Allowed::Schema),
    (&["allOf", "anyOf", "oneOf"], Allowed::SchemaList),
    (&["not"], Allowed::Schema),
];

pub(crate) fn first_refusal(schema: Node<'_>) -> Option<Refusal<'_>> {
    if !schema.is_mapping() {
        return Refusal::unless(is_boolean(schema), schema);
    }
    let mut keywords = KEYWORDS.iter().flat_map(|&(names, allowed)| names.iter().map(move |name| (name, allowed)));
    keywords.find_map(|(name, allowed)| Some(refusal(allowed, schema.get(name)?)?.under(name)))
}

fn refusal(allowed: Allowed, value: Node<'_>) -> Option<Refusal<'_>> {
    let unless = |is_allowed: bool| Refusal::unless(is_allowed, value);
    match allowed {
        Allowed::If(test) => unless(test(value)),
        Allowed::Schema => first_refusal(value),
        Allowed::SchemaList => in_items(Allowed::Schema, value).or_else(|| unless(value.items().len() > 0)),
        Allowed::SchemaByName => in_entries(Allowed::Schema, value),
        Allowed::SchemaByPattern => {
            in_entries(Allowed::Schema, value).or_else(|| unless(value.entries().all(|it| may_be_regex(it.name()))))
        }
        Allowed::Names => in_items(Allowed::If(is_string), value).or_else(|| unless(has_no_repeats(value))),
        Allowed::Dependencies => {
            in_entries(Allowed::If(|need| is(Allowed::Schema, need) || is(Allowed::Names, need)), value)
        }
    }
}

fn is(allowed: Allowed, value: Node<'_>) -> bool {
    refusal(allowed, value).is_none()
}

fn in_items(allowed: Allowed, list: Node<'_>) -> Option<Refusal<'_>> {
    let in_item = |(index, item): (usize, _)| Some(refusal(allowed, item)?.under(&index.to_string()));
    Refusal::unless(list.is_sequence(), list).or_else(|| list.items().enumerate().find_map(in_item))
}

fn in_entries(allowed: Allowed, map: Node<'_>) -> Option<Refusal<'_>> {
    Refusal::unless(map.is_mapping(), map)
        .or_else(|| map.entries().find_map(|entry| Some(refusal(allowed, entry.value)?.under(entry.name()))))
}

fn is_string(value: Node<'_>) -> bool {
    string(value).is_some()
}

fn is_boolean(value: Node<'_>) -> bool {
    matches!(literal(value), Some("true" | "false"))
}

fn number(value: Node<'_>) -> Option<f64> {
    literal(value)?.parse().ok()
}

fn is_count(value: Node<'_>) -> bool {
    number(value).is_some_and(|count| count >= 0.0 && count == count.trunc())
}

fn has_no_repeats(names: Node<'_>) -> bool {
    let mut seen = FxHashSet::default();
    names.items().all(|name| seen.insert(name.text()))
}

fn is_type_or_types(value: Node<'_>) -> bool {
    const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];
    let is_type = |value: Node<'_>| string(value).is_some_and(|name| TYPES.contains(&name));
    is_type(value) || (value.items().len() > 0 && value.items().all(is_type) && has_no_repeats(value))
}

fn is_uri(value: Node<'_>) -> bool {
    is_uri_reference(value) && string(value).is_some_and(|text| pattern!(r"^[^/?#]+:").is_match(text))
}

/// By the characters that RFC 3986 allows in each part.
fn is_uri_reference(value: Node<'_>) -> bool {
    const REST: &str = r"([\w.~!$&'()*+,;=:@/?-]|%[\da-f]{2})*";
    let reference = pattern!(r"^([a-z][a-z\d+.-]*:)?(//([^\[/?#]*@)?\[[\w:.]+\])?", REST, "(#", REST, ")?$");
    let has_bad_scheme = pattern!(r"^(:|[^a-z/?#][^/?#]*:|[^:/?#]*[^a-z\d+.:/?#-][^/?#]*:)");
    let has_bad_port = pattern!(r"^([^:/?#]+:)?//([^/?#]*@)?[^/?#@\[]*:\d*[^\d/?#@][^/?#@]*([/?#]|$)");
    string(value).is_some_and(|it| reference.is_match(it) && !has_bad_scheme.is_match(it) && !has_bad_port.is_match(it))
}

/// The parser is for Rust's dialect and the pattern is in JavaScript's, so only what is wrong in both counts.
fn may_be_regex(pattern: &str) -> bool {
    let Err(error) = Parser::new().parse(pattern) else { return true };
    let rest = &pattern[error.span().start.offset..];
    match error.kind() {
        ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened => false,
        ErrorKind::ClassRangeInvalid | ErrorKind::RepetitionCountInvalid => false,
        // JavaScript has `[]` and `[^]`, and takes `[` within a class and `{` outside a count for themselves.
        ErrorKind::ClassUnclosed => rest.contains(']'),
        ErrorKind::RepetitionMissing => rest.starts_with('{'),
        ErrorKind::EscapeUnexpectedEof => !pattern.ends_with('\\'),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use kleene_syntax::Text;
    use kleene_syntax::json::{Dialect, Document};

    fn pointer(schema: &str) -> Option<String> {
        let document = Document::parse(&Text::new(schema));
        assert!(document.is_sound(Dialect::Strict), "{schema}");
        super::first_refusal(document.root()).map(|refusal| refusal.pointer)
    }

    /// Keywords, values that they allow, and values that they refuse. Two spaces part the values.
    const CASES: &[(&str, &str, &str)] = &[
        (
            "$id $ref",
            r##"""  "#/definitions/a%20b"  "a.json#b"  "urn:a:b"  "http://[::1]/a""##,
            r##"1  "a b"  "#a#b"  "%zz"  "é"  "a[0]"  "1a:b""##,
        ),
        (
            "$schema",
            r##""http://json-schema.org/draft-07/schema#"  "http://a:b@c:80""##,
            r#"null  "draft-07"  "/a:b"  "http://a:b/""#,
        ),
        ("$comment title description format contentMediaType contentEncoding", r#"""  "1""#, "1  null  true  []"),
        ("readOnly writeOnly uniqueItems", "true  false", r#""true"  0  null"#),
        ("examples enum", "[]  [1, 1]", r#"{}  "a""#),
        ("multipleOf", "0.5  2", r#"0  -1  "2""#),
        ("maximum exclusiveMaximum minimum exclusiveMinimum", "-1.5  0  1e999", r#"true  "1"  null"#),
        ("maxLength minLength maxItems minItems maxProperties minProperties", "0  1.0  1e30", r#"-1  1.5  "1""#),
        (
            "pattern",
            r#""^a+$"  "(?=a)\\1"  "\\cA"  "[^]"  "a{"  "{a}"  "[\\w-.]""#,
            r#"1  "("  "a)"  "[a"  "[z-a]"  "*.md"  "a{2,1}"  "a\\""#,
        ),
        (
            "additionalItems contains additionalProperties propertyNames if then else not",
            "{}  false",
            r#"[]  "true"  null"#,
        ),
        ("items", "{}  true  [{}, false]", r#"[]  [1]  1  {"type": 1}"#),
        ("required", r#"[]  ["a", "b"]"#, r#"true  "a"  ["a", "a"]"#),
        ("definitions properties dependencies", r#"{}  {"(": true, "type": {}}"#, "[]  true"),
        ("patternProperties", r#"{"^a": {}}"#, r#"[]  {"(": {}}"#),
        ("type", r#""null"  ["string", "null"]"#, r#"null  "text"  []  ["string", "string"]  ["string", 1]"#),
        ("allOf anyOf oneOf", "[{}, true]", "[]  {}"),
    ];

    #[test]
    fn each_keyword_allows_its_own_values() {
        for (keywords, allowed, refused) in CASES {
            for keyword in keywords.split(' ') {
                let with = |value: &str| pointer(&format!(r#"{{"{keyword}": {value}}}"#));
                for value in allowed.split("  ") {
                    assert_eq!(with(value), None, "{keyword}: {value}");
                }
                for value in refused.split("  ") {
                    assert_eq!(with(value), Some(format!("/{keyword}")), "{value}");
                }
            }
        }
    }

    #[test]
    fn the_pointer_leads_to_the_first_fault() {
        for (schema, expected) in [
            (r#"{"default": {"type": 1}, "const": {"type": 1}, "$defs": 1, "dependencies": {"a": ["b"]}}"#, None),
            ("[]", Some("")),
            (r#"{"type": 1, "title": 1}"#, Some("/title")),
            (r#"{"properties": {"z": 1, "a": 1}}"#, Some("/properties/z")),
            (r#"{"definitions": {"a/~": {"not": {"type": 1}}}}"#, Some("/definitions/a~1~0/not/type")),
            (r#"{"anyOf": [{}, {"minimum": "1"}]}"#, Some("/anyOf/1/minimum")),
            (r#"{"required": ["a", "a", 1]}"#, Some("/required/2")),
            (r#"{"patternProperties": {"(": {}, "a": 1}}"#, Some("/patternProperties/a")),
            (r#"{"dependencies": {"a": {"type": 1}}}"#, Some("/dependencies/a")),
            (r#"{"dependencies": {"a": ["b", "b"]}}"#, Some("/dependencies/a")),
        ] {
            assert_eq!(pointer(schema).as_deref(), expected, "{schema}");
        }
    }
}
