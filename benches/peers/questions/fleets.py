from functools import cache

from icepool import Die, Reroll, d10, map as mapped

# Fighters, escorts, cruisers and capital ships.
FIRST, SECOND = (6, 2, 2, 3), (4, 3, 4, 2)


def strength(fleet):
    """The hits that it can take, apart from its capital ships' first ones."""
    return sum(fleet)


@cache
def salvo(fleet, left):
    capitals = min(fleet[3], left)
    cruisers = min(fleet[2], left - capitals)
    small = min(strength(fleet), left) - capitals - cruisers
    return small @ (d10 >= 9) + cruisers @ (d10 >= 7) + capitals @ (d10 >= 5)


@cache
def fight(first, ours, second, theirs):
    if not ours or not theirs:
        return Die([ours > 0])

    def after(hits, back):
        if not hits and not back:
            return Reroll
        return fight(*left(first, ours - back), *left(second, theirs - hits))

    return mapped(after, salvo(first, ours), salvo(second, theirs)).simplify()


def left(fleet, hits):
    """Fleets that have lost all their fighters are alike."""
    bare = (0,) + fleet[1:]
    return (bare, max(hits, 0)) if hits <= strength(bare) else (fleet, hits)


def begin(lost, shot):
    first = (max(FIRST[0] - lost, 0),) + FIRST[1:]
    second = (max(SECOND[0] - shot, 0),) + SECOND[1:]
    return fight(first, strength(first) + first[3], second, strength(second) + second[3])


flak = [(2 * fleet[1]) @ (d10 >= 9) for fleet in (SECOND, FIRST)]
print(float(mapped(begin, *flak).probability(True)))
