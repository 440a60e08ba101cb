"""The ways in which front matter is written and miswritten, for skills, agents and commands alike.

In each text, NAME stands for the case's name, and FROM and UPTO mark the start and the end of its description.
MORE stands for the lines that a suite wants last, to see whether a host reads that far.
"""

from collections.abc import Iterator

from .record import token_of

DESCRIPTION = "description: FROM does it UPTO\n"
BODY = "BODY of the file.\n"

# Values that are meant as text.
TEXTS = {
    "plain": "FROM does it UPTO",
    "colon": "FROM use when: asked UPTO",
    "colon-last": "FROM does it UPTO:",
    "colon-in-word": "FROM see https://example.invalid UPTO",
    "colon-and-quotes": 'FROM use when: "asked" or it\'s due UPTO',
    "colon-and-backslash": "FROM does it.\\n\\n<example>Context: a \\d case</example> UPTO",
    "colon-then-hash": "FROM use when: bug #12 is open UPTO",
    "hash-then-colon": "FROM for bug #12 use: this UPTO",
    "hash": "FROM fixes bug #12 UPTO",
    "hash-in-word": "FROM writes C# UPTO",
    "hash-quoted": '"FROM fixes bug #12 UPTO"',
    "dashes": "FROM does it --- fast UPTO",
    "dashes-quoted": '"FROM does it --- fast UPTO"',
    "dashes-in-block": "|\n  FROM a table\n  |---|---|\n  UPTO",
    "rule-in-block": "|\n  FROM does it\n  ---\n  UPTO",
    **{f"starts-with-{ord(mark):x}": f"{mark}FROM does it UPTO" for mark in "*|>%@`[{,"},
    "starts-with-bold": "**FROM** does it UPTO",
    "starts-with-dash": "- FROM does it UPTO",
    "starts-with-dash-and-colon": "- FROM use: it UPTO",
    "brackets-then-text": "[FROM] does it UPTO",
    "two-brackets": "[FROM] [UPTO]",
    "braces-then-text": "{{FROM}} does it UPTO",
    "quotes-then-text": '"FROM" does it UPTO',
    "quotes-then-colon": '"FROM": does it UPTO',
    "quotes-in-quotes": '"FROM on "ship it" UPTO"',
    "quotes-and-colon-in-quotes": '"FROM user: "ship it" UPTO"',
    "apostrophe-in-quotes": "'FROM it's due UPTO'",
    "bad-escape": '"FROM matches \\d UPTO"',
    "escaped-apostrophe": '"FROM it\\\'s due UPTO"',
    "unclosed-double": '"FROM does it UPTO',
    "unclosed-single": "'FROM does it UPTO",
    "wrapped": "FROM does\n  it UPTO",
    "wrapped-colon-first": "FROM use when: asked\n  or due UPTO",
    "wrapped-colon-later": "FROM does it.\n  Use when: asked UPTO",
    "wrapped-colon-in-both": "FROM use when: asked.\n  Not for: tea UPTO",
    "wrapped-hash": "FROM fixes bug\n  #12 UPTO",
    "below": "\n  FROM does it UPTO",
    "below-colon": "\n  FROM does it.\n  Use when: asked UPTO",
    "wrapped-at-margin": "FROM does\nit UPTO",
    "examples-at-margin": 'FROM does it. Examples:\n\n<example>\nContext: a case\nuser: "ship UPTO"\n</example>',
    "quoted-wrapped": '"FROM does\n  it: now UPTO"',
    "quoted-wrapped-at-margin": '"FROM does\nit UPTO"',
    "single-quoted-wrapped-at-margin": "'FROM does\n\nit UPTO'",
    "literal": "|\n  FROM use when: asked #12\n  UPTO",
    "folded": ">-\n  FROM use when: asked\n  UPTO",
    "block-at-margin": "|\nFROM does it UPTO",
    "block-dedents": "|\n    FROM does\n  it UPTO",
    "block-with-tab": "|\n  FROM does\n  \tit UPTO",
    "tag": "FROM wraps <b>it</b> & more UPTO",
    "other-script": "FROM 用于发布 🚀 UPTO",
    "escaped-emoji": '"FROM ships \\ud83d\\ude80 UPTO"',
    "trailing-comma": '"FROM does it UPTO",',
    **{f"holds-{ord(mark):x}": f"FROM does{mark}it UPTO" for mark in "\x1b\x7f\x85\x9d\u2028"},
    **{f"holds-{ord(mark):x}-quoted": f'"FROM does{mark}it UPTO"' for mark in "\x1b\x9d\u2028"},
    "block-by-tabs": ">\n\tFROM does\n\tit UPTO",
    "wrapped-by-tab": "FROM does\n\tit UPTO",
    "block-with-tab-alone": "|\n  FROM does\n\t\n  it UPTO",
}

