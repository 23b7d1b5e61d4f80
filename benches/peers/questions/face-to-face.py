import sys

from icepool import MultisetEvaluator, UnsupportedOrder, d20

burst, skill, reply, nerve = map(int, sys.argv[1:])


def ranks(value):
    """A critical is above every face, and a failure is 0."""
    return d20.map(lambda face: 21 if face == value else face if face < value else 0)


class Net(MultisetEvaluator):
    def initial_state(self, order, *_):
        if order < 0:
            raise UnsupportedOrder()
        return 0

    def next_state(self, net, order, face, ours, theirs):
        if not face or not (ours or theirs):
            return net
        return 0 if ours and theirs else max(net, 0) + ours if ours else min(net, 0) - theirs


print(float(Net()(ranks(skill).pool(burst), ranks(nerve).pool(reply)).probability(0)))
