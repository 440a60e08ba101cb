checks! {
    super::File<'_>:
    unreadable,
    encoding,
    limit,
    yaml,
    duplicate_key,
    settings,
}

// These two come from running the others.
pub(crate) mod internal_error;
pub(crate) mod unused_suppression;