# Values of every type. None is true, since `disable-model-invocation` would then hide the case.
SHAPES = {
    "empty": "",
    "empty-text": ' ""',
    "word": " plain",
    "number": " 0",
    "fraction": " 1.5",
    "date": " 2026-01-02",
    "false": " false",
    "quoted-false": ' "false"',
    "no": " no",
    "list": " [Read]",
    "empty-list": " []",
    "block-list": "\n  - Read\n  - Grep",
    "list-of-numbers": " [1, 2]",
    "list-of-maps": "\n  - a: b",
    "map": "\n  a: b",
    "nested-map": "\n  a:\n    b: [c]",
}
# As a name, each of these comes to the same as another, and a host keeps only one of the two files.
NAMESAKES = ["empty-text", "quoted-false", "block-list", "list-of-maps", "map", "nested-map", "empty-list"]


def file_with(fields: str) -> str:
    return f"---\n{fields}MORE---\n{BODY}"


def after_description(lines: str) -> str:
    return file_with(f"name: NAME\n{DESCRIPTION}{lines}")


SOUND = after_description("")
FIELDS = f"name: NAME\n{DESCRIPTION}MORE"

LAYOUTS = {
    "sound": SOUND,
    "byte-order-mark": "\ufeff" + SOUND,
    "crlf": SOUND.replace("\n", "\r\n"),
    "crlf-and-colon": SOUND.replace("does it", "use: it").replace("\n", "\r\n"),
    "crlf-and-mark": "\ufeff" + SOUND.replace("\n", "\r\n"),
    "after-blank-line": "\n" + SOUND,
    "after-comment": "<!-- Generated. -->\n" + SOUND,
    "after-heading": "# Title\n\n" + SOUND,
    "after-space": " " + SOUND,
    "none": BODY,
    "no-delimiters": f"{FIELDS}\n{BODY}",
    "no-opening": f"{FIELDS}---\n{BODY}",
    "in-fence": f"```yaml\n---\n{FIELDS}---\n```\n{BODY}",
    "unclosed": f"---\n{FIELDS}\n{BODY}",
    "unclosed-before-heading": f"---\n{FIELDS}\n# BODY\n",
    "unclosed-before-rule": f"---\n{FIELDS}\n# Title\n\n{BODY}\n---\n\nMore.\n",
    "closed-by-dots": f"---\n{FIELDS}...\n{BODY}",
    "closed-by-four": f"---\n{FIELDS}----\n{BODY}",
    "closed-by-long-dash": f"---\n{FIELDS}—\n{BODY}",
    "closed-by-backticks": f"---\n{FIELDS}```\n{BODY}",
    "closed-by-two": f"---\n{FIELDS}--\n{BODY}",
    "closed-indented": f"---\n{FIELDS}  ---\n{BODY}",
    "closed-before-text": f"---\n{FIELDS}---# Title\n{BODY}",
    "closed-before-key": f"---\nname: NAME\nMORE{DESCRIPTION}--- MIT\nlicense: MIT\n---\n{BODY}",
    "closed-on-last-line": f"---\nname: NAME\nMORE{DESCRIPTION.strip()}---\n{BODY}",
    "closed-at-end": f"---\n{FIELDS}---",
    "opened-by-four": f"----\n{FIELDS}---\n{BODY}",
    "opened-with-language": f"---yaml\n{FIELDS}---\n{BODY}",
    "opened-twice": f"---\n---\n{FIELDS}---\n{BODY}",
    "spaces-after-delimiters": f"--- \n{FIELDS}---\t\n{BODY}",
    "empty": f"---\n---\n{BODY}",
    "a-list": f"---\n- NAME\n- FROM does it UPTO\n---\n{BODY}",
    "blank-lines": file_with(f"\nname: NAME\n\n{DESCRIPTION}\n"),
    "comments": file_with(f"# About: it\nname: NAME\n{DESCRIPTION}# The end\n"),
    "comment-of-dashes": after_description("# --- more ---\n"),
    "quoted-keys": file_with('"name": NAME\n"description": FROM does it UPTO\n'),
    "capital-keys": file_with("Name: NAME\nDescription: FROM does it UPTO\n"),
    "space-before-colon": file_with("name : NAME\ndescription : FROM does it UPTO\n"),
    "tab-after-colon": file_with("name:\tNAME\ndescription:\tFROM does it UPTO\n"),
    "no-space-after-colon": file_with("name: NAME\ndescription:FROM does it UPTO\n"),
    "description-indented": file_with(f"name: NAME\n  {DESCRIPTION}"),
    "no-name": file_with(DESCRIPTION),
    "no-description": file_with("name: NAME\n"),
    "neither": file_with("model: inherit\n"),
    "name-twice": file_with(f"name: NAME\nname: NAME\n{DESCRIPTION}"),
    "description-twice": after_description(DESCRIPTION),
    "key-twice": after_description("model: inherit\nmodel: inherit\n"),
    "metadata-twice": after_description("metadata:\n  a: b\nmetadata:\n  c: d\n"),
    "nested-key-twice": after_description("metadata:\n  a: b\n  a: c\n"),
    "tab-before-key": after_description("metadata:\n\ta: b\n"),
    "tab-before-item": after_description("tags:\n\t- a\n"),
    "tab-before-keys": after_description("metadata:\n\ta: b\n\tc: d\n"),
    "tab-before-items": after_description("tags:\n\t- a\n\t- b\n"),
    "tab-before-quoted-items": after_description('tags:\n\t- "a"\n\t- "b"\n'),
    "tab-after-spaces": after_description("metadata:\n  a: b\n\tc: d\n"),
    "tab-before-description": file_with(f"name: NAME\n\t{DESCRIPTION}"),
    "tab-before-rules": after_description("permission:\n\tedit: deny\n\tbash: deny\n"),
    "tab-before-comment": after_description("\t# A note\n"),
    "tab-alone": after_description("\t\n"),
    "tab-alone-after-quotes": after_description('note: "a"\n\t\n'),
    "tab-alone-after-spaces": after_description("  \t\n"),
    "after-zero-width-space": "\u200b" + SOUND,
    "map-at-margin": after_description('metadata: {\n"a": "b"\n}\n'),
    "no-break-space": after_description("metadata:\n\u00a0\u00a0a: b\n"),
    "stray-line": after_description("Some words.\n"),
    "uneven-indentation": after_description("metadata:\n    a: b\n  c: d\n"),
    "item-without-dash": after_description("tags:\n  - a\n  b\n"),
    "item-with-star": after_description("tags:\n  - *.rs\n"),
    "item-with-at": after_description("tags:\n  - @a/b\n"),
    "item-with-colons": after_description("tags:\n  - Bash(a: b: c)\n"),
    "items-after-text": after_description("tags: a\n  - b: c\n"),
    "list-unclosed": after_description("tags: [a, b\n"),
    "list-with-star": after_description("tags: [*.rs, b]\n"),
    "list-without-comma": after_description('tags: ["a" "b"]\n'),
    "list-without-brackets": after_description('tags: "a", "b"\n'),
    "list-closed-at-margin": after_description('tags: [\n  "a",\n  "b"\n]\n'),
    "list-at-margin": after_description('tags: [\n"a",\n"b"\n]\n'),
    "map-closed-at-margin": after_description('metadata: {\n  "a": "b"\n}\n'),
    "alias": after_description("tags: &all [a]\nlabels: *all\n"),
    "conflict": after_description("<<<<<<< ours\nmodel: a\n=======\nmodel: b\n>>>>>>> theirs\n"),
    "slash-comment": after_description("// A note\n"),
    "examples-as-keys": file_with('name: NAME\ndescription: FROM use: it UPTO\nuser: "a"\\n b\nuser: "c"\\n d\n'),
    "turns-as-keys": file_with('name: NAME\ndescription: FROM use: it UPTO\nuser: "a"\\nyou: b\nuser: "c"\\nyou: d\n'),
    "colon-and-tab": file_with("name: NAME\ndescription: FROM use: it UPTO\nmetadata:\n\ta: b\n"),
    "colon-and-repeat": file_with("name: NAME\ndescription: FROM use: it UPTO\nmodel: inherit\nmodel: inherit\n"),
    "colon-and-list": file_with("name: NAME\ndescription: FROM use: it UPTO\ntags: [a, b]\n"),
    "colon-and-flow-map": file_with('name: NAME\ndescription: FROM use: it UPTO\nmetadata: {"a": "b"}\n'),
    "colon-and-block": file_with("name: NAME\nnote: a: b\ndescription: >\n  FROM use: it\n  when: due: UPTO\n"),
    "hash-and-colon-elsewhere": file_with("name: NAME\ndescription: FROM bug #12 UPTO\nnote: a: b\n"),
}

