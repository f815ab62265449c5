"""Check the numbers in a lesson's text against its results.

Usage: `python -m tests.support.prose [FILE...]`.

A number in Markdown or in alt text, in digits or in words, must be a literal in the lesson's code,
or be printed by the output that it follows. Text that repeats a printed label, such as "test
error", must quote that label's number. docs/contributing.md has the whole rule.
"""

import re
import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

import nbformat

from tests.support.lessons import LESSONS, find_answers, get_question_kind, is_correct_answer

UNITS = "one two three four five six seven eight nine"
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORD_VALUES = {word: value for value, word in enumerate(f"{UNITS} {TEENS}".split(), start=1)}
WORD_VALUES |= {word: 10 * value for value, word in enumerate(TENS.split(), start=2)}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

DIGITS_PATTERN = r"(?:(?<![\w)])-)?(?<![\w.])\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?"
WORDS_PATTERN = (
    rf"\b(?:(?:{TENS.replace(' ', '|')})-(?:{UNITS.replace(' ', '|')})|{'|'.join(WORD_VALUES)}"
    rf"|a(?= (?:{'|'.join(MULTIPLIERS)})\b))(?: (?:{'|'.join(MULTIPLIERS)}))*\b"
)
LOWER_BOUND_QUALIFIERS = ("more than", "over")
UPPER_BOUND_QUALIFIERS = ("less than", "fewer than", "under")
QUALIFIERS = ("about", "roughly", "nearly", "almost")
QUALIFIERS += LOWER_BOUND_QUALIFIERS + UPPER_BOUND_QUALIFIERS
NUMBER_PATTERN = (
    rf"(?i)(?:\b(?P<qualifier>{'|'.join(QUALIFIERS)}) )?"
    rf"(?P<number>{DIGITS_PATTERN}|{WORDS_PATTERN})"
)
# Code, comments, HTML tags, links, titles, list markers, cross-references and durations.
EXEMPT_TEXT_PATTERN = (
    r"```.*?```|`[^`]*`|<!--.*?-->|</?\w+>|\[\d\d · [^\]]*|\]\([^)]*\)|^# [^\n]*|^\d+\. "
    r"|lessons? \d\d(?:(?:,| and| to| or) \d\d)*|(?:exercise|part|case|step) \d\b"
    r"|takes about \d+ minutes\.\*|^\| \[\d\d · [^\n]*"
)
# The text/plain description of a figure or a slider, which is stored but not displayed.
FIGURE_DESCRIPTION_PATTERN = r"(?s)<Figure.*|\d+ values,|\n[^\n]*\] / .*"
STOP_WORDS = {"a", "an", "and", "are", "at", "by", "for", "in", "is", "of", "on", "the", "to"}

# Number words up to this value usually count parts of the text, as in "three steps".
MAX_EXEMPT_NUMBER_WORD = 4
# "More than n" may quote a result below this multiple of n: the same order of magnitude.
MAX_LOWER_BOUND_RATIO = 10
# Truncation to this length gives "typical" and "typically" the same stem.
STEM_LENGTH = 5

NOT_PRINTED_MESSAGE = (
    "is not a literal in the code, and the output that it follows does not print it. Correct it, "
    "or print it there. If it is not a result, give its source in a comment in the same cell: "
    "<!-- 60 minutes in an hour -->"
)


@dataclass
class Number:
    """A parsed number, with the stems of the words up to the adjacent numbers or punctuation."""

    value: Decimal
    text: str
    qualifier: str
    stems_before: frozenset[str]
    stems_after: frozenset[str]
    next_word: str
    context: str

    @property
    def label(self):
        """The stems that identify a printed number, as in "test error 4.6" or "5 degrees won"."""
        if len(self.stems_before) > 1:
            return self.stems_before
        return self.stems_before | self.stems_after

    @property
    def is_spelled_out(self):
        return self.text[-1].isalpha()

    @property
    def is_count(self):
        return "." not in self.text and self.next_word not in {"", "%", *STOP_WORDS}

    def matches_value(self, actual):
        """Return whether this number, with its qualifier and precision, describes `actual`."""
        is_lower_bound = self.value < actual < MAX_LOWER_BOUND_RATIO * self.value
        if self.qualifier in LOWER_BOUND_QUALIFIERS and is_lower_bound:
            return True
        if self.qualifier in UPPER_BOUND_QUALIFIERS and 0 <= actual < self.value:
            return True
        if "." not in self.text and not self.qualifier:
            return self.value == actual
        rounded = self.value if "." in self.text else self.value.normalize()
        return abs(self.value - actual) <= Decimal(10) ** rounded.as_tuple().exponent / 2


