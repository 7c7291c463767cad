"""One of each public value. `objects.pickle` holds them as release f5082aa pickled them."""

from perfectplay import chomp, coins
from perfectplay.coins import explainer


def objects():
    return [
        chomp.Position([4, 2, 2]),
        chomp.solve("3x4", moves=True),
        chomp.explain("2x3"),
        chomp.state_graph("2x3"),
        coins.Row([3, 10, 2, 0.5]).after("left"),
        coins.solve([3, 10, 2, 1], line=True),
        coins.read_row("3 10 2 1"),
        coins.Table([3, 10, 2, 1]).cell(1, 4),
        explainer.explain([3, 10, 2, 1]),
    ]
