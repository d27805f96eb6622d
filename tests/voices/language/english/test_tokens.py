# ruff: noqa: E501
import pytest

from voices.language import read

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
open 24/7 on 3/4 => open twenty four seven on march fourth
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
CPUs and AT&T and a pdf => C P U'S and A T and t and a P D F
\x1b[1;32mAll\x1b[0m done => all done
getUserID => get user I D
jo.do+x@mail.co.uk => jo dot do plus X at mail dot co dot U K
Try https://example.com/a_1. Now => try example dot com slash A underscore one / now
# Title⏎Some *bold* [link](http://a.b/c) in⏎an exam-⏎ple⏎- one⏎- two => title / some bold link in an example / one / two
Chapter 1⏎It was⏎⏎1. First⏎2) Second => chapter one / it was / one first / two second
Straße ﬂoor soft\u00adly 𝐛𝐨𝐥𝐝 👍🏽 => strasse floor softly bold
"""


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
def test_reads(case):
    text, expected = case.replace("⏎", "\n").split(" => ")
    sentences = [[w.text.upper() if w.fixed else w.text for w in words] for words in read(text)]
    assert " / ".join(map(" ".join, sentences)) == expected