def find_unsupported_numbers(notebook):
    """Return a message for each number in the text that no literal or output supports."""
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    literals = find_code_literals(code_cells)
    supported, failures = find_printed_numbers(code_cells), []
    for text, results, exempt_values in iterate_passages(notebook):
        for number in parse_numbers(remove_exempt_text(text)):
            is_exempt = number.text.lower() == "one" or number.value in exempt_values
            if message := not is_exempt and diagnose_number(number, results, literals):
                failures.append((number, message))
            else:
                supported.append(number)
    # A count such as "six orders" needs support in only one passage.
    counts = {(number.value, number.next_word) for number in supported if number.is_count}
    return [
        f'{number.text} in "…{number.context}…" {message}'
        for number, message in failures
        if message != NOT_PRINTED_MESSAGE or (number.value, number.next_word) not in counts
    ]


def diagnose_number(number, results, literals):
    """Return why `results` and `literals` do not support `number`, or None if they do."""
    labelled = find_results_with_label(number, results)
    is_degree = re.search(rf"(?i)degrees? {number.text}", number.context)
    matches_label = any(number.matches_value(result.value) for result in labelled)
    if labelled and not is_degree and not matches_label:
        return f'has the label of the output "{labelled[0].context}". Quote that number, or reword.'
    if number.is_spelled_out and number.value <= MAX_EXEMPT_NUMBER_WORD:
        return None
    values = literals | {result.value for result in results}
    if number.next_word == "%":
        values |= {100 * literal for literal in literals}
    return None if any(map(number.matches_value, values)) else NOT_PRINTED_MESSAGE


def find_results_with_label(number, results):
    """Return the `results` with the most specific label that the text around `number` repeats."""
    stems = number.stems_before | number.stems_after
    candidates = [result for result in results if len(result.label) > 1 and result.label <= stems]
    labelled = [
        result
        for result in candidates
        if not any(result.label < other.label for other in candidates)
    ]
    if number.is_spelled_out and number.is_count:
        labelled += [
            result for result in results if result.label and result.next_word == number.next_word
        ]
    return labelled


def iterate_passages(notebook):
    """Yield each passage of text, the results that it may quote, and its exempt values."""
    groups = [list(cells) for _, cells in groupby(notebook.cells, lambda cell: cell.cell_type)]
    latest_results, all_results = [], []
    for group, next_group in zip(groups, [*groups[1:], []], strict=True):
        if group[0].cell_type == "code":
            latest_results = find_printed_numbers(group) or latest_results
            all_results += find_printed_numbers(group)
            for cell in group:
                alt_text = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
                yield alt_text, latest_results, set()
            continue
        for cell in group:
            exempt_values = parse_values(" ".join(re.findall(r"<!--(.*?)-->", cell.source, re.S)))
            if get_question_kind(cell):
                next_results = find_printed_numbers(next_group)
                yield from iterate_question(cell, latest_results, next_results, exempt_values)
                continue
            text, recap_heading, recap = cell.source.partition("## Recap")
            yield text, latest_results, exempt_values
            if recap_heading:
                latest_results = remove_labels(all_results)
                yield recap, latest_results, exempt_values


def iterate_question(cell, previous_results, next_results, exempt_values):
    """Yield the passages of a question. Only its answers may quote `next_results`.

    The numbers of a Judge question's prompt and of a wrong answer's summary are exempt.
    """
    prompt = cell.source.partition("<details>")[0]
    if get_question_kind(cell) == "Judge":
        exempt_values = exempt_values | parse_values(prompt)
    yield prompt, remove_labels(previous_results), exempt_values
    results = remove_labels(previous_results + next_results)
    for summary, explanation in find_answers(cell):
        distractors = set() if is_correct_answer(explanation) else parse_values(summary)
        yield f"{summary}\n{explanation}", results, exempt_values | distractors


