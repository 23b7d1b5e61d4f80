import sys

from icepool import d6, d10

if sys.argv[1] == "100d6":
    print(float((100 @ d6).probability(350)))
else:
    print(float(d10.highest(100, 50).probability(400)))
