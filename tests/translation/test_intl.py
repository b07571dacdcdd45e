"""Plural forms and number separators, against Node's Intl."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from files import Csv
from program import HERE, Pack, output_of

LANGUAGES = [
    "ar", "be", "cs", "cy", "da", "de", "de-CH", "en-IN", "es", "es-MX", "fa", "fil", "fr", "ga", "he", "hi", "hu",
    "is", "it", "ja", "ka", "lt", "lv", "pl", "pt", "pt-PT", "ro", "ru", "sl", "sv", "tr", "uk", "zh-Hant",
]  # fmt: skip

WHOLES = [
    *range(125), 200, 211, 300, 600, 800, 801, 900, 1000, 1001, 1011, 1021, 10_000, 100_000, 999_999, 1_000_000,
    1_000_001, 2_000_000, 10**9, 2**32 + 1, 10**15, 2**53 - 1, -1, -2, -5, -11, -21, -1_000_000,
]  # fmt: skip
DECIMALS = [
    *(tenths / 10 for tenths in range(33)), 0.01, 0.02, 0.11, 0.21, 0.001, 0.011, 0.101, 1.01, 1.11, 2.03, 5.5, 10.1,
    11.1, 21.1, 100.5, 1_000_000, 1_000_000.5, 0.0004, 0.9996, 1.0004, 1.9999, -0.5, -1, -1.5,
]  # fmt: skip
AMOUNTS = [
    0, 1, -1, 0.5, 2.5, -0.25, 0.125, 0.0004, -0.0004, 3.14159, 999, 999.9996, 1000, -1234, 1234.5, 9999, 10_000,
    12_345.678, 123_456, 1_234_567.891, -98_765_432.1, 1_234_567_890_123,
]  # fmt: skip

# Tagalong has CLDR 49, whose data gives Spanish ordinals the form `one`. Node 20 has CLDR 48, which does not.
NEWER_THAN_NODE = {"cardinal": [], "ordinal": ["es", "es-MX"]}

# For each query: the type of its parameter, its ICU keyword, Intl's name for that, and the numbers to try.
CHOICES = {
    "things": ("int", "plural", "cardinal", WHOLES),
    "litres": ("number", "plural", "cardinal", DECIMALS),
    "place": ("int", "selectordinal", "ordinal", WHOLES),
}

# For each query: its translation, and the options that make Intl write the same.
FORMATS = {
    "bare": ("{n}", {"maximumFractionDigits": 20}),
    "usual": ("{n, number}", {}),
    "unlimited": ("{n, number, ::precision-unlimited}", {"maximumFractionDigits": 20}),
    "rounded": ("{n, number, integer}", {"maximumFractionDigits": 0}),
    "precision": ("{n, number, ::precision-integer}", {"maximumFractionDigits": 0}),
    "money": ("{n, number, ::.00}", {"minimumFractionDigits": 2, "maximumFractionDigits": 2}),
    "loose": ("{n, number, ::.0#}", {"minimumFractionDigits": 1, "maximumFractionDigits": 2}),
    "ungrouped": (
        "{n, number, ::group-off .00}",
        {"minimumFractionDigits": 2, "maximumFractionDigits": 2, "useGrouping": False},
    ),
}

RULES = "\n".join(
    [f"def (text){name} ({kind})n \"'{name} {{n}}'\"" for name, (kind, *_) in CHOICES.items()]
    + [
        f"def (text){name} (number)n \"'{name} {{n}}'\""
        for name in [*FORMATS, "hash", "others", "share", "signed", "untranslated"]
    ]
    + ["def (text)alone (number)n \"'{n:,.1}'\""]
)


def ask_intl(kind, method, options, values):
    """For each language, the result for each value."""
    questions = [[kind, method, language, options, values] for language in LANGUAGES]
    answers = json.loads(output_of("node", HERE / "intl.mjs", stdin=json.dumps(questions)))
    return dict(zip(LANGUAGES, answers, strict=True))


def forms_of(rules):
    resolved = ask_intl("PluralRules", "resolvedOptions", {"type": rules}, [None])
    forms = {language: options["pluralCategories"] for language, [options] in resolved.items()}
    return forms | {language: ["one", "other"] for language in NEWER_THAN_NODE[rules]}


def selected(rules, values):
    return ask_intl("PluralRules", "select", {"type": rules}, values)


def formatted(options, values=AMOUNTS):
    # Digits stay 0 to 9, and what rounds to 0 has no minus sign.
    return ask_intl("NumberFormat", "format", {"numberingSystem": "latn", "signDisplay": "negative"} | options, values)


def choice(keyword, forms, wording="FORM", opening=""):
    branches = " ".join(f"{form} {{{wording.replace('FORM', form)}}}" for form in forms)
    return f"{{n, {keyword}, {opening}{branches}}}"


def add_translation(pack, language, translations):
    """`translations` has a text for some of the pack's queries."""
    rows = [
        {"id": f"def.{name}.1", "source": f"{name} {{n}}", "translation": text} for name, text in translations.items()
    ]
    file = pack.folder / f"{language}.csv"
    Csv.write(file, rows)
    pack.add_language(language, file)


