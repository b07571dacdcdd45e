"""Reads bindings, and writes a pack that uses each word of their code as every kind of name."""

import re
import sys

# What the rules reserve or declare themselves.
TAKEN = {
    *("if", "then", "else", "and", "or", "not", "in", "has", "for", "where", "true", "false", "none"),
    *("null", "inf", "nan", "self", "actors", "now", "unlocks", "refused", "unlocked", "failed"),
}
FIELDS_AT_ONCE = 24

code = re.sub(r'""".*?"""|/\*.*?\*/|//[^\n]*|"[^"\n]*"', " ", sys.stdin.read(), flags=re.DOTALL)
# The C bindings put the pack's name before their own words.
code = re.sub(r"\bPlain|\bPLAIN_", "", code).replace("plain_", "echo_")
words = sorted(set(re.findall(r"\b[A-Za-z]\w*", code)) - TAKEN)

# In the case that the bindings will give it back in: `NaN` from `na-n`.
hyphenated = {re.sub(r"(?<=[A-Za-z0-9])(?=[A-Z])|_+", "-", word).strip("-") for word in words if not word.isupper()}
names = sorted({word.lower() for word in hyphenated} - TAKEN)
types = [word for word in words if word[0].isupper() and "_" not in word]

print('pack echo version="1.0.0" allow="unused, never-granted, no-effect"')
print("enum every-word", *words)
for word in types:
    print(f"record {re.sub(r'(?<=.)(?=[A-Z])', '-', word)} (int)field")
for name in names:
    print(f"actor {name}_")
    print(f"stat (int){name}")
    print(f"event {name}")
    print(f"outcome {name}_ (int){name}")
for start in range(0, len(names), FIELDS_AT_ONCE):
    fields = " ".join(f"(int){name}" for name in names[start : start + FIELDS_AT_ONCE])
    fields += " (bool?)last-bool (text...)last-texts (number)last-number (every-word)last-word"
    print(f"record record-{start} {fields}")
    print(f"event event-{start} {fields}")
    print(f'def (record-{start}?)query-{start} {fields} "none"')
