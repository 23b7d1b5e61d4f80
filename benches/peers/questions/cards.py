from functools import cache

from icepool import Die

FULL = (6, 5, 5, 1, 1, 1, 1)
HARM = (2, 3, 1, 4, 0, 5, 0)


@cache
def harm(deck, attacks):
    if not attacks:
        return Die([0])

    def after(card):
        rest = FULL if card >= 5 else deck[:card] + (deck[card] - 1,) + deck[card + 1 :]
        return harm(rest, attacks - 1) + HARM[card]

    return Die({card: left for card, left in enumerate(deck) if left}).map(after)


print(float(harm(FULL, 8).probability(">=", 16)))
