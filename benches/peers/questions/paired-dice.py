import sys
from functools import cache

from icepool import Die, MultisetEvaluator, Reroll, UnsupportedOrder, d6


class Losses(MultisetEvaluator):
    def initial_state(self, order, *_):
        if order > 0:
            raise UnsupportedOrder()
        return 0, 0, 0

    def next_state(self, state, order, face, ours, theirs):
        wins, losses, lead = state
        return wins + min(theirs, max(lead, 0)), losses + min(ours, max(-lead, 0)), lead + ours - theirs

    def final_outcome(self, state, *_):
        return state[:2] if any(state[:2]) else Reroll


losses = Losses()


@cache
def fight(ours, theirs):
    if not ours or not theirs:
        return Die([ours > 0])
    pairs = losses(d6.pool(ours), d6.pool(theirs))
    return pairs.map(lambda won, lost: fight(ours - lost, theirs - won), star=True).simplify()


print(float(fight(*map(int, sys.argv[1:])).probability(True)))
