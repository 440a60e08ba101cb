//! Names that look the same but are written with other code points, as `é` may be one or two.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::words::runs;

/// The letters of a name, composed and in lower case.
pub fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    name.nfc().flat_map(char::to_lowercase)
}

/// Whether two names are the same but for their Unicode form.
pub fn differ_only_in_form(one: &str, other: &str) -> bool {
    one != other && one.nfc().eq(other.nfc())
}

/// What to add to a message that shows one word in two forms, which no reader could tell apart.
pub fn remark_on(message: &str) -> Option<String> {
    if message.is_ascii() {
        return None;
    }
    let mut seen: FxHashMap<String, &str> = FxHashMap::default();
    runs(message, |c| !c.is_ascii() || c.is_ascii_alphanumeric()).filter(|word| !word.is_ascii()).find_map(|word| {
        let first = *seen.entry(word.nfc().collect()).or_insert(word);
        (first != word).then(|| {
            format!(
                "The two spellings differ in Unicode form. One has {} and the other {}.",
                first.escape_default(),
                word.escape_default()
            )
        })
    })
}
