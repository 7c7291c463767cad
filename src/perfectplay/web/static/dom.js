// Making and finding elements. Text only ever enters the page as a text node.

/** Return the element with this id. */
export const byId = (id) => document.getElementById(id);

/** Make an element. An attribute that is false or undefined is left out, and `onclick` is a handler. */
export function make(tag, { onclick, ...attributes } = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  if (onclick) element.addEventListener("click", onclick);
  element.append(...children);
  return element;
}

/** Replace what is in `parent`. The focus moves to the new element with the same `data-key`, or else the first. */
export function fill(parent, children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children);
  if (!key) return;
  const heir = parent.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? parent.querySelector("[data-key]");
  heir?.focus({ preventScroll: true });
}

/** Set the text of an element only if it differs, so that a screen reader does not repeat it. */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Mark a button as usable or not. Unlike `disabled`, this lets it keep the focus. */
export function enable(id, usable) {
  byId(id).setAttribute("aria-disabled", !usable);
}

/** Scroll the box around `element`, and not the page, until `element` is in sight and past any `margin` of headers. */
export function reveal(element, box, margin = 0) {
  if (!element) return;
  const inner = element.getBoundingClientRect();
  const outer = box.getBoundingClientRect();
  if (inner.left < outer.left + margin || inner.right > outer.right) {
    box.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom) {
    box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
}

/** Return the square that a key leads to from (row, col), where rows have these `lengths`. */
export function stepInGrid(key, row, col, lengths) {
  const target = {
    ArrowUp: [row - 1, col],
    ArrowDown: [row + 1, col],
    ArrowLeft: [row, col - 1],
    ArrowRight: [row, col + 1],
    Home: [row, 0],
    End: [row, Infinity],
    PageUp: [0, col],
    PageDown: [Infinity, col],
  }[key];
  return target && nearest(...target, lengths);
}

/** Return the square nearest to (row, col), where rows have these `lengths`. */
export function nearest(row, col, lengths) {
  const inside = Math.max(0, Math.min(row, lengths.length - 1));
  return [inside, Math.max(0, Math.min(col, lengths[inside] - 1))];
}
