"""The short names of US states. Many are also words or initials, so a place must come first."""

import re

from voices.language.english import numbers
from voices.language.english.tables import any_of, listed, table
from voices.language.english.tokens.acronyms import FIRST_NAMES, is_ordinary
from voices.language.english.tokens.rules import GOES_ON, Match, Rules, after, preceded

rule = Rules()
STATES = table(
    "AL Ala = alabama, AK = alaska, AZ Ariz = arizona, AR Ark = arkansas, CA Calif = california,"
    " CO Colo = colorado, CT Conn = connecticut, DE Del = delaware, FL Fla = florida,"
    " GA Ga = georgia, HI = hawaii, ID = idaho, IL Ill = illinois, IN Ind = indiana, IA = iowa,"
    " KS Kan = kansas, KY Ky = kentucky, LA La = louisiana, ME = maine, MD Md = maryland,"
    " MA Mass = massachusetts, MI Mich = michigan, MN Minn = minnesota, MS Miss = mississippi,"
    " MO Mo = missouri, MT Mont = montana, NE Neb = nebraska, NV Nev = nevada,"
    " NH = new hampshire, NJ = new jersey, NM = new mexico, NY = new york, NC = north carolina,"
    " ND = north dakota, OH = ohio, OK Okla = oklahoma, OR Ore = oregon, PA Pa = pennsylvania,"
    " RI = rhode island, SC = south carolina, SD = south dakota, TN Tenn = tennessee,"
    " TX Tex = texas, UT = utah, VT Vt = vermont, VA Va = virginia, WA Wash = washington,"
    " WV = west virginia, WI Wis = wisconsin, WY Wyo = wyoming, DC = D C"
)
# The larger or better known towns of each. Of a longer name, the last two words are enough.
_TOWNS = table(
    "AL = birmingham/montgomery/huntsville/mobile/tuscaloosa/auburn/dothan, AK = anchorage/"
    "fairbanks/juneau, AZ = phoenix/tucson/mesa/scottsdale/tempe/chandler/flagstaff/yuma/sedona,"
    " AR = little rock/fayetteville/fort smith/bentonville/hot springs, CA = los angeles/"
    "san diego/san jose/san francisco/fresno/sacramento/long beach/oakland/bakersfield/anaheim/"
    "riverside/irvine/pasadena/berkeley/santa barbara/santa cruz, CO = denver/colorado springs/"
    "aurora/fort collins/boulder/pueblo/aspen/lakewood, CT = hartford/new haven/bridgeport/"
    "stamford/greenwich/norwalk, DE = wilmington/dover/newark, FL = miami/orlando/tampa/"
    "jacksonville/tallahassee/fort lauderdale/gainesville/pensacola/sarasota/naples/key west,"
    " GA = atlanta/savannah/augusta/athens/macon/columbus/marietta, HI = honolulu/hilo/maui/"
    "kailua/kona, ID = boise/nampa/pocatello/idaho falls/twin falls, IL = chicago/springfield/"
    "peoria/rockford/naperville/evanston/champaign/aurora, IN = indianapolis/fort wayne/"
    "evansville/south bend/bloomington/gary/lafayette/muncie, IA = des moines/cedar rapids/"
    "davenport/iowa city/ames/dubuque, KS = wichita/topeka/kansas city/lawrence/overland park,"
    " KY = louisville/lexington/frankfort/bowling green, LA = new orleans/baton rouge/shreveport/"
    "lafayette/lake charles, ME = portland/bangor/augusta/lewiston/bar harbor, MD = baltimore/"
    "annapolis/bethesda/rockville/frederick/silver spring, MA = boston/worcester/springfield/"
    "cambridge/lowell/salem/plymouth/amherst, MI = detroit/grand rapids/ann arbor/lansing/flint/"
    "kalamazoo/dearborn, MN = minneapolis/paul/duluth/rochester, MS = jackson/biloxi/gulfport/"
    "hattiesburg/tupelo/oxford, MO = louis/kansas city/springfield/columbia/branson/joplin,"
    " MT = billings/missoula/bozeman/helena/great falls, NE = omaha/lincoln, NV = vegas/reno/"
    "henderson/carson city, NH = manchester/nashua/concord/portsmouth, NJ = newark/jersey city/"
    "trenton/princeton/hoboken/camden/atlantic city, NM = albuquerque/santa fe/las cruces/roswell/"
    "taos, NY = new york/brooklyn/buffalo/rochester/albany/syracuse/ithaca/yonkers/queens,"
    " NC = charlotte/raleigh/durham/greensboro/asheville/wilmington/chapel hill, ND = fargo/"
    "bismarck/grand forks, OH = columbus/cleveland/cincinnati/toledo/akron/dayton/canton/"
    "youngstown, OK = oklahoma city/tulsa/norman/edmond/lawton/stillwater/broken arrow,"
    " OR = portland/salem/eugene/bend/medford/corvallis/beaverton, PA = philadelphia/pittsburgh/"
    "allentown/erie/scranton/harrisburg/lancaster/reading/bethlehem/york/altoona/gettysburg,"
    " RI = providence/newport/warwick, SC = charleston/columbia/greenville/myrtle beach,"
    " SD = sioux falls/rapid city, TN = nashville/memphis/knoxville/chattanooga, TX = houston/"
    "san antonio/dallas/austin/fort worth/el paso/arlington/plano/lubbock/waco/amarillo/"
    "corpus christi, UT = lake city/provo/ogden/park city/moab, VT = burlington/montpelier,"
    " VA = richmond/norfolk/virginia beach/arlington/alexandria/roanoke/charlottesville,"
    " WA = seattle/spokane/tacoma/olympia/bellevue/vancouver/redmond, WV = charleston/morgantown/"
    "huntington, WI = milwaukee/madison/green bay/kenosha, WY = cheyenne/casper/laramie/jackson,"
    " DC = washington"
)
_TOWNS = {STATES[code]: towns.replace("/", "|") for code, towns in _TOWNS.items()}
_WORDS = listed("HI ID IN ME OH OK OR")
# After a name, these may be degrees, jobs or other places, as in "Ann Lee, MD".
_INITIALS = listed("AL AR CO CT DE LA MA MD MS PA SD WA Del Ill La Miss Mo Pa Mass Wash")
_CODES = [code for code in STATES if code.isupper()]
# In lower case, the commonest words must end their clause: "to portland or seattle".
_IN_LOWER_CASE = r"(?!(?:in|or|me)\b(?![.,;?!)]|$| area\b))" + f"(?:{any_of(_CODES).lower()})"
_PLACE = r"(?:[A-Z][a-z]+\.? ){0,2}([A-Z][a-z]+), "
_SHORT_NAME = rf"{any_of(_CODES)}|(?:{any_of(STATES.keys() - _CODES)})(?=\.)|{_IN_LOWER_CASE}"


