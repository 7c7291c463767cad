"""The facts and the figures of the report's sections on Chomp, all from the solvers."""

from collections.abc import Sequence
from typing import Any

from perfectplay.chomp.explainer import arguments as words
from perfectplay.chomp.explainer.displays import answer_to
from perfectplay.chomp.graph import StateGraph, state_graph
from perfectplay.chomp.plain.oracle import PROOFS_ONLY
from perfectplay.chomp.position import Bite, BiteTable, Position, count_shapes
from perfectplay.chomp.records import long_bars
from perfectplay.chomp.solver.positions import solve
from perfectplay.draw import bites_svg, board_svg, states_svg
from perfectplay.draw.chomp.bites import check_table_size

PICTURED_SIDE = 10  # The picture shows this much of the table, which stays legible on the page.


def sections(figures: dict[str, str]) -> dict[str, Any]:
    """Return the data of sections 1 to 6, and add their drawings to `figures`."""
    arguments = {
        "two-rows": words.two_lines_argument(words.ROWS),
        "l-shape": words.L_ARGUMENT,
        "square": words.SQUARE_ARGUMENT,
        "stealing": words.STEALING_ARGUMENT,
    }
    games = {
        "rules": (Position.bar(3, 4), [(1, 1), (0, 1), (1, 0)]),
        "two-rows": _played(Position.bar(2, 6), [(0, 4), (1, 1)]),
        "l-shape": _played(Position([6, 1, 1, 1]), [(3, 0), (0, 2)]),
        "square": _played(Position.bar(5, 5), [(0, 3)]),
    }
    graphs = {"2x3": state_graph("2x3"), "3x3": state_graph("3x3", "pruned")}
    figures |= {f"space-{name}": states_svg(graph) for name, graph in graphs.items()}
    return {
        "arguments": {name: argument._asdict() for name, argument in arguments.items()},
        "games": {name: _game(name, *game, figures) for name, game in games.items()},
        "spaces": {name: _space(graph) for name, graph in graphs.items()},
    }


def _played(start: Position, replies: Sequence[Bite]) -> tuple[Position, list[Bite]]:
    """Return `start` and a game from it: the winning bite, then each reply and its answer."""
    bites = [PROOFS_ONLY.winning_bites(start)[0]]
    lost = start.after(bites[0])
    for reply in replies:
        _, answer, lost = answer_to(reply, lost, PROOFS_ONLY)
        bites += [reply, answer]
    return start, bites


def _game(
    name: str, position: Position, bites: Sequence[Bite], figures: dict[str, str]
) -> list[dict[str, Any]]:
    """Describe each board of a game, and add its drawing to `figures` under `name`."""
    steps = []
    for number, bite in enumerate([*bites, None], start=1):
        figures[f"{name}-{number}"] = board_svg(position, bite)
        wins = solve(position).winning_bites
        steps.append(
            {"figure": f"{name}-{number}", "rows": position.rows, "bite": bite, "wins": wins}
        )
        position = position.after(bite) if bite else position
    return steps


def _space(graph: StateGraph) -> dict[str, Any]:
    """Summarise a drawn graph, with the answer to every reply that its winner can meet."""
    start = graph.states[0].position
    full, strategy = state_graph(start), state_graph(start, "strategy")
    lost = [state.position for state in strategy.states if not state.mover_wins]
    answers = (answer_to(bite, each, PROOFS_ONLY) for each in lost for bite in each.moves())
    faced = (each for each in lost for _ in each.moves())
    return {
        "states": len(graph.states),
        "bites": len(graph.actions),
        "all-states": len(full.states),
        "all-bites": len(full.actions),
        "settled": sum(state.proof is not None for state in graph.states),
        "losing": [state.position.rows for state in graph.states if not state.mover_wins],
        "wins": solve(start).winning_bites,
        "leaves": lost[0].rows,
        "answers": [
            {"rows": position.rows, "reply": reply, "answer": answer, "leaves": left.rows}
            for position, (reply, answer, left) in zip(faced, answers, strict=True)
        ],
    }


def table_section(bites: BiteTable, earlier: bool, figures: dict[str, str]) -> dict[str, Any]:
    """Return the data of section 7 for the table `bites`, and add its drawing to `figures`.

    `earlier` says that the table is from the shipped records, as the long bars always are.
    """
    rows, cols = max(bites)
    check_table_size(rows, cols)
    corner = {bar: wins for bar, wins in bites.items() if max(bar) <= PICTURED_SIDE}
    figures["bites"] = bites_svg(corner)
    return {
        "box": (rows, cols),
        "earlier": earlier,
        "long": [
            {
                "fewest": box.fewest_rows,
                "box": (box.rows, box.cols),
                "several": [(*bar, len(wins)) for bar, wins in box.several.items()],
            }
            for box in long_bars()
        ],
        "pictured": max(corner),
        "positions": f"{count_shapes(Position.bar(rows, cols)) - 1:,}",
        "bites": [[bites[m, n] for n in range(1, cols + 1)] for m in range(1, rows + 1)],
        "several": [
            {"bar": (m, n), "bites": wins}
            for (m, n), wins in bites.items()
            if len(wins) > 1 and (m <= n or (n, m) not in bites)
        ],
    }
