from functools import cache

from icepool import Die, d6


@cache
def wins(ours, theirs):
    pairs = min(ours, theirs)
    return d6.pool(ours).highest(pairs).sort_pair(">", d6.pool(theirs).highest(pairs)).size()


@cache
def fight(ours, theirs):
    if not ours or not theirs:
        return Die([ours > 0])
    pairs = min(2, ours, theirs)
    return wins(min(ours, 3), min(theirs, 2)).map(lambda won: fight(ours - pairs + won, theirs - won))


print(float(fight(30, 30).probability(True)))
