// The views of coins in a row.

import { ask } from "../api.js";
import { byId } from "../dom.js";
import { begin, connect } from "../setup.js";
import { coins } from "./coins.js";
import { showTable } from "./stepper.js";

const form = connect({
  id: "coins-form",
  main: "coins",
  reading: ["comma", "count_line", "wrapped", "column", "summary_rows"],
  rules: ["take", "ends", "circle", "player1", "player2"],
  // In an address, `first` says who moves first.
  inRoutes: { player1: "first", player2: "against" },
  example: { coins: "6 9 3 14 5 2 17 8" },
});

export const views = {
  coins: { game: coins, form, route: "coins/game" },
  table: { show: showTable, form, rules: [], route: "coins/table" },
};

byId("random").addEventListener("click", () =>
  begin(async (signal) => ({ coins: (await ask("coins/random", {}, signal)).coins.join(" ") })),
);
