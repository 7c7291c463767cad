// The view of posets.

import { connect } from "../setup.js";
import { poset } from "./poset.js";

const form = connect({
  id: "poset-form",
  main: "position",
  reading: ["header"],
  rules: [],
  example: { position: "divisors 720" },
});

export const views = { poset: { game: poset, form, route: "poset/game" } };