@rule(STATES, rf"(?<=[A-Za-z,] )({_SHORT_NAME})(?![\w'’&/-]){GOES_ON}(,? \d{{5}}(?:-\d{{4}})?\b)?")
def _state(match: Match) -> str | None:
    state = STATES.get(match[1]) or STATES[match[1].upper()]
    if not (_follows_its_town(match, state) or _follows_a_place(match)):
        return None
    zip_code = " , ".join(map(numbers.digits, (match[2] or "").split("-")))
    return f"{state} {zip_code}"


def _follows_its_town(match: Match, state: str) -> bool:
    """Without a comma, a word also needs a preposition: "to tulsa ok", but "is tulsa ok?"."""
    town = rf"\b(?:{_TOWNS[state]})"
    if match[1].upper() not in _WORDS or match[2]:
        return bool(preceded(match, rf"(?i){town},? "))
    if match[1].isupper() and preceded(match, rf"(?i){town}, "):
        return match[1] != "OR" or not re.match(" [A-Z]", after(match))
    is_shouted = re.match(" [A-Z]{2}", after(match))
    located = preceded(match, rf"(?i)\b(?:in|to|from|near|around|outside) {town},? ")
    return bool(located) and not is_shouted


def _follows_a_place(match: Match) -> bool:
    """Is it like "Smallville, KS"? In "However, CT scans", the capital only starts a sentence."""
    if match[1].islower():
        return False
    if match[2]:
        return bool(preceded(match, _PLACE if match[1] in _WORDS else r"\b[A-Z][A-Za-z]+,? "))
    if match[1] in _WORDS or not (place := preceded(match, _PLACE)):
        return False
    if match[1] in _INITIALS or place[1].lower() in FIRST_NAMES:
        return bool(preceded(match, rf"(?:\b(?i:in|near) |\d [\w .]+, ){_PLACE}"))
    return not is_ordinary(place[1].lower()) or bool(preceded(match, r"[\w,] [A-Z][a-z]+, "))
