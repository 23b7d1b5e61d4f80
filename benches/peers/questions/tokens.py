from icepool import Die, Vector

red = 3 @ Die({1: 15, 0: 1})
# Dodges, and eyes.
green = 3 @ Die({Vector((1, 0)): 3, Vector((0, 1)): 2, Vector((0, 0)): 3})


def shot(state, hits, throw):
    (left, focus, token), (dodges, eyes) = state, throw
    if hits > dodges and eyes and focus:
        dodges, focus = dodges + eyes, 0
    if hits > dodges and dodges < 3 and token:
        dodges, token = dodges + 1, 0
    return max(0, left - max(0, hits - dodges)), focus, token


end = Die([(6, 1, 1)]).map(shot, red, green, repeat=4, star=False)
print(float(end.marginals[0].probability(0)))
