"""How questions begin. In most languages, one that opens with a question word ends on a fall."""

from collections.abc import Iterator

from voices.language.text.token import SENTENCE_ENDS
from voices.language.utterance import Word

# By language: its question words, and the conjunctions and prepositions that may lead up to one.
_WORDS = {
    "ca": ("qui què quan on com quin quina quins quines quant quanta quants", "i però a de per"),
    "cs": (
        "kdo koho komu kým co čím kde kam odkud kdy proč jak jaký jaká jaké který která kolik",
        "a ale v na s o z do pro",
    ),
    "da": ("hvem hvad hvor hvornår hvorfor hvordan hvilken hvilket hvilke", "og men i på til med"),
    "de": (
        "wer wen wem wessen was wann wo woher wohin warum wieso weshalb wie wieviel welche welcher"
        " welches welchen welchem wozu womit wofür worum worauf woran wovon worüber wodurch worin",
        "und aber oder doch also an auf aus bei für in mit nach seit bis um von vor zu über",
    ),
    "en": ("who whom whose what when where which why how", "and but so to in for with"),
    "es": (
        "qué quién quiénes cuál cuáles cuándo dónde adónde cómo cuánto cuánta cuántos cuántas",
        "y pero a con de desde en hasta para por",
    ),
    "fi": ("kuka kenen mikä mitä missä mistä mihin milloin miksi miten kuinka", "ja mutta"),
    "fr": (
        "qui que qu quoi quand où comment pourquoi combien quel quelle quels quelles lequel",
        "et mais alors à avec dans de depuis en par pour",
    ),
    "hu": ("ki kit mi mit hol hova honnan mikor miért hogyan melyik milyen hány mennyi", "és de"),
    "it": (
        "chi che cosa cos quando dove dov come com perché quale qual quali quanto quanta quanti",
        "e ma a con da di in per",
    ),
    "nb": ("hvem hva hvor når hvorfor hvordan hvilken hvilket hvilke", "og men i på til med"),
    "nl": (
        "wie wat waar wanneer waarom hoe hoeveel welk welke waarmee waarvoor waarheen",
        "en maar aan in met op van voor",
    ),
    "pl": (
        "kto kogo komu kim co czego czym gdzie dokąd skąd kiedy dlaczego jak jaki jaka jakie ile"
        " który która które",
        "a i ale w na z o do od po",
    ),
    "pt": (
        "quem que quando onde aonde como porque porquê qual quais quanto quanta quantos quantas",
        "e mas o a com de em para por",
    ),
    "ro": ("cine ce când unde cum care cât câtă câți câte", "și dar cu de din la pe în"),
    "ru": (
        "кто кого кому кем что чего чем чём где куда откуда когда почему зачем как какой какая"
        " какое какие каком сколько чей",
        "а и но ну в на с о у из для к",
    ),
    "sv": ("vem vad vart när varför hur vilken vilket vilka", "och men i på till med"),
    "uk": (
        "хто кого кому що чого чим де куди звідки коли чому навіщо як який яка яке які скільки",
        "а і але в у на з про для",
    ),
}


def questions(words: list[Word]) -> Iterator[range]:
    """Yield the places of each question's words. A recording may have several sentences."""
    start = 0
    for i, word in enumerate(words):
        if word.punctuation == "?":
            yield range(start, i + 1)
        if word.punctuation in SENTENCE_ENDS:
            start = i + 1


def first_word(question: list[Word], language: str) -> str:
    """Return the word that the asking starts with: "wo", in "Anna, und wo ist er?"."""
    asking, lead_ins = _words_of(language)
    *earlier, last = (word for word in question if word.text)
    for word in earlier:
        first = _before_apostrophe(word)
        if first in asking or not (first in lead_ins or word.punctuation):
            return first
    return _before_apostrophe(last)


def has_question_word(question: list[Word], language: str) -> bool:
    return first_word(question, language) in _words_of(language)[0]


def _words_of(language: str) -> tuple[list[str], list[str]]:
    asking, lead_ins = _WORDS.get(language, ("", ""))
    return asking.split(), lead_ins.split()


def _before_apostrophe(word: Word) -> str:
    """Return "qu" for "qu'est-ce", but "où" for "d'où": a single letter only leads in."""
    first, *rest = word.text.replace("’", "'").split("'")
    return rest[0] if rest and len(first) < 2 else first