NAMES = {
    "other": "other-NAME",
    "capitals": "Big-NAME",
    "underscore": "a_NAME",
    "space": "a NAME",
    "colon": "a:NAME",
    "dot": "a.NAME",
    "slash": "a/NAME",
    "brackets": "a (NAME)",
    "other-script": "发布NAME",
    "emoji": "🚀NAME",
    "leading-hyphen": "-NAME",
    "64-long": "NAME".ljust(60, "a"),
    "65-long": "NAME".ljust(61, "a"),
}

# The slips of a value that are also tried under other keys.
ELSEWHERE = ["colon", "colon-last", "hash", "dashes", "starts-with-2a", "starts-with-40", "two-brackets"]
ELSEWHERE += ["quotes-then-text", "quotes-in-quotes", "wrapped-colon-first", "quoted-wrapped-at-margin"]


def long_description(length: int) -> str:
    # Each mark becomes nine characters.
    return file_with(f"name: NAME\ndescription: FROM {'x' * (length - 20)} UPTO\n")


def slips() -> Iterator[tuple[str, str]]:
    yield from ((f"layout/{name}", text) for name, text in LAYOUTS.items())
    yield from ((f"name/{name}", file_with(f"name: {value}\n{DESCRIPTION}")) for name, value in NAMES.items())
    yield from ((f"length/{length}", long_description(length)) for length in [1024, 1025, 1536, 1537])
    for name, value in TEXTS.items():
        yield f"description/{name}", file_with(f"name: NAME\ndescription: {value}\n")
    for name in ELSEWHERE:
        value = TEXTS[name].replace("FROM", "it").replace("UPTO", "now")
        yield f"plain-key/{name}", after_description(f"note: {value}\n")
        yield f"hyphened-key/{name}", after_description(f"my-note: {value}\n")
        yield f"nested-key/{name}", after_description("metadata:\n  note: " + value.replace("\n ", "\n   ") + "\n")


def typed(keys: list[str]) -> Iterator[tuple[str, str]]:
    """Each key with a value of each type."""
    for key in keys:
        for shape, value in SHAPES.items():
            if key == "name" and shape in NAMESAKES:
                continue
            fields = {"name": "name: NAME\n", "description": DESCRIPTION, key: f"{key}:{value}\n"}
            yield f"type/{key}/{shape}", file_with("".join(fields.values()))


def filled(text: str, case_id: str, more: str = "") -> str:
    token = token_of(case_id)
    more = more.replace("\n", "\r\n") if "\r\n" in text else more
    for word, value in {
        "NAME": token,
        "FROM": f"A{token}",
        "UPTO": f"Z{token}",
        "BODY": f"B{token}",
        "MORE": more,
    }.items():
        text = text.replace(word, value)
    return text
