// The table of winning bites, which was computed earlier.

import { link } from "../address.js";
import { askOnce } from "../api.js";
import { byId, make, stepInGrid } from "../dom.js";

let links = []; // By row and column, from 0.

/** Make the link that opens a bar. `tooLarge` says that the server will refuse it. */
function barLink({ bar, winning_bites: bites }, tooLarge) {
  const wins = bites.map((bite) => `(${bite})`).join(" and ") || "no winning bite";
  const label = `${bar.join("×")}: ${wins}${tooLarge ? "; too large to play here" : ""}`;
  const attributes = {
    href: link({ view: "chomp", position: bar.join("x"), analysis: 1 }),
    class: [bites.length > 1 && "several", tooLarge && "too-large", bar[0] === bar[1] && "square"].filter(Boolean).join(" "),
    "aria-label": label,
    title: label,
    tabindex: -1,
    "data-bar": bar,
  };
  return make("a", attributes, bites.join("\n") || "–");
}

/** Draw the grid of bars, with one stop for Tab. */
function drawGrid({ table, too_large: tooLarge }) {
  const refused = new Set(tooLarge.map(String));
  links = [];
  for (const entry of table) (links[entry.bar[0] - 1] ??= []).push(barLink(entry, refused.has(String(entry.bar))));
  links[0][0].tabIndex = 0;
  byId("too-large").hidden = !refused.size;
  byId("bites").replaceChildren(
    make("tr", {}, make("th", { title: "Rows down, columns across" }, "m\\n"), ...links[0].map((_, col) => make("th", { scope: "col" }, col + 1))),
    ...links.map((line, row) => make("tr", {}, make("th", { scope: "row" }, row + 1), ...line.map((each) => make("td", {}, each)))),
  );
}

/** Sum up each long box: how many of its bars have several winning bites, and one with the most. */
function drawLongBars(boxes) {
  const lines = boxes.map(({ box: [rows, cols], several }, index) => {
    const fewest = index ? boxes[index - 1].box[0] + 1 : 1;
    const size = `${fewest < rows ? `${fewest} to ` : ""}${rows} rows, up to ${cols} columns`;
    const most = several.reduce((best, each) => (each.winning_bites.length > best.winning_bites.length ? each : best), several[0]);
    const example = most ? `${most.bar.join("×")}: ${most.winning_bites.map((bite) => `(${bite})`).join(", ")}` : "–";
    return make("tr", {}, make("th", { scope: "row" }, size), make("td", {}, several.length), make("td", {}, example));
  });
  const heads = ["Bars solved, wider than high", "With several winning bites", "An example"];
  byId("long-bars").replaceChildren(make("tr", {}, ...heads.map((head) => make("th", { scope: "col" }, head))), ...lines);
}

/** Show the table and the long bars. */
export async function showBites(_, signal) {
  const records = await askOnce("chomp/records", {}, signal);
  drawGrid(records);
  drawLongBars(records.long_bars);
}

byId("bites").addEventListener("keydown", (event) => {
  const [rows, cols] = event.target.dataset.bar.split(",");
  const target = !event.altKey && stepInGrid(event.key, rows - 1, cols - 1, links.map((line) => line.length));
  if (!target) return;
  event.preventDefault();
  byId("bites").querySelector("[tabindex='0']").tabIndex = -1;
  Object.assign(links[target[0]][target[1]], { tabIndex: 0 }).focus();
});
