"""Decodes a text file, infers its delimiter, and splits it into a grid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import chardet
import numpy as np

from .._errors import InputError
from .cells import has_digit, is_comment, is_value
from .grid import LINE_BREAK, Grid

SAMPLE_LINES = 50  # enough to show the delimiter
SAMPLE_LENGTH = 100_000  # characters, from which those lines are drawn
ENCODING_SAMPLE_BYTES = 2000
# The encodings in which spreadsheet programs save text. The first is the default if none fits.
ENCODINGS = [
    "cp1252",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "gb18030",
    "cp874",
    "cp932",
    "cp949",
    "cp950",
    *(f"cp{number}" for number in (1250, 1251, *range(1253, 1258))),
]
# A chunk bounds the memory for splitting. It ends at a line break that is outside quotation marks.
QUOTED = r'"[^"]{0,100000}+"|"'
CHUNK = re.compile(rf'(?:[^"]{{1,100}}+|{QUOTED}){{1,5000}}+(?:[^"\n]++|{QUOTED})*+\n?')
# Each delimiter, and a line that has it. In "1,5  9,25" the commas are inside numbers.
DELIMITERS = {"\t": r"\t", ";": ";", "|": r"\|", ",": r"^(?!.*(\d,\d+\s+-?\d|\d\s+-?\d+,\d)).*,"}
# A quotation mark counts only when it wraps a whole cell. Any other is ordinary text.
QUOTED_CELL = r'"(?<![^{0}\n]")((?:[^"]++|"")*+)" *+(?![^{0}\n])'
# Between spaces, a cell is all up to a wide gap, or a date with its time, or one word.
SPACED_CELLS = [r"\S+(?: \S+)*", r'\d+[-/.]\S+ \d\d?:\d\d\S*|"[^"]*"|\S+', r'"[^"]*"|\S+']


def decode_text(raw: bytes, encoding: str | None, names: list[str]) -> str:
    """Decode `raw` with an encoding in which it has `names`, and normalise its line breaks."""
    # A lone £ is Ł in another code page, and only the requested name shows which is meant.
    candidates = [
        candidate
        for candidate in ENCODINGS
        if all(
            name.casefold() in raw[:SAMPLE_LENGTH].decode(candidate, "replace").casefold()
            for name in names
            if not name.isascii()
        )
    ] or ENCODINGS
    # Only the letters from the first line with a non-ASCII or NUL byte are evidence.
    is_evidence = np.frombuffer(raw + b"\n\0", np.int8) <= 0
    start = raw.rfind(b"\n", 0, is_evidence.argmax()) + 1
    sample = re.sub(rb"[\d.,;\r\n]+", b" ", raw[start : start + ENCODING_SAMPLE_BYTES])
    guess = chardet.detect(sample, include_encodings=candidates, no_match_encoding=candidates[0])
    try:
        text = raw.decode(
            encoding or guess["encoding"] or "utf-8", "strict" if encoding else "replace"
        ).lstrip("\ufeff")
    except (LookupError, TypeError, UnicodeError) as error:
        raise InputError(
            f"The file cannot be decoded as {encoding!r} ({error}). Name another encoding, or "
            'save the file as "CSV UTF-8".'
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_text(text: str, has_names: Callable[[Grid], bool]) -> Iterator[Grid]:
    """Yield the grid for the likeliest delimiter, then each other one whose top `has_names`."""
    chunks = [chunk.removesuffix("\n") for chunk in CHUNK.findall(text)]
    for rank, delimiter in enumerate(_rank_delimiters(text[:SAMPLE_LENGTH])):
        split = partial(_split_delimited if delimiter in DELIMITERS else _split_spaced, delimiter)
        name = delimiter if delimiter in DELIMITERS else " "
        if rank == 0 or has_names(Grid(map(split, chunks[:1]), name)):
            yield Grid(map(split, chunks), name)


def _rank_delimiters(sample: str) -> list[str]:
    """Order the delimiters and the patterns of SPACED_CELLS, those that most lines have first."""
    lines = re.sub(QUOTED_CELL.format("".join(DELIMITERS) + " "), "0", sample).split("\n", 1000)[
        :1000
    ]
    lines = lines[:: 1 + len(lines) // SAMPLE_LINES]
    lines = [line[:1000] for line in lines if has_digit(line) and not is_comment(line)] or lines
    counts = {
        key: sum(map(bool, map(re.compile(DELIMITERS[key]).search, lines))) for key in DELIMITERS
    }
    threshold = max(len(lines) / 3, 2 / 3 * max(counts.values()))
    likely = [delimiter for delimiter in DELIMITERS if counts[delimiter] > threshold]
    likely = likely or sorted(SPACED_CELLS, key=partial(_score_regularity, lines), reverse=True)
    return list(dict.fromkeys([*likely, *DELIMITERS, *SPACED_CELLS]))


def _score_regularity(lines: list[str], pattern: str) -> list[int]:
    """Count the lines that share one number of values, and those that share one number of cells."""
    rows = [re.findall(pattern, line) for line in lines]
    counts = [sum(map(is_value, row)) for row in rows], map(len, rows)
    return [max(Counter(n for n in count if n > 1).values(), default=0) for count in counts]


def _split_spaced(pattern: str, chunk: str) -> str:
    """Put a tab between the matches of `pattern` in each line."""
    rows = map(re.compile(pattern).findall, chunk.replace("\t", "  ").split("\n"))
    return "\n".join(map("\t".join, rows)).replace('"', "")


def _split_delimited(delimiter: str, chunk: str) -> str:
    """Replace each `delimiter` outside quotation marks with a tab, and unquote the cells."""
    chunk = chunk.replace("\t", "\t" if delimiter == "\t" else " ").replace("\0", "")
    if '"' in chunk and ' "' in chunk:
        chunk = re.sub(f'(?<![^{delimiter}\n]) +"', '"', chunk)
    parts = re.split(QUOTED_CELL.format(delimiter), chunk) if '"' in chunk else [chunk]
    # Joining the parts with NUL lets one call edit them all.
    parts[::2] = "\0".join(parts[::2]).replace(delimiter, "\t").split("\0")
    if quoted := parts[1::2]:
        joined = "\0".join(quoted).replace('""', '"').replace("\t", " ").replace("\n", LINE_BREAK)
        parts[1::2] = joined.split("\0")
    return "".join(parts)
