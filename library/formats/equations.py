"""Writes an equation of Microsoft Office on one line."""

from library.formats import inline
from library.formats.archive import Element
from library.formats.office import attribute, tag_of


def equation(element: Element) -> str:
    """With `inline`'s marks, since what stands before a fraction decides how it is written."""
    tag = tag_of(element)
    if tag == "t":
        return element.text or ""
    if tag == "del" or tag.endswith("Pr"):
        return ""
    terms = [(tag_of(child), equation(child)) for child in element]
    named = dict(terms)

    def sign(name: str, usual: str) -> str:
        chosen = element.find(f"{{*}}{tag}Pr/{{*}}{name}")
        return usual if chosen is None else attribute(chosen, "val")

    if tag == "f":
        return inline.over(named.get("num", ""), named.get("den", ""))
    if tag == "rad":
        return f"{named.get('deg', '')}√({named.get('e', '')})"
    if tag == "d":
        inside = sign("sepChr", "|").join(text for name, text in terms if name == "e")
        return sign("begChr", "(") + inside + sign("endChr", ")")
    if tag == "nary":
        limits = named.get("sub", "") + named.get("sup", "")
        return f"{sign('chr', '∫')}{limits} {named.get('e', '')}"
    separator = {"m": "; ", "eqArr": "; ", "mr": ", ", "func": " "}.get(tag, "")
    text = separator.join(text for _, text in terms if text)
    if text and tag in ("sup", "sub"):
        return inline.up(text) if tag == "sup" else inline.down(text)
    return text
