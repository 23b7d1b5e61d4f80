from functools import cache

from icepool import Die, Reroll, d6, map as mapped


@cache
def hits(dice, need, leaders):
    hit = d6 >= need
    return (dice @ hit).map(lambda first: first + min(leaders, dice - first) @ hit)


@cache
def storm(stormers, garrison):
    if stormers <= 0 or garrison <= 0:
        return Die([stormers > 0])

    def after(lost, fallen):
        return storm(stormers - fallen, garrison - lost) if lost or fallen else Reroll

    return mapped(after, hits(min(5, stormers), 6, 4), hits(min(5, garrison), 5, 2)).simplify()


print(float(storm(10, 5).probability(True)))
