from icepool import d6

hits = d6.map({1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 2})
lost = 60 @ (hits @ ((d6 >= 5) & (d6 < 6)))
print(float(lost.probability(10)))
