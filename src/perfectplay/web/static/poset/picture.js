// A poset as elements of the page: a box in layers, or a diagram. Each piece has its `data-name`.

import { make } from "../dom.js";

/** Set the lengths that the style of `element` is worked out from, and return it. */
function sized(element, lengths) {
  for (const [name, value] of Object.entries(lengths)) element.style.setProperty(`--${name}`, value);
  return element;
}

/** Make an element of SVG. */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Set out the layers of a box, in which each cell shows its own name. */
function buildLayers(layers, piece) {
  const [rows] = layers;
  const grids = layers.map((layer) => make("div", {}, ...layer.flat().map((name) => piece(name, name))));
  const letters = Math.max(...layers.at(-1).at(-1).map((name) => name.length));
  return sized(make("div", { class: "layers" }, ...grids), { rows: rows.length, cols: rows[0].length, count: layers.length, letters });
}

/** Set out a diagram, with its lines behind its pieces. */
function buildDiagram({ size: [wide, high], pieces, lines }, piece) {
  const drawing = shape("svg", { viewBox: `0 0 ${wide} ${high}`, "aria-hidden": true });
  drawing.append(...lines.map(({ path }) => shape("path", { d: path })));
  const placed = pieces.map(({ name, box: [x, y, w, h], is_edge }) => {
    const element = sized(piece(name, is_edge ? "" : name), { x, y, w, h });
    element.classList.toggle("edge", is_edge);
    return element;
  });
  return sized(make("div", { class: "diagram" }, drawing, ...placed), { wide, high });
}

/** Return the element for a `picture` from the server, in which each piece is a `tag`. */
export function buildPicture(picture, tag) {
  const piece = (name, words) =>
    name === picture.poison
      ? make("span", { class: "piece poison", role: "img", "aria-label": `${name}, the poison` }, words)
      : make(tag, { class: "piece", "data-name": name }, words);
  return picture.layers ? buildLayers(picture.layers, piece) : buildDiagram(picture.diagram, piece);
}

/** Give the class `kind` to just those pieces inside `parent` whose name passes `test`, and to their lines. */
export function mark(parent, picture, kind, test) {
  for (const piece of parent.querySelectorAll("[data-name]")) piece.classList.toggle(kind, test(piece.dataset.name));
  parent.querySelectorAll("path").forEach((line, index) => {
    const needs = picture.diagram.lines[index].needs.filter((each) => each !== picture.poison);
    line.classList.toggle(kind, needs.some(test));
  });
}

/** Show inside `parent` which pieces are `left`, and which of them are `wins`. */
export function markPieces(parent, picture, left, wins) {
  mark(parent, picture, "gone", (name) => !left.includes(name));
  mark(parent, picture, "wins", (name) => wins.includes(name));
}
