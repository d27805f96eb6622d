"""Japanese in kana. eSpeak NG reads no kanji, so those of CLDR's numbers and units become kana."""

import re

from voices.language.espeak.front_end import ESpeak

_KANA = dict(
    pair.split("=")
    for pair in (
        "〇=ぜろ 零=ぜろ 一=いち 二=に 三=さん 四=よん 五=ご 六=ろく 七=なな 八=はち 九=きゅう"
        " 十=じゅう 百=ひゃく 千=せん 万=まん 億=おく 兆=ちょう 三百=さんびゃく 六百=ろっぴゃく"
        " 八百=はっぴゃく 一千=いっせん 三千=さんぜん 八千=はっせん 一兆=いっちょう ・=てん 度=ど"
        " 摂氏=せっし 華氏=かし 円=えん 米=べい 英国=えいこく 時間=じかん 時=じ 分=ふん 秒=びょう"
        " 時速=じそく 秒速=びょうそく 毎=まい 平方=へいほう 立方=りっぽう"
    ).split()
)
_KANJI = re.compile("|".join(sorted(_KANA, key=len, reverse=True)))
_BETWEEN_WORDS = re.compile("[・゠〜～]|(?<![ぁ-ヺー])ー+")  # eSpeak would say their names


class Japanese(ESpeak):
    def readable(self, words: str) -> str:
        return _KANJI.sub(lambda kanji: _KANA[kanji[0]], words)

    def _respelled(self, line: str) -> str:
        line = re.sub("(.)[ゝヽ]", r"\1\1", re.sub("ー+", "ー", line))
        return super()._respelled(_BETWEEN_WORDS.sub(" ", line))
