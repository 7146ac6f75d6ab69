"""Tell a yes from a no. The grader has its own words, so that it shares no fault with the agent."""

from grep_agent.languages.numbers import tokens

_WORDS = {
    "yes": "yes oui ja jawohl doch sí sì sim da ano áno tak igen evet kyllä ya ndiyo có vâng "
    "да так ναι نعم أجل بلى بله כן हाँ हां ใช่ 네 예 はい 是 对 對 可以 能 会 會 有",
    "no": "no non nein nee não nej nei ne nie nem nu hayır ei tidak bukan hapana không "
    "нет не ні όχι لا كلا نه خیر לא नहीं ไม่ 아니요 아니오 いいえ 不 否 没 沒",
}


def polarity(text: str) -> str | None:
    """What the first word says, in any of some thirty languages: "yes", "no" or None."""
    said = tokens(text)
    for meaning, words in _WORDS.items():
        if any(said[: len(word)] == word for word in map(tokens, words.split())):
            return meaning
    return None
