import sys
from functools import cache

from icepool import Die, Reroll, d6, map as mapped

# Infantry, guns, tanks and fighters.
sizes = [int(word) for word in sys.argv[1:]]
ATTACKER, DEFENDER = sizes[:4], sizes[4:]


def survivors(force, size):
    left = []
    for arm in reversed(force):
        left.append(min(arm, size))
        size -= left[-1]
    return reversed(left)


@cache
def attack(size):
    infantry, guns, tanks, fighters = survivors(ATTACKER, size)
    backed = min(infantry, guns)
    return (infantry - backed) @ (d6 <= 1) + (backed + guns) @ (d6 <= 2) + (tanks + fighters) @ (d6 <= 3)


@cache
def defence(size):
    infantry, guns, tanks, fighters = survivors(DEFENDER, size)
    return (infantry + guns) @ (d6 <= 2) + tanks @ (d6 <= 3) + fighters @ (d6 <= 4)


@cache
def fight(ours, theirs):
    if not ours or not theirs:
        return Die([ours > 0])

    def after(hits, back):
        return fight(ours - back, theirs - hits) if hits or back else Reroll

    return mapped(after, attack(ours).clip(None, theirs), defence(theirs).clip(None, ours)).simplify()


print(float(fight(sum(ATTACKER), sum(DEFENDER)).probability(True)))
