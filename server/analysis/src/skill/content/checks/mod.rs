checks! {
    super::Content<'_>:
    broken_link,
    dead_anchor,
    missing_file,
    unclosed_fence,
}
