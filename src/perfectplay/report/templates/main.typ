// To typeset this after editing it: typst compile main.typ

#import "style.typ": *
#show: report

#pad(x: 12mm, text(size: 10pt)[
  *Summary.* Two games of perfect information are solved here. For Chomp we draw the state-action
  spaces of the 2×3 and 3×3 bars, prove winning strategies for two rows, for an L and for a square,
  prove that the first player wins every bar but 1×1, and compute every winning bite up to
  #bar(data.table.box). For coins in a row we test the greedy strategy, derive a dynamic program
  that plays perfectly in quadratic time, and describe a method that needs only linear time. Every
  figure and table was computed by the program `perfectplay`.
])

#include "chomp.typ"
#include "table.typ"
#place.flush() // Section 7's picture must not float into the next.
#include "coins.typ"

#pagebreak(weak: true)
= The course program <listing>

Algorithms courses set small bars as an exercise in recursion. This is one such exercise, with its
Dutch names. The class `chomp` holds the row lengths. The method `winst` is @labels written as a recursion, which
remembers each position that it has judged; `winnendezet` finds a winning bite, `hap` takes a bite,
and `drukaf` prints the board. To play it, run `python -m perfectplay.chomp.classic`.

#{
  set par(justify: false, leading: 0.5em)
  show raw: set text(size: 7.3pt)
  show raw.line: line => {
    box(width: 13pt, align(right, text(size: 6pt, fill: gray, str(line.number))))
    h(7pt)
    line.body
  }
  raw(read("classic.py").trim(), lang: "python", block: true)
}
