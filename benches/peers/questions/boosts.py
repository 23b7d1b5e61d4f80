from icepool import Die, d6, map as mapped

# 0 is a miss, 1 a hit, and 2 a hit with a double.
aim = mapped(lambda one, two: (one + two + 7 >= 13) * (1 + (one == two)), d6, d6)
plain, boosted = ((dice @ d6 - 2).clip(0) for dice in (2, 3))
# What a blow does and the fury that boosts it, without fury to spare and with some.
blows = [
    aim.map(lambda hit: (0, 0) if not hit else plain.map(lambda harm: (harm, 0))),
    aim.map(lambda hit: (0, 0) if not hit else [plain, boosted][hit - 1].map(lambda harm: (harm, hit - 1))),
]
# The harm done with so many blows and points of fury in hand, the first two blows being free.
done = [Die([0])]
for hand in range(1, 10):
    blow = blows[hand > 1]
    done.append(blow.map(lambda harm, fury: done[hand - 1 - fury] + harm, star=True).clip(None, 32))
print(float(done[9].probability(32)))
