// Shows whatever the address says, each time that it changes.

import { choice, current, link, pick } from "./address.js";
import { Away, Refusal } from "./api.js";
import { showBites } from "./chomp/bites.js";
import { chomp } from "./chomp/chomp.js";
import { coins } from "./coins/coins.js";
import { byId, say } from "./dom.js";
import { showMatch } from "./match.js";
import { ROW, offerReading, showForm } from "./setup.js";
import { showTable } from "./coins/stepper.js";

const RETRY_MILLISECONDS = 1500;
const VIEWS = {
  chomp: (address, signal) => showMatch(chomp, address, signal),
  bites: showBites,
  coins: (address, signal) => showMatch(coins, address, signal),
  table: showTable,
};
const SAME_ROW = { coins: "table", table: "coins" };

const main = document.querySelector("main");
const visited = {};
let showing = new AbortController();

/** Show the parts of the page that belong to `view`, and hide the others. */
function openView(view) {
  if (main.dataset.view === view) return;
  main.dataset.view = view;
  byId("stage").hidden = true;
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.split(" ").includes(view);
  }
  const heading = document.querySelector(".intro > :not([hidden]) h1");
  document.title = heading ? `${heading.textContent} · perfectplay` : "perfectplay";
}

/** Point each tab at where it was left, so that a look at another loses no game. */
function pointTabs(address) {
  visited[address.view] = address;
  const view = SAME_ROW[address.view];
  const row = { view, ...pick(address, ROW) };
  if (view && link({ view, ...pick(visited[view] ?? {}, ROW) }) !== link(row)) visited[view] = row;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = link(visited[tab.dataset.view] ?? { view: tab.dataset.view });
    tab.setAttribute("aria-current", tab.dataset.view === address.view && "page");
  }
}

/** Show why the address cannot be shown. While the server is away, keep the board and try again. */
function fail(error, signal) {
  if (signal.aborted) return;
  if (!(error instanceof Refusal)) throw error;
  say("error", error.message);
  offerReading(error);
  if (error instanceof Away) setTimeout(() => signal.aborted || show(), RETRY_MILLISECONDS);
  else byId("stage").hidden = true;
}

/** Bring the page into line with the address, dropping whatever the last one was waiting for. */
async function show() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const address = current();
  main.setAttribute("aria-busy", true);
  try {
    openView(address.view);
    const view = choice(address, "view", Object.keys(VIEWS));
    pointTabs(address);
    showForm(address);
    // A view may return a function for what follows once it can be seen, such as a reply.
    const next = await VIEWS[view](address, signal);
    signal.throwIfAborted();
    say("error", "");
    byId("stage").hidden = false;
    next?.().catch((error) => fail(error, signal));
  } catch (error) {
    fail(error, signal);
  }
  if (!signal.aborted) main.setAttribute("aria-busy", false);
}

/** Swap light and dark, whichever the system chose. */
function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", show);
addEventListener("navigated", show);
show();
