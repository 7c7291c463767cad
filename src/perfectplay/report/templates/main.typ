// To typeset this after editing it: typst compile main.typ

#import "style.typ": *
#import "references.typ": references
#show: report

#pad(x: 12mm, text(size: 10pt)[
  *Summary.*
  #if "chomp" in data and "coins" in data [Two games of perfect information are solved here.]
  #if "chomp" in data [
    For Chomp we draw the state-action spaces of the 2×3 and 3×3 bars, prove winning strategies for
    two rows, for an L and for a square, prove that the first player wins every bar but 1×1, and
    compute every winning bite up to #bar(data.table.box).
  ]
  #if "coins" in data [
    For coins in a row we test the greedy strategy, derive a dynamic program that plays perfectly in
    quadratic time, and describe a method that needs only linear time.
  ]
  Every figure and table was computed by the program `perfectplay`.
])

#if "chomp" in data {
  include "chomp.typ"
  include "table.typ"
}
#if "coins" in data { include "coins.typ" }

#references
#include "programs.typ"
