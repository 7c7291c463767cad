// The look of the report, and the helpers that its sections share.

// Every computed fact. The figures beside it come from the same run.
#let data = json("data.json")

#let accent = rgb("#7b4a2d")
#let highlight = rgb("#fff3c4")

#let margin = (x: 22mm, top: 22mm, bottom: 24mm)
#let text-height = 297mm - margin.top - margin.bottom

#let report(body) = {
  let authors = if data.author == "" { () } else { data.author }
  // With no date in it, the same source always gives the same bytes.
  set document(title: data.title, author: authors, date: none)
  set page(paper: "a4", margin: margin, numbering: "1")
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.6em, spacing: 1.05em)
  set heading(numbering: "1.1")
  show heading: set text(fill: accent)
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): set text(size: 14pt)
  show heading.where(level: 2): set text(size: 11.5pt)
  show math.equation.where(block: false): box
  show figure: set block(spacing: 1.3em)
  show figure.caption: set text(size: 9.5pt)
  show figure.where(kind: table): set figure.caption(position: top)
  show figure.where(kind: "result"): it => block(
    width: 100%,
    inset: (left: 9pt, y: 3pt),
    stroke: (left: 1.5pt + accent),
    sticky: true,
    align(left)[*#it.supplement #it.counter.display().* #emph(it.body)],
  )
  set figure(gap: 0.9em)
  set table(stroke: none, inset: (x: 6pt, y: 3.5pt))

  align(center, {
    set par(justify: false)
    text(size: 21pt, weight: "semibold", data.title)
    if data.author != "" { block(above: 1.2em, text(size: 12.5pt, data.author)) }
  })
  v(0.6em)
  body
}

// Lemmas, theorems and corollaries share one run of numbers.
#let result(name, body) = figure(body, kind: "result", supplement: name)
#let lemma = result.with[Lemma]
#let theorem = result.with[Theorem]
#let corollary = result.with[Corollary]
#let proof(body) = block(width: 100%, breakable: false, below: 1.3em)[
  _Proof._ #body#box(width: 1fr)#sym.wj#h(0.5em)#sym.wj$square$
]

// A sentence of the program's, with real signs for "times" and "minus", and space between coins.
#let said(words) = (
  words
    .replace(regex("(\d)x(\d)"), found => found.captures.join("×"))
    .replace(regex("-(\d)"), found => "−" + found.captures.first())
    .replace(regex("(−?[\d.]*\d )+−?\d"), found => found.text.replace(" ", sym.space.en))
)

#let bite(pair) = "(" + pair.map(str).join(",") + ")"
#let bites(pairs) = pairs.map(bite).join(", ", last: " and ")
#let rows(lengths) = "[" + lengths.map(str).join(",") + "]"
#let bar(sides) = sides.map(str).join("×")

// A drawing at `zoom` times its own size, or smaller if it would not fit.
#let drawing(name, zoom: 1, height: 200mm) = layout(room => {
  let path = "figures/" + name + ".svg"
  let own = measure(image(path))
  image(path, width: own.width * calc.min(zoom, room.width / own.width, height / own.height))
})

// The boards of one game side by side, each with the bite that is taken from it.
#let game(name, zoom: 0.75) = {
  let steps = data.chomp.games.at(name)
  set text(size: 9.5pt)
  grid(
    columns: steps.len(),
    column-gutter: 9pt,
    row-gutter: 1pt,
    align: center + top,
    ..steps.map(step => drawing(step.figure, zoom: zoom)),
    ..steps
      .enumerate()
      .map(((turn, step)) => {
        let player = if calc.even(turn) [A] else [B]
        if step.bite == none [#player to move] else [#player bites #bite(step.bite)]
      }),
  )
}

// A table with rules above, below and under its headings.
#let ruled(headings, cells, ..options) = table(
  columns: headings.len(),
  ..options,
  table.hline(stroke: 0.8pt),
  table.header(..headings),
  table.hline(stroke: 0.4pt),
  ..cells,
  table.hline(stroke: 0.8pt),
)
