"""Reads pages and charts back as their reader gets them."""

from html.parser import HTMLParser
from xml.etree import ElementTree

from turnsmith.files.validation import build

AWKWARD = [
    "<script>alert(1)</script>",
    "\"'&{{7*7}}</text>",
    "紅蓮の盗賊団",
    "عصابة الخناجر",
    "constructor",
    "../../The Most Honourable Company of Cutpurses",
]


def awkward_fight(names=AWKWARD):
    sides = [{"name": name, "bot": "brawler", "units": [{"name": f"<i>{at}"}]} for at, name in enumerate(names)]
    return build({"system": "dagger-lords", "sides": sides}, "the test's scenario")


def drawn_words(svg):
    """Fails unless it is well-formed XML."""
    return [text for node in ElementTree.fromstring(svg).iter() if (text := (node.text or "").strip())]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.sections = set(), [], {"": ""}
        self._section = ""
        self.feed(html)
        self.sections = {key: tidy(text) for key, text in self.sections.items()}
        self.text = " ".join(self.sections.values())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        if tag == "section":
            self._section = dict(attrs).get("id", "")
        self.handle_data(" ")

    def handle_data(self, data):
        self.sections[self._section] = self.sections.get(self._section, "") + data


def tidy(text):
    return " ".join(text.replace("\u200e", "").split())
