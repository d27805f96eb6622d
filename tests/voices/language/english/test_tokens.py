# ruff: noqa: E501
import pytest

from voices.language import read
from voices.language.english import lexicon
from voices.language.english.scanning import scan
from voices.language.english.tokens import WATCHED
from voices.language.user_lexicon import read_lexicon

# Text, and its reading; letters' names are in capitals, and / parts sentences.
CASES = """
$5k or $3bn or 5 € or 20 USD => five thousand dollars or three billion dollars or five euros or twenty dollars
$5-10 or ¥500 or 50¢ => five to ten dollars or five hundred yen or fifty cents
a $5 bill => a five dollar bill
-$3.50 => minus three dollars and fifty cents
$1,200/month => one thousand two hundred dollars per month
In 1066 1250 people came => in ten sixty six one thousand two hundred fifty people came
the 1990 elections => the nineteen ninety elections
1914–18 and the '80s => nineteen fourteen to eighteen and the eighties
2 1/2 cups and 1½ hours => two and a half cups and one and a half hours
2/3 of 5/8 => two thirds of five eighths
open 24/7 on 3/5 => open twenty four seven on march fifth
10-15% => ten to fifteen percent
9am-5pm => nine A M to five P M
5 - 3 = 2 => five minus three equals two
3x4 or 2x or 16:9 => three by four or two times or sixteen to nine
+5 ±2 ~20 #1 => plus five plus or minus two about twenty number one
14:00 or 9.30 am => fourteen hundred or nine thirty A M
At 6 a.m. Then at 5 p.m. on Monday => at six A M / then at five P M on monday
Jan. 5, 2020 => january fifth twenty twenty
3 March 2021 => the third of march twenty twenty one
25/12/2023 or 2019-02-28 => december twenty fifth twenty twenty three or february twenty eighth twenty nineteen
May I go June 5-7? => may i go june fifth to seventh
(555) 123-4567 => five five five one two three four five six seven
+44 20 7946 => plus four four two zero seven nine four six
500-1000 => five hundred to one thousand
PIN 1234 and 1000000 => pin one two three four and one million
5 ft 10 in. or 5'10" => five feet ten inches or five foot ten
3 m² at 100 km/h => three square meters at one hundred kilometers per hour
a 5 km run => a five kilometer run
-5 °C and 2.4GHz => minus five degrees celsius and two point four gigahertz
1/2 tsp and 1 lb. of it => one half teaspoon and one pound of it
v2.0 or version 2.10 => version two point zero or version two point ten
192.168.0.1 => one nine two dot one six eight dot zero dot one
Louis XIV and Elizabeth II's dog => louis the fourteenth and elizabeth the second's dog
Part I is the part I like => part one is the part i like
Super Bowl LVIII => super bowl fifty eight
So did I. Then James I. Smith did => so did i / then james I smith did
Call Dr. Lee at 5 Oak St. Turn left => call doctor lee at five oak street / turn left
Gen. Grant of Acme Inc. said, e.g. no => general grant of acme incorporated said for example no
See No. 5, pp. 3-5 => see number five pages three to five
The U.S. Army left the U.S. Then it rained => the U S army left the U S / then it rained
The US and NATO have IT staff => the U S and nato have I T staff
HELP US STOP IT => help us stop it
CPUs and AT&T and a pdf => C P U'S and A T and T and a P D F
\x1b[1;32mAll\x1b[0m done => all done
getUserID => get user I D
jo.do+x@mail.co.uk => jo dot do plus X at mail dot co dot U K
Try https://example.com/a_1. Now => try example dot com slash A underscore one / now
# Title⏎Some *bold* [link](http://a.b/c) in⏎an exam-⏎ple⏎- one⏎- two => title / some bold link in an example / one / two
Chapter 1⏎It was⏎⏎1. First⏎2) Second => chapter one / it was / one first / two second
an NGO and an LED in a YAML file on a tpu => an N G O and an L E D in a yaml file on a T P U
the ZORP and the QKDA and the ACLU => the zorp and the Q K D A and the A C L U
sooo good, goin' to th' fair, don´t => so good goin' to the fair don't
y^3 or 2⁸ or 3e-4 or H₂O => y cubed or two to the power of eight or three times ten to the minus four or H two o
\\frac{x}{2} where λ is k - 2 => x over two where lambda is k minus two
8 µm at 9.8 m/s² or 40 mg/dL => eight micrometers at nine point eight meters per second squared or forty milligrams per deciliter
a 15" laptop, 6' wide, "Room 5" => a fifteen inch laptop six feet wide room five
three B-52s in seat 9L => three b fifty twos in seat nine l
It took 1h05m or 3:02:10 => it took one hour and five minutes or three hours two minutes and ten seconds
at 3:02:10 or 00:00 => at three oh two and ten seconds or midnight
2 500 000 or 030 1234 5678 => two million five hundred thousand or zero three zero one two three four five six seven eight
Room 305 and GPT-3-6B and 0x1F => room three oh five and G P T three six b and zero X one F
I rate it 7/10, a 60/40 split, page 2/9 => i rate it seven out of ten a sixty forty split page two of nine
the 2003/04 season and 11/2021 and 3-Feb-2020 => the two thousand three oh four season and november twenty twenty one and the third of february twenty twenty
Dial # or * now => dial pound or star now
C$5 or ₽20 or 3,50 € => five canadian dollars or twenty rubles or three euros and fifty cents
1420 N. Oak Ct., Reno, NV 89501 => fourteen twenty north oak court reno nevada eight nine five zero one
Ann Lee, MD lives in Bend, OR now => ann lee M D lives in bend oregon now
Rambo III and King Olaf V; tell Mary I called => rambo three and king olaf the fifth tell mary i called
Edit ~/src/a.txt in `os.Path` => edit tilde slash S R C slash A dot T X T in O S dot path
It <em>isn&#x27;t</em> <b>5</b> km.[2]<p>Next<!-- no --> => it isn't five kilometers / next
a < b and the <b> tag and <name> => A less than b and the b tag and name
---⏎title: No⏎---⏎[![Yes](a.svg)](b) and [this][ref][^1] => yes and this
Straße ﬂoor soft\u00adly 𝐛𝐨𝐥𝐝 👍🏽 => strasse floor softly bold
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_reads(case):
    text, expected = case.replace("⏎", "\n").split(" => ")
    sentences = [[w.text.upper() if w.fixed else w.text for w in words] for words in read(text)]
    assert " / ".join(map(" ".join, sentences)) == expected


@pytest.mark.parametrize("frame", ["{} x", "at 5 {}. Then", "Ann {}, 1990", "${} {}?"])
def test_the_short_cut_for_plain_words_gives_what_the_rules_do(frame):
    words = [line.split()[0] for line in lexicon.CMUDICT.read_text().splitlines()[::400]]
    words += sorted(head for head in WATCHED if isinstance(head, str))
    text = "\n\n".join(frame.format(w, w) for word in words for w in (word, word.title()))
    unused = read_lexicon({"qqq": "K UW1"})  # with any lexicon, no short cut is taken
    assert list(scan(text, read_lexicon(None))) == list(scan(text, unused))


def test_spans_pass_over_markup():
    text = "<i>Caf&eacute;</i>\r\n[costs](a.html)&nbsp;<b>$2</b>"
    spans = [cue.span for _, cue in scan(text, read_lexicon(None))]
    assert [text[start:end] for start, end in spans] == ["Caf&eacute;", "costs", "$2", "$2"]
