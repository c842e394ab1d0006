"""Read trees, partitions and tables back from a question's text, as a student would."""

import re

import numpy as np

NUMBER = r"-?\d+(?:\.\d+)?"
_TARGET = r"(node \d+|the leaf [^\s,]+?(?: \([^)]*\))?)"
_NODE = (
    rf"Node (\d+) asks (.+?): yes goes left to {_TARGET}, no goes right to {_TARGET}\.(?= |\]|$)"
)


def read_tree(text):
    """Nested (condition, left, right), whose leaves are their wording."""
    nodes = {f"node {number}": rest for number, *rest in re.findall(_NODE, text)}

    def build(target):
        if target not in nodes:
            return target.removeprefix("the leaf ")
        condition, left, right = nodes[target]
        return condition, build(left), build(right)

    return build("node 1")


def follow(tree, case):
    while isinstance(tree, tuple):
        name, cut = tree[0].split(" < ")
        assert case[name] != float(cut)
        tree = tree[1] if case[name] < float(cut) else tree[2]
    return tree


def leaves(tree, depth=0):
    """Each leaf from left to right, with its depth."""
    if not isinstance(tree, tuple):
        return [(tree, depth)]
    return leaves(tree[1], depth + 1) + leaves(tree[2], depth + 1)


def numbers(text):
    return [float(number) for number in re.findall(NUMBER, text.replace("−", "-"))]


def row(text, label):
    """The numbers in the table row that starts with `label`."""
    return np.array(numbers(re.search(rf"^{label}\S*((?: +{NUMBER})+) *$", text, re.M)[1]))


def found(pattern, text):
    """The number that stands at # in `pattern`."""
    return float(re.search(pattern.replace("#", f"({NUMBER})"), text)[1])


def small_table(text):
    """The names and values of the two predictors in the rows below a table's case numbers."""
    names = re.search(r"^\w+ +1 +2 .*\n(\w+) .*\n(\w+) ", text, re.M).groups()
    return names, np.column_stack([row(text, name) for name in names])
