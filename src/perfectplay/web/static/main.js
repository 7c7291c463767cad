// Shows whatever the address says, each time that it changes.

import { choice, current } from "./address.js";
import { Away, RETRY_MILLISECONDS, Refusal } from "./api.js";
import { byId } from "./dom.js";
import { showMatch } from "./match.js";
import { sayAdvice } from "./messages.js";
import { lockAnswers } from "./practice.js";
import { showForm } from "./setup.js";
import { pointTabs, remember } from "./tabs.js";
import { VIEWS } from "./views.js";

const main = document.querySelector("main");
let showing = new AbortController();
let away = false;

/** Show the parts of the page that belong to the view `name`, and hide the others. */
function openView(name) {
  if (main.dataset.view === name) return;
  main.dataset.view = name;
  byId("stage").hidden = true;
  const kinds = [name, VIEWS[name]?.game && "match", VIEWS[name]?.form && "form"];
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.split(" ").some((each) => kinds.includes(each));
  }
  const heading = document.querySelector("#rules > :not([hidden]) h1");
  document.title = heading ? `${heading.textContent} · perfectplay` : "perfectplay";
}

/** Give the focus to the stage's own stop for Tab, unless it is still on something in sight. */
function catchFocus(before) {
  if (before === document.body || document.activeElement !== document.body) return;
  const stops = [...byId("stage").querySelectorAll("[tabindex='0'], .controls button")];
  stops.find((each) => each.offsetParent)?.focus({ preventScroll: true });
}

/** Show why the address cannot be shown. While the server is away, keep the board and try again. */
function fail(error, signal) {
  if (signal.aborted) return;
  if (!(error instanceof Refusal)) throw error;
  sayAdvice("error", error);
  away = error instanceof Away;
  if (away) setTimeout(() => signal.aborted || show(), RETRY_MILLISECONDS);
  else byId("stage").hidden = true;
}

/** Bring the page into line with the address, dropping whatever the last one was waiting for. */
async function show() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  const address = current();
  const focused = document.activeElement;
  main.setAttribute("aria-busy", true);
  if (!away) sayAdvice("error");
  try {
    if (main.dataset.view !== address.view && main.contains(focused)) focused.blur();
    openView(address.view);
    pointTabs(address);
    const view = VIEWS[choice(address, "view", Object.keys(VIEWS))];
    showForm(view, address);
    if (!("practice" in address) || byId("stage").hidden) lockAnswers(address, false);
    const next = await (view.game ? showMatch(view.game, address, signal) : view.show(address, signal));
    signal.throwIfAborted();
    away = false;
    sayAdvice("error");
    remember(address, VIEWS);
    byId("stage").hidden = false;
    next?.().catch((error) => fail(error, signal));
    catchFocus(focused);
  } catch (error) {
    fail(error, signal);
  }
  if (!signal.aborted) main.setAttribute("aria-busy", false);
}

addEventListener("hashchange", show);
addEventListener("navigated", show);
show();