@pytest.fixture(scope="module")
def ask_pack(tmp_path_factory):
    """Asks a pack that has every language, as `ask_intl` asks Node."""
    pack = Pack(tmp_path_factory.mktemp("languages"), RULES)
    forms = {rules: forms_of(rules) for rules in ["cardinal", "ordinal"]}
    for language in LANGUAGES:
        translations = {
            name: choice(keyword, forms[rules][language]) for name, (_, keyword, rules, _) in CHOICES.items()
        }
        translations |= {name: text for name, (text, _) in FORMATS.items()}
        translations |= {
            "hash": choice("plural", forms["cardinal"][language], "#"),
            "others": choice("plural", forms["cardinal"][language], "FORM #", opening="offset:2 =5 {exactly} "),
            "share": "{n, number, percent}",
            "signed": "{n, number, ::sign-always}",
        }
        add_translation(pack, language, translations)

    def ask(query, values):
        calls = [{"query": query, "args": {"n": value}} for value in values]
        answers = iter(pack.play(line for language in LANGUAGES for line in [{"language": language}, *calls]))
        results = {}
        for language in LANGUAGES:
            assert next(answers) == {"outcomes": []}
            results[language] = [next(answers)["value"] for _ in values]
        return results

    return ask


def assert_agree(values, ours, theirs, apart_from=()):
    differences = [
        f"{language} {value}: {our!r}, not {their!r}"
        for language in LANGUAGES
        for value, our, their in zip(values, ours[language], theirs[language], strict=True)
        if our != their and language not in apart_from
    ]
    assert not differences, "\n".join(differences)


@pytest.mark.parametrize("query", CHOICES)
def test_a_number_takes_the_form_that_intl_selects(ask_pack, query):
    *_, rules, values = CHOICES[query]
    assert_agree(values, ask_pack(query, values), selected(rules, values), apart_from=NEWER_THAN_NODE[rules])


def test_an_offset_moves_the_form_and_the_hash_but_not_an_exact_match(ask_pack):
    values = range(3, 30)
    less = [value - 2 for value in values]
    forms = selected("cardinal", less)
    expected = {
        language: [
            "exactly" if value == 5 else f"{form} {value - 2}"
            for value, form in zip(values, forms[language], strict=True)
        ]
        for language in LANGUAGES
    }
    assert_agree(values, ask_pack("others", values), expected)


def test_a_sign_is_shown_as_intl_shows_it(ask_pack):
    values = [0, 5, -5, 12_345.5, -0.5]
    assert_agree(values, ask_pack("signed", values), formatted({"signDisplay": "always"}, values))


@pytest.mark.parametrize("query", FORMATS)
def test_a_number_is_written_as_intl_writes_it(ask_pack, query):
    assert_agree(AMOUNTS, ask_pack(query, AMOUNTS), formatted(FORMATS[query][1]))


def test_a_hash_is_the_number_in_its_usual_format(ask_pack):
    assert_agree(AMOUNTS, ask_pack("hash", AMOUNTS), formatted({}))


def test_a_percentage_takes_the_separators_and_a_plain_sign(ask_pack):
    hundredfold = formatted({"maximumFractionDigits": 0}, [str(Decimal(str(amount)) * 100) for amount in AMOUNTS])
    expected = {language: [f"{text}%" for text in texts] for language, texts in hundredfold.items()}
    assert_agree(AMOUNTS, ask_pack("share", AMOUNTS), expected)


def test_a_number_alone_takes_the_separators_with_no_translation(ask_pack):
    assert_agree(
        AMOUNTS, ask_pack("alone", AMOUNTS), formatted({"minimumFractionDigits": 1, "maximumFractionDigits": 1})
    )


def test_a_missing_text_keeps_the_numbers_of_the_source(ask_pack):
    assert ask_pack("untranslated", [-12345.5]) == {language: ["untranslated -12345.5"] for language in LANGUAGES}


@pytest.mark.parametrize("query", CHOICES)
@pytest.mark.parametrize("left_out", ["zero", "one", "two", "few", "many"])
def test_a_form_is_required_where_a_number_up_to_a_thousand_takes_it(tmp_path, query, left_out):
    _, keyword, rules, values = CHOICES[query]
    forms = forms_of(rules)
    pack = Pack(tmp_path, RULES)
    languages = [language for language in LANGUAGES if language not in NEWER_THAN_NODE[rules]]
    for language in languages:
        kept = [form for form in forms[language] if form != left_out]
        add_translation(pack, language, {query: choice(keyword, kept)})
    taken = selected(rules, [*range(1001), *(value for value in values if value % 1 and value < 1000)])

    refused = {(error["code"], Path(error["file"]).stem) for error in pack.errors()}
    assert refused == {("bad-translation", language) for language in languages if left_out in taken[language]}
