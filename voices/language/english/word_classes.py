"""The parts of speech that a word may be, and whether it is an ordinary word at all."""

from functools import lru_cache

from voices.language.english.sorted_lines import DATA, entries

#: "word CLASSES COUNT" lines, made from WordNet by `recipes.word_classes`.
TABLE = DATA / "word_classes.txt"
NOUN, PLURAL, ADJECTIVE, ADVERB = "NPJR"
VERB, VERB_WITH_S, PAST, VERB_WITH_ING = "VZDG"  # PAST includes the participle

# WordNet has no function words.
_CLOSED = {
    "article": "a an the",
    "possessive": "my your his its our their whose",
    "her": "her",
    "demonstrative": "this these those",
    "that": "that",
    "quantifier": "no any some every each another several many few such both all other much",
    "subject": "i we they",
    "he": "he she",
    "you": "you",
    "it": "it",
    "object": "me him us them myself yourself himself herself itself ourselves themselves",
    "someone": "someone somebody something anyone anybody anything everyone everybody everything"
    " nobody nothing",
    "modal": "will would shall should can could may might must cannot can't won't wouldn't couldn't"
    " shouldn't mustn't i'll you'll he'll she'll we'll they'll it'll i'd you'd we'd they'd let's"
    " please",
    "do": "do does did don't doesn't didn't",
    "have": "have has had having haven't hasn't hadn't i've you've we've they've he'd she'd",
    "be": "am is are was were be been being isn't aren't wasn't weren't i'm you're we're they're"
    " he's she's it's that's there's here's what's",
    "to": "to",
    "of": "of",
    "preposition": "in on at for with by from into onto upon without within about after before"
    " against among between during through under over across along around behind near since until"
    " toward towards despite per via beyond as than like",
    "particle": "up down out off away back",
    "and": "and or but nor",
    "conjunction": "if because although though while unless whether whereas when where",
    "relative": "who which",
    "question": "what how why whom",
    "not": "not never",
    "degree": "very too so quite more most less rather",
    "number": "one two three four five six seven eight nine ten hundred thousand million",
    "there": "there here",
}
CLOSED_CLASSES = {word: name for name, words in _CLOSED.items() for word in words.split()}
#: Contractions as people type them in haste, unless that is another word, as "well" is.
WITH_APOSTROPHE = {
    bare: word
    for word in CLOSED_CLASSES
    if (bare := word.replace("'", "")) != word
    and bare not in "its were well ill id hell shell wed shed lets".split()
}
_VERY_COMMON = 1000


@lru_cache(maxsize=20_000)
def classes(word: str) -> str:
    """Return a function word's class, or another word's letters with the likelier first.

    It is empty for a name, an abbreviation or an unknown word.

    >>> classes("the"), classes("walks"), classes("london")
    ('article', 'ZP', '')
    """
    found = entries(TABLE, word)
    return CLOSED_CLASSES.get(word) or (found[0][0] if found else "")


def uses(word: str) -> int:
    """Return how often WordNet's sample of text has an ordinary word, in any of its forms."""
    found = entries(TABLE, word)
    return _VERY_COMMON if word in CLOSED_CLASSES else int(found[0][1]) if found else 0
