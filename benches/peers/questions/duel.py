from icepool import d10

# Any deeper would not change the ninth decimal place.
die = d10.explode(depth=10)
print(float((die.highest(8, 4) > die.highest(7, 3) + 5).probability(True)))
