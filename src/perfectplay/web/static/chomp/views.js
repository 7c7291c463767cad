// The views of Chomp.

import { connect } from "../setup.js";
import { showBites } from "./bites.js";
import { chomp } from "./chomp.js";
import { rewrite } from "./notation.js";

const form = connect({
  id: "chomp-form",
  main: "position",
  reading: [],
  rules: ["poison", "from"],
  rewrite,
  example: { position: "4x7" },
});

export const views = {
  chomp: { game: chomp, form, route: "chomp/game" },
  bites: { show: showBites },
};
