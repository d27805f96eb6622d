"""English's function words, and the class of each."""

# Each of the commonest is said in a way of its own, and so gets its own class. The rest share one.
_COMMONEST = (
    "the a of to and in is was it that for on with as at i you he she we they his her are be by"
    " but or from had has have not an"
).split()
_OTHERS = (
    "am been were do does did will would shall should can could may might must me him us them my"
    " your its our their there than if so nor into onto upon it's i'm i'll i've i'd we'll we're"
    " you're they're he's she's that's there's who whom which when while some"
).split()
#: A change to these makes every English voice learn its target model again.
WORD_CLASSES = dict.fromkeys(_OTHERS, 1) | {word: i for i, word in enumerate(_COMMONEST, start=2)}
