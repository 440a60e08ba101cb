//! Telling the name of a product from a category or a placeholder.

use kleene_syntax::words::words;

use super::is_among;
use super::technologies::BUILT_IN;

pub(crate) const UNDECIDED: &str = "tbd tba tbc todo unknown undecided unspecified";
const KINDS: &str = "database databases db store storage datastore framework library provider platform service services vendor tool tooling engine system solution server \
    runtime language queue broker bus cache gateway processor host hosting cloud model llm orm cms cdn api sdk backend frontend stack layer index technology infrastructure pipeline";
const QUALIFIERS: &str = "a an the some any our their own of for to be or and with determined decided chosen selected later yet pending evaluation not third party 3rd relational sql nosql document graph key value \
    vector object blob file time series columnar web ui css javascript js mobile server side client front back end application app modern standard popular suitable appropriate preferred \
    managed hosted self source based generic fast scalable lightweight simple distributed in memory message messaging event streaming job task search full text payment payments \
    auth authentication identity email mail sms notification analytics monitoring logging large ai ml embedding agent test testing container orchestration programming headless external internal \
    rest http data processing management content major public commercial serverless caching ci cd";

pub(crate) fn is_vague(text: &str) -> bool {
    let all: Vec<&str> = words(text).collect();
    if BUILT_IN.whole_words(text).any(|(span, technology)| {
        let name = &text[span];
        let is_category = words(name).all(|word| is_among(word, KINDS) || is_among(word, QUALIFIERS));
        // Only its capitals tell the product "Cloud Storage" from the category.
        let is_product = !is_category || (name == technology.name && name.contains(' '));
        !technology.is_generic && is_product && name.contains(char::is_uppercase)
    }) {
        return false;
    }
    // "Open" starts many names, and describes only in "open source".
    let open = if all.iter().any(|word| is_among(word, "source")) { "open" } else { "" };
    // "OAuth" can be a choice, but "an OAuth provider" is none.
    let protocols = if all.iter().any(|word| is_among(word, KINDS)) { "oauth oidc saml sso smtp" } else { "" };
    let is_category_word =
        |word: &&str| [UNDECIDED, KINDS, QUALIFIERS, open, protocols].iter().any(|list| is_among(word, list));
    // "a blazing database": an article, a kind, and no word between them that looks like a name.
    let is_described = all.first().is_some_and(|first| is_among(first, "a an some any"))
        && all.iter().any(|word| is_among(word, KINDS))
        && all[1..].iter().all(|word| is_category_word(word) || word.chars().all(char::is_lowercase));
    let is_placeholder =
        text.trim().starts_with(['{', '<', '[']) || all.first().is_some_and(|first| is_among(first, UNDECIDED));
    all.iter().all(is_category_word) || is_described || is_placeholder
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_is_concrete_even_if_it_is_unknown() {
        for vague in [
            "TBD",
            "to be decided",
            "a relational database",
            "An LLM provider",
            "Web framework",
            "SQL database",
            "a blazing fast queue",
            "{name}",
            "Message broker",
            "Cloud storage",
            "Third-party OAuth provider",
            "Key-value store, pending evaluation",
            "An API gateway",
            "open-source search engine",
        ] {
            assert!(super::is_vague(vague), "{vague}");
        }
        for concrete in [
            "Zorblatt 3",
            "a PostgreSQL database",
            "quuxdb",
            "a Quux queue",
            "Go",
            "Cloud Run",
            "Cloud SQL",
            "Cloud Storage",
            "Open Library",
            "SQL Server",
            "In-house ledger",
        ] {
            assert!(!super::is_vague(concrete), "{concrete}");
        }
    }
}
