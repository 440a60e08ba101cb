"""Print the branches of Python files as JSON, using only the `ast` module.

Usage: python3 python_ast.py FILE...

Branches come in the source order of their conditions. Each condition is the raw
source text, so comments and line breaks inside it are kept. Needs Python 3.10.
"""

import ast
import json
import sys
import tokenize
from collections.abc import Iterator
from typing import TypedDict


class Branch(TypedDict):
    file: str
    line: int
    condition: str


def is_default(arm: ast.match_case) -> bool:
    """Whether the arm is `_` or a bare name, with no guard."""
    pattern = arm.pattern
    return arm.guard is None and isinstance(pattern, ast.MatchAs) and pattern.pattern is None


def keyword_line(arm: ast.match_case, lines: list[str]) -> int:
    """The line of `case`, which `ast` omits. A pattern in parentheses can start below it."""
    line = arm.pattern.lineno
    before = lines[line - 1].encode()[: arm.pattern.col_offset].decode()
    while line > 1 and not before.lstrip().startswith("case"):
        line -= 1
        before = lines[line - 1]
    return line


def conditions(source: str, path: str) -> Iterator[tuple[int, ast.expr]]:
    """Yield each branch's line and a node that spans its condition."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source, path)):
        if isinstance(node, ast.If):
            yield node.lineno, node.test
        elif isinstance(node, ast.IfExp):
            yield node.test.lineno, node.test
        elif isinstance(node, ast.match_case) and not is_default(node):
            last = node.guard or node.pattern
            span = ast.Constant(None)
            span.lineno, span.col_offset = node.pattern.lineno, node.pattern.col_offset
            span.end_lineno, span.end_col_offset = last.end_lineno, last.end_col_offset
            yield keyword_line(node, lines), span


def branches(path: str) -> Iterator[Branch]:
    with tokenize.open(path) as file:
        source = file.read()
    found = sorted(conditions(source, path), key=lambda b: (b[1].lineno, b[1].col_offset))
    for line, node in found:
        condition = ast.get_source_segment(source, node)
        assert condition is not None
        yield Branch(file=path, line=line, condition=condition)


def main(paths: list[str]) -> None:
    print(json.dumps([branch for path in paths for branch in branches(path)], indent=2))


if __name__ == "__main__":
    main(sys.argv[1:])
