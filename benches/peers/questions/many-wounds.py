from icepool import Die, d, d6

GUNS, MODELS = 10, 10
hit = d6.reroll([1], depth=1).map(lambda face: (face >= 3) + (face == 6))
unsaved = GUNS @ ((d6 + 1) @ (hit @ ((d6 >= 3) & (d6 < 5))))
damage = (d(3) + 1) @ (d6 < 5)
wounded = {
    left: damage.map(lambda harm: left - min(harm, (left - 1) % 3 + 1, left))
    for left in range(3 * MODELS + 1)
}
# More wounds than this are too rare to change the ninth decimal place.
unsaved = unsaved.clip(None, 50)
after = [Die([3 * MODELS])]
for _ in range(unsaved.max_outcome()):
    after.append(after[-1].map(wounded))
print(float(unsaved.map(lambda wounds: after[wounds]).probability(0)))
