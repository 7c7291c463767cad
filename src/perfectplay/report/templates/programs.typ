// The last section: the course's program for each game.

#import "style.typ": *

#let files = (
  ..if "chomp" in data { (("chomp/classic.py", read("classic.py").trim()),) },
  ..if "coins" in data { (("coins/classic.py", read("coins_classic.py").trim()),) },
)

= The course program#if files.len() > 1 [s] <listing>

#if "chomp" in data [
  Algorithms courses set small bars as an exercise in recursion. This is one such exercise, with its
  Dutch names. The class `chomp` holds the row lengths. The method `winst` is @labels written as a
  recursion, which remembers each position that it has judged; `winnendezet` finds a winning bite,
  `hap` takes a bite, and `drukaf` prints the board. To play it, run
  #box[`python -m perfectplay.chomp.classic`].
]

#if "coins" in data [
  As an exercise in dynamic programming, the row of coins has an even length. The first player then
  faces only runs of even length, so `fill` starts from the diagonal $V(i, i + 1)$ and applies
  @recurrence to every other diagonal. The computer moves first, and `worth` reads each of its moves
  off the table. To play it, run #box[`python -m perfectplay.coins.classic`].
]

// How full the last page is when `count` lines, `pitch` apart, start with `room` left on this one.
#let last-page(count, pitch, room) = {
  let over = count - calc.floor(room / pitch)
  let lines-a-page = calc.floor(text-height / pitch)
  if over <= 0 { 1 - (room - count * pitch) / text-height } else {
    (calc.rem(over - 1, lines-a-page) + 1) / lines-a-page
  }
}

// The lines are spaced so that the report does not end on a page that is mostly blank.
#block(context {
  let room = margin.top + text-height - here().position().y
  let count = files.map(((_, code)) => code.split("\n").len() + 2).sum()
  let pitches = range(78, 130).sorted(key: tenths => calc.abs(tenths - 92)).map(n => n * 0.1pt)
  // A page that is full to the last line might spill over.
  let fit(pitch) = {
    let full = last-page(count, pitch, room)
    if full > 0.96 { 0 } else { calc.min(full, 0.7) }
  }
  let pitch = pitches.sorted(key: pitch => -fit(pitch)).first()

  set par(justify: false, leading: 0pt, spacing: 0pt)
  set block(spacing: 0pt)
  set text(top-edge: 0.8 * pitch, bottom-edge: -0.2 * pitch, costs: (widow: 0%, orphan: 0%))
  show raw: set text(size: 7.3pt)
  show raw.line: line => {
    box(width: 13pt, align(right, text(size: 6pt, fill: gray, str(line.number))))
    h(7pt)
    line.body
  }
  for (name, code) in files {
    block(height: 2 * pitch, sticky: true, align(horizon, text(size: 9pt, fill: accent, strong(name))))
    raw(code, lang: "python", block: true)
  }
})
