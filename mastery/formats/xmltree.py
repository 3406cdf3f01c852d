"""XML as programs really write it, read with no entities and no outside references."""

import re
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from handrail.files import UnusableFile
from handrail.i18n import gettext as _

# Each gives up at the next opening, so that many unclosed ones are not each read to the end.
_CDATA = r"<!\[CDATA\[(?:(?!<!\[CDATA\[|\]\]>).)*+\]\]>"
_COMMENT = r"<!--(?:(?!<!--|-->).)*+-->"
_LOOSE_AMPERSAND = re.compile(rf"(?s){_CDATA}|&(?!(?:#\d+|#x[\da-fA-F]+|amp|lt|gt);)(\w+;)?")


def parse(text: str) -> Element:
    """With plain lower-case names: `qti-item-body` and `ns:itemBody` are both `itembody`."""
    text = _LOOSE_AMPERSAND.sub(_mend, re.sub(r"^\s*<\?xml[^>]*>", "", text, count=1))
    try:
        root: Element = fromstring(text)
    except DefusedXmlException:
        raise UnusableFile(
            _("It declares XML entities, which are not read. Remove them.")
        ) from None
    except ParseError as error:
        raise ValueError(_("It is not well-formed XML (%(error)s).") % {"error": error}) from None
    for element in root.iter():
        tag = element.tag.rpartition("}")[2].lower()
        if tag.startswith("qti-"):
            tag = tag[4:].replace("-", "")
            element.attrib = {name.replace("-", ""): value for name, value in element.items()}
        element.tag = tag
        element.attrib = {k.rpartition("}")[2].lower(): v for k, v in element.items()}
    return root


def _mend(found: re.Match[str]) -> str:
    if found[0].startswith("<"):
        return found[0]
    if found[1] in html5:
        return "".join(f"&#{ord(character)};" for character in html5[found[1]])
    return "&amp;" + (found[1] or "")


def parse_fragment(source: str) -> Element:
    """One of `fragments`. Its namespace prefixes were declared outside it: declare them again."""
    prefixes = set(re.findall(r"[<\s]([A-Za-z_][\w.-]*+):[A-Za-z_]", source, re.ASCII))
    declared = "".join(f' xmlns:{each}="{each}"' for each in prefixes - {"xml", "xmlns"})
    return parse(f"<fragment{declared}>{source}</fragment>")[0]


def tags(text: str, names: str) -> list[re.Match[str]]:
    """The start and end tags whose `name` fits this pattern. An end tag has `closing`."""
    tag = rf"<(?P<closing>/?)(?:\w+:)?(?P<name>{names})(?=[\s>])[^<>]*>"
    return [each for each in re.finditer(rf"(?s){_COMMENT}|{_CDATA}|{tag}", text) if each["name"]]


def fragments(text: str, tag: str) -> list[tuple[int, str]]:
    """Each element of this name, with its line. Each is parsed alone, so errors stay local."""
    marks = tags(text, tag)
    found, line, counted = [], 1, 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if not mark["closing"]:
            line, counted = line + text.count("\n", counted, mark.start()), mark.start()
            end = (
                len(text)
                if following is None
                else following.end()
                if following["closing"]
                else following.start()
            )
            found.append((line, text[mark.start() : end]))
    return found


def words(element: Element | None, path: str = ".") -> str:
    """All the text inside the element at this path, or "" if there is none."""
    found = None if element is None else element.find(path)
    return "" if found is None else "".join(found.itertext()).strip()
