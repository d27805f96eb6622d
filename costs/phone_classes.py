"""Broad classes of the phone names that a join cost is given."""

PHONE_CLASSES = {
    "vowel": "AA AE AH AO AW AX AY EH ER EY IH IY OW OY UH UW".split(),
    "approximant": "L R W Y".split(),
    "nasal": "M N NG".split(),
    "fricative": "CH DH F HH JH S SH TH V Z ZH".split(),
    "stop": "B D G K P T".split(),
    "pause": ["PAU"],
}
#: From the most sonorous, in which joins are easiest to hear, to the least.
SONORITY_ORDER = [phone for phones in PHONE_CLASSES.values() for phone in phones]
CLASS_OF = {phone: name for name, phones in PHONE_CLASSES.items() for phone in phones}
