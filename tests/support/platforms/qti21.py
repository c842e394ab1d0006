"""A QTI 2.1 player: it runs each item's response processing."""

import re
from functools import partial

from lxml import etree

from support.platforms.model import CODE, Box, Imported
from support.platforms.packages import Package

OPERATORS = {
    "sum": lambda *xs: sum(xs),
    "and": lambda *xs: all(xs),
    "or": lambda *xs: any(xs),
    "gte": lambda a, b: a >= b,
    "lte": lambda a, b: a <= b,
    "match": lambda a, b: a == b,
    "stringMatch": lambda a, b: a.lower() == b.lower(),
}


def read(folder):
    """For each section of the test, the variants that it draws one of."""
    package = Package(folder / "key" / "qti21.zip")
    (test,) = package.of_type("imsqti_test_xmlv2p1")
    sections = package.xml(test).findall(".//assessmentSection")
    assert all(section.find("selection").get("select") == "1" for section in sections)
    return [
        [_item(package, ref.get("href")) for ref in section.iter("assessmentItemRef")]
        for section in sections
    ]


def _markup(element):
    return etree.tostring(element, encoding="unicode", with_tail=False)


def _item(package, name):
    item = package.xml(name)
    body = item.find("itemBody")
    text, solution = _markup(body), _markup(item.find("modalFeedback"))
    question = Imported(CODE.search(text)[0], text, solution)
    question.points = float(item.find("outcomeDeclaration").get("normalMaximum"))
    question.images = [package.files[image.get("src")] for image in item.iter("img")]
    for element in body.iter():
        if element.tag == "b" and (letter := re.fullmatch(r"\(([a-z])\)", element.text or "")):
            boxes = question.boxes[letter[1]] = []
        elif element.tag.endswith("Interaction") and element.tag != "extendedTextInteraction":
            ids = {"".join(choice.itertext()): choice.get("identifier") for choice in element}
            mark = partial(_score, item, element.get("responseIdentifier"), ids)
            boxes.append(Box(mark, list(ids) or None))
    return question


def _score(item, response, ids, entry):
    type = item.find(f"responseDeclaration[@identifier='{response}']").get("baseType")
    values = {response: _typed(type, ids[entry] if ids else entry)}
    _run(item.find("responseProcessing"), values)
    return values["SCORE"]


def _typed(type, text):
    return float(text) if type == "float" else text


def _run(rules, values):
    for rule in rules:
        if rule.tag == "setOutcomeValue":
            values[rule.get("identifier")] = _value(rule[0], values)
        else:
            assert [b.tag for b in rule] == ["responseIf"] + ["responseElseIf"] * (len(rule) - 1)
            _run(next((branch[1:] for branch in rule if _value(branch[0], values)), []), values)


def _value(expression, values):
    if expression.tag == "variable":
        return values.get(expression.get("identifier"))
    if expression.tag == "baseValue":
        return _typed(expression.get("baseType"), expression.text)
    operands = [_value(child, values) for child in expression]
    return None if None in operands else OPERATORS[expression.tag](*operands)
