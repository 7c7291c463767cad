// The table of winning bites, and the sieve.

#import "style.typ": *
#import "references.typ": source

#let found = data.table
#let (height, width) = found.box

// A wide table is cut into bands of columns, as even as can be.
#let most-columns = 23
#let band-width = calc.ceil(width / calc.ceil(width / most-columns))

#let cell(wins) = table.cell(
  fill: if wins.len() > 1 { highlight } else { auto },
  if wins == () [–] else {
    set text(weight: "bold") if wins.len() > 1
    wins.map(pair => pair.map(str).join(",")).join(linebreak())
  },
)

#let band(numbers) = {
  set text(size: if band-width <= 16 and calc.max(height, width) <= 100 { 9pt } else { 7.3pt })
  set par(justify: false, leading: 0.35em)
  table(
    columns: (24pt,) + (calc.min(32pt, 445pt / band-width),) * numbers.len(),
    align: center + horizon,
    inset: (x: 0pt, y: 3.4pt),
    fill: (_, y) => if y > 0 and calc.even(y) { luma(245) },
    table.hline(stroke: 0.8pt),
    table.vline(x: 1, stroke: 0.4pt),
    table.header([_m_ \\ _n_], ..numbers.map(n => strong(str(n)))),
    table.hline(stroke: 0.4pt),
    ..for (index, line) in found.bites.enumerate() {
      (strong(str(index + 1)), ..numbers.map(n => cell(line.at(n - 1))))
    },
    table.hline(stroke: 0.8pt),
  )
}

= The table of winning bites

Where no strategy above applies, the bite that @stealing promises has to be computed. @bite-table
gives every winning bite of every bar up to #bar(found.box), and @bite-picture shows where they lie
up to #bar(found.pictured).
#if found.earlier [
  The table was computed earlier, by the method below, and is shipped with the program.
]
#if found.several == () [
  No bar in the table has more than one.
] else [
  The winning bite need not be unique. Mirror images aside, the table has
  #if found.several.len() == 1 [one bar] else [#found.several.len() bars] with more than one:
  #found.several.map(each => [#bar(each.bar), with #bites(each.bites)]).join("; ").
]

#[
  // A table that fits a page floats, and a larger one runs on over several.
  #let long = calc.ceil(width / band-width) * (height + 1) > 36
  #show figure: set block(breakable: long)
  #figure(
    range(1, width + 1).chunks(band-width).map(band).join(),
    kind: table,
    placement: if not long { auto },
    caption: [The winning bites, as row,column, of the bar with $m$ rows and $n$ columns#if found.earlier [ (computed earlier)].
      #if found.several != () [Bars with several are in bold.]],
  ) <bite-table>
]

#figure(
  drawing("bites", height: 130mm),
  kind: image,
  placement: auto,
  caption: [Where the winning bite lies in each bar up to #bar(found.pictured).],
) <bite-picture>

== Long bars

Narrow boxes can be solved much further. @long-bars sums up all the results that were computed
earlier and are shipped with the program. Each line is for bars that are at least as wide as they
are high. Every such bar but #bar((1, 1)) that it does not list has exactly one winning bite. Padhi's
census~#source("padhi") has the smaller of these bars, and Kitatai~#source("kitatai") published the
two bites of 11×20, 12×20 and 13×20.

Most is known about three rows. Zeilberger found patterns in their losing
positions~#source("zeilberger"), and Byrnes proved that for each length of the third row these are
finite in number or in the end periodic~#source("byrnes"). Brouwer and others gave a recurrence for
them~#source("brouwer"), from which Sheiner proved that every $3 times n$ bar has exactly one winning
bite~#source("sheiner").

#figure(
  {
    set text(size: 9pt)
    set par(justify: false)
    let named((m, n, count)) = box(if count > 2 { strong[#m×#n (#count bites)] } else [#m×#n])
    table(
      columns: (auto, auto, 1fr),
      align: (right, right, left),
      inset: (x: 5pt, y: 2.6pt),
      fill: (_, y) => if y > 0 and calc.even(y) { luma(245) },
      table.hline(stroke: 0.8pt),
      table.header([*Rows*], [*Columns, up to*], [*Bars with several winning bites*]),
      table.hline(stroke: 0.4pt),
      ..for (fewest, box: (m, n), several) in found.long {
        let rows = if fewest < m [#fewest to #m] else [#m]
        (rows, [#n], if several == () [none] else { several.map(named).join(", ") })
      },
      table.hline(stroke: 0.8pt),
    )
  },
  kind: table,
  placement: auto,
  caption: [The bars that are solved (computed earlier). A bar has two winning bites unless it
    says otherwise.],
) <long-bars>

== How it is computed

The lower edge of a position inside an $M times N$ box is a path of $M$ steps up and $N$ steps
right. So, without the empty board, the box holds $binom(M + N, M) - 1$ positions, which for
#bar(found.box) is #found.positions. The program of @listing applies @labels directly, and tries the
bites of each position that it meets. That is enough for small boxes. For large ones we use the fact
that few positions are losing, and work outwards from those, as the sieve of Eratosthenes works from
the primes.

*The sieve.* Visit the positions in an order in which every bite leads to an earlier position. If
the one in hand is not marked, record it as losing, and mark every position that has a bite to it.
This is correct by induction: when a position is reached, all those that its bites lead to have been
judged, so it is marked exactly when one of them is losing, which is the test of @labels.

*Marking in bulk.* Write each position with $M$ row lengths, zeros included. Take a losing position
whose last row has length $l$, and strip off all its rows of that length, so that $i$ rows remain.
Call these a _dead prefix_. Every position that starts with these $i$ rows, and whose last row is
longer than $l$, is winning, because the bite $(i, l)$ turns it into the losing position. So one
short prefix marks a whole family. The program keeps one bit for each position, in an order that
lets it apply such marks 512 at a time.

*Memory and threads.* The rows are split into a top part and a base. Only the positions on one base
are held as bits at a time, and only the losing ones are kept. A bite that changes the base makes it
smaller, so bases of equal area do not depend on each other, and are solved in parallel.

*Reading off the table.* The bite $(i, j)$ of the $m times n$ bar leaves $i$ rows of length $n$ above
$m - i$ rows of length $j$, and it wins exactly when that position is losing. All such positions lie
in the same box, so one run of the sieve gives the whole table.
