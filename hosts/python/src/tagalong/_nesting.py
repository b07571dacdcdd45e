"""`json.loads` recurses on the thread's stack, and would overflow a small one before it met Python's own limit."""

import re

# The command line reads no deeper either.
DEEPEST = 128

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


def check_nesting(json: str) -> None:
    """Raises `ValueError`, as reading malformed JSON does."""
    if json.count("[") + json.count("{") <= DEEPEST:
        return
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(json):
        if token[0] in {"[", "{"}:
            depth += 1
        elif token[0] in {"]", "}"}:
            depth -= 1
        if depth > DEEPEST:
            raise ValueError("it is nested too deeply")