def remove_labels(results):
    return [
        replace(result, stems_before=frozenset(), stems_after=frozenset()) for result in results
    ]


def remove_exempt_text(text):
    """Remove `EXEMPT_TEXT_PATTERN`, and each formula's exponents, subscripts and single digits."""

    def strip_formula(match):
        return re.sub(r"[\^_](\{[^}]*\}|\d)|(?<![\d.])\d(?![\d.])|- ", " ", match[0])

    text = re.sub(EXEMPT_TEXT_PATTERN, " ", text.replace("−", "-"), flags=re.S | re.M | re.I)
    return re.sub(r"\$\$.*?\$\$|\$[^$]*\$", strip_formula, text, flags=re.S).replace("*", "")


def find_code_literals(cells):
    """Return the numeric literals of `cells` and their magnitudes, ignoring format specifiers."""
    source = re.sub(r":[-+<>,\d.]+[fg%]?\}", "}", "\n".join(cell.source for cell in cells))
    values = {parse_value(text) for text in re.findall(DIGITS_PATTERN, source)}
    return values | {abs(value) for value in values}


def find_printed_numbers(cells):
    """Return the numbers that `cells` display, except in figure descriptions and `ck.check`."""
    outputs = [
        output for cell in cells if "ck.check(" not in cell.source for output in cell.outputs
    ]
    texts = [output.get("text") or output["data"].get("text/plain", "") for output in outputs]
    displayed = "\n".join(re.sub(FIGURE_DESCRIPTION_PATTERN, "", text) for text in texts)
    return parse_numbers(displayed.replace("−", "-").replace(" - ", " -"))


def parse_numbers(text):
    matches = re.finditer(NUMBER_PATTERN, text)
    separators = re.split(re.sub(r"\?P<\w+>", "?:", NUMBER_PATTERN), text)
    return [
        Number(
            value=parse_value(match["number"]),
            text=match["number"],
            qualifier=(match["qualifier"] or "").lower(),
            stems_before=extract_stems(split_clauses(before)[-1]),
            stems_after=extract_stems(" ".join(split_clauses(after)[0].split()[:3])),
            next_word=re.match(r" ?(%|\w*)", after)[1].lower(),
            context=extract_context(text, match),
        )
        for match, before, after in zip(matches, separators, separators[1:], strict=False)
    ]


def split_clauses(text):
    return re.split(r"[.,;?!|()\n]|\b(?:and|but|against|while|than)\b", text)


def extract_stems(text):
    """Return the stem of each word of `text` that is not in `STOP_WORDS`."""
    words = set(re.findall(r"[^\W\d]+", text.lower())) - STOP_WORDS
    return frozenset(word.removesuffix("es").rstrip("se")[:STEM_LENGTH] for word in words)


def extract_context(text, match):
    before, after = text[: match.start()].split("\n")[-1], text[match.end() :].split("\n")[0]
    return (before[-45:] + match[0] + after[:25]).strip()


def parse_values(text):
    return {number.value for number in parse_numbers(text.replace("−", "-"))}


def parse_value(text):
    """Convert one number, in digits or in words, to a `Decimal`."""
    if re.search(r"\d", text):
        return Decimal(text.replace(",", "").replace("_", ""))
    total = 0
    for word in re.split("[- ]", text.lower()):
        if word in MULTIPLIERS:
            total *= MULTIPLIERS[word]
        else:
            total += WORD_VALUES.get(word, 1)  # the default is for "a", as in "a hundred"
    return Decimal(total)


if __name__ == "__main__":
    messages = [
        f"{path}: {message}"
        for path in sys.argv[1:] or LESSONS
        for message in find_unsupported_numbers(nbformat.read(path, as_version=4))
    ]
    print("\n\n".join(messages) or "Every number is supported.")
    sys.exit(bool(messages))
