//! Random changes to a text.

use fastrand::Rng;

const SNIPPETS: &[&str] = &[
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "  ",
    ": ",
    ":",
    "- ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    ",",
    "\"",
    "'",
    "\\",
    "#",
    " # ",
    "|\n",
    ">-\n",
    "&a ",
    "*a",
    "<<: *a\n",
    "!t ",
    "---\n",
    "...\n",
    "`",
    "```\n",
    "](",
    "(",
    ")",
    "<!--",
    "-->",
    "<a>\n",
    "**",
    "## ",
    "> ",
    "|",
    "é",
    "😀",
    "—",
    "\u{feff}",
    "\u{2028}",
    "\u{a0}",
    "İ",
    "# kleene: ignore[intent]\n",
    "<!-- kleene: ignore[skill/bom, states] -->",
    "# kleene: engine=",
    "# expect: \"a\" -> ",
    "S-001",
    "TODO",
    "File: ",
    "@",
    "/",
    "$1",
    "%20",
    "../",
];

pub(crate) fn place(text: &str, rng: &mut Rng) -> usize {
    let anywhere = text.floor_char_boundary(rng.usize(..=text.len()));
    // Most of the structure is at the ends of words and lines.
    match rng.u8(..3) {
        0 => text[..anywhere].rfind('\n').map_or(0, |at| at + 1),
        1 => text[..anywhere].rfind([' ', ':', '`', '\n']).unwrap_or(0),
        _ => anywhere,
    }
}

pub(crate) fn damage(text: &mut String, rng: &mut Rng) {
    let start = place(text, rng);
    let end = text.floor_char_boundary(start + [0, 1, 8, 120][rng.usize(..4)]);
    match rng.u8(..12) {
        0 => text.truncate(start),
        1 => *text = text.replace('\n', ["\r\n", "\r"][rng.usize(..2)]),
        2 | 3 => {
            let (part, to) = (text[start..end].to_owned(), place(text, rng));
            text.insert_str(to, &part);
        }
        4 | 5 => text.replace_range(start..end, ""),
        6 => text.replace_range(start..end, SNIPPETS[rng.usize(..SNIPPETS.len())]),
        _ => text.insert_str(start, SNIPPETS[rng.usize(..SNIPPETS.len())]),
    }
}
