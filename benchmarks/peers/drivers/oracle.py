"""Stops a peer, at no cost to it, as soon as its wording is truly as good as cdqi's."""

import re


def true_alpha(wording):
    return float(re.search(r"note \w+/(\d\.\d+)/", wording)[1])


def shortfall(wordings, goal):
    """How much the categories' α must still rise in all."""
    return round(sum(goal - true_alpha(each) for each in wordings.values()), 6)
