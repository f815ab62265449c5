"""Tokenises the search index and the queries, so that a search finds what a reader types.

Sphinx splits k-fold into k and fold, and then lists pages that hold only one of them. Here a
compound, joined by hyphens or dots, is one token of a query. The index holds every contiguous part
of each compound, so fold finds k-fold too. NFKC normalisation makes CO2 find CO₂.
"""

import re
import unicodedata
from itertools import combinations

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

# The reference lists coursekit.mse, where a lesson has ck.mse, so a query loses such a prefix. It
# also loses one-letter words, such as the s of Runge's, which match nearly every page.
SPLIT_QUERY_SCRIPT = r"""
var splitQuery = (query) => {
  const text = query
    .normalize("NFKC")
    .replaceAll("–", "-")
    .replace(/\b(ck|coursekit|model|np|numpy)\./gi, "");
  const tokens = text.match(/[\p{L}\p{N}_]+([-.][\p{L}\p{N}_]+)*/gu) ?? [];
  const longTokens = tokens.filter((token) => token.length > 1);
  return longTokens.length ? longTokens : tokens;
};
"""


class CompoundSearchEnglish(SearchEnglish):
    js_splitter_code = SPLIT_QUERY_SCRIPT

    def split(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFKC", text).replace("–", "-")
        tokens = []
        for compound in re.findall(r"\w+(?:[-.]\w+)*", text):
            parts = re.findall(r"[-.]?\w+", compound)
            for start, stop in combinations(range(len(parts) + 1), 2):
                tokens.append("".join(parts[start:stop]).lstrip("-."))
        return tokens


def setup(app: Sphinx) -> None:
    app.add_search_language(CompoundSearchEnglish)
