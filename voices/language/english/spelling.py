"""What the letters of a word show by themselves."""

import re
from collections.abc import Iterator

_START = "(?:s?[ptc]h?[lr]?|[bfgk][lr]|[dw]r|s[klmnqw]|sh[rw]?|[dt]w|[wgkrz]h|kn|gn|ps|[^aeiouy])?"
_END = (
    "(?:[wh]?[lr]?(?:[mn]|m[pb]|n[dtkgcxz]|nst|[nt]?[ct]h|s[htkp]|[cfpx]t|ck|gh?t?|ph|t?z|[bdfkptcvxj])?s?"
    r"|ll|ss|ff|tt|zz|rr|nn|dd|mm)"
)
_VOWELS = "(?:[aeiouy]{1,2}|eau|iou|eye|you)"
# British spellings, and the American ones that CMUdict has.
_AMERICAN = (
    (r"(?<=\w\w)our", "or"),
    (r"(?<=\w\w[iy])s(?=e|ing|ation|able)", "z"),
    (r"(?<=[tbg])re(?=s?$)", "er"),
    (r"(?<=[tbg])red$", "ered"),
    (r"ogue(?=s?$)", "og"),
    (r"ence(?=s?$|less)", "ense"),
    (r"[ao]e(?=\w\w)", "e"),
    (r"(?<=\w\w[aeio])ll(?=ed|ing|er|or|ous|ist)", "l"),
    (r"(?<=[il])l(?=ful|ment|s?$)", "ll"),
    (r"mme(?=s?$)", "m"),
)


def is_pronounceable(word: str) -> bool:
    """Could these lower-case letters be an English word? Each run of consonants must be sayable.

    >>> is_pronounceable("yaml"), is_pronounceable("jira"), is_pronounceable("gpu")
    (False, True, False)
    """
    first, *later = re.split(_VOWELS, word)
    if not later or re.search("[aeiou]{4}", word):
        return False
    *middles, last = later
    return bool(
        re.fullmatch(_START, first)
        and re.fullmatch(_END, last)
        and all(re.fullmatch(_END + _START, middle) for middle in middles)
    )


def american(word: str) -> Iterator[str]:
    """Yield the spellings that a word would have if it were British: colourise, colorize."""
    every = word
    for british, spelling in _AMERICAN:
        if (changed := re.sub(british, spelling, word)) != word:
            yield changed
            every = re.sub(british, spelling, every)
    if every != word:
        yield every
