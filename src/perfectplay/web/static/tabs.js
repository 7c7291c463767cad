// The tabs. Each leads back to where it was left, so that a look at another loses no game.

import { link, pick } from "./address.js";

const visited = {};
let practice; // It outlasts a look at a tab of answers, whose address cannot hold it.

/** Point each tab at the last address that it could show, and mark the tab of `address`. */
export function pointTabs(address) {
  const tabs = [...document.querySelectorAll("nav a")];
  if (!tabs.some(({ dataset }) => dataset.view === address.view && "answer" in dataset)) practice = address.practice;
  for (const tab of tabs) {
    const { view } = tab.dataset;
    // A tab of answers is in sight only once the practice is over.
    tab.href = link({ view, ...visited[view], practice: "answer" in tab.dataset ? undefined : practice });
    tab.setAttribute("aria-current", view === address.view && "page");
  }
}

/** Keep `address`, which has been shown. Those of `views` that share its form follow it to a new start. */
export function remember(address, views) {
  visited[address.view] = address;
  const { form } = views[address.view];
  const names = form ? [form.main, ...form.reading] : [];
  const start = pick(address, names);
  for (const [view, other] of Object.entries(views)) {
    if (other.form === form && link(pick(visited[view] ?? {}, names)) !== link(start)) visited[view] = start;
  }
  pointTabs(address);
}
