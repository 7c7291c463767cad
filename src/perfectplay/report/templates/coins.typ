// Coins in a row.

#import "style.typ": *
#import "references.typ": source

#let coins = data.coins

= Coins in a row

#block(sticky: true)[
  A row of $n$ coins has the values $c_1, dots, c_n$. Two players take turns to take the first or the
  last coin that is left, and each wants the largest total. Our example is this row:
]

#align(center, drawing("row"))

== The greedy and the odd-or-even strategies

#said(coins.greedy)

#said(coins.odd-or-even)

#if coins.counterexample != none [
  *Another row.* The greedy strategy loses nothing on our row, but it is not perfect in general. For
  this paragraph only, take the row #said(coins.counterexample.row) and let the greedy strategy play
  on that. #said(coins.counterexample.text)
]

== The recurrence

What is left is always a run $c_i, dots, c_j$ of the original row, and what has been taken does not
affect how best to play it. So let $V(i, j)$ be the largest total that the player to move can be
sure to get from that run. With one coin or two, that player takes the larger:
$ V(i, i) = c_i, quad quad V(i, i + 1) = max(c_i, c_(i + 1)). $

#theorem[For a run of three coins or more,
  $
    V(i, j) = max lr(
      (c_i + min(V(i + 2, j), V(i + 1, j - 1)), thick c_j + min(V(i + 1, j - 1), V(i, j - 2))),
      size: #130%
    ).
  $] <recurrence>

#proof[Suppose that we take $c_i$. The opponent then takes either $c_(i + 1)$, which leaves us the
  run from $i + 2$ to $j$, or $c_j$, which leaves us the run from $i + 1$ to $j - 1$. In both cases
  it is our move again, so we can be sure of $V(i + 2, j)$ or $V(i + 1, j - 1)$ more, and no more
  than that. The two totals have a fixed sum, so the opponent does best by leaving us the smaller.
  Taking $c_i$ is therefore worth exactly the first term. In the same way, after $c_j$ the opponent
  leaves us the smaller of $V(i + 1, j - 1)$ and $V(i, j - 2)$, which gives the second term. These
  are our only moves, and we choose the better.]

== Filling the table

By @recurrence, a cell for three coins or more depends on three cells whose runs are two coins shorter. So we fill the
table one diagonal at a time, by increasing length of run: first the starting diagonals $V(i, i)$
and $V(i, i + 1)$, and last the corner $V(1, n)$, which is the answer. Every cell that is needed is
then ready, and there is no recursion. @filling gives this order for our row, and @table-v the
filled table.

#[
  #show figure: set block(breakable: coins.count > 10)
  #figure(
    {
      set text(size: 10pt)
      set par(justify: false)
      let entry((i, j, value)) = box[$V(#i, #j)$ = #said(value)]
      let cells = for (index, diagonal) in coins.diagonals.enumerate() {
        let shown = diagonal.map(entry)
        if shown.len() > 5 { shown = (..shown.slice(0, 3), [...], shown.last()) }
        (str(index + 1), shown.join([,#h(0.7em, weak: true) ]))
      }
      ruled(([Length], [Cells, in the order of filling]), cells, align: (center, left))
    },
    caption: [The order of filling.],
  ) <filling>
]

#figure(
  drawing("table-v", zoom: 0.75, height: 130mm),
  kind: image,
  placement: auto,
  caption: [The table $V$, with the sum for its corner. The perfect game steps down when the left
    coin is taken, and to the left when the right coin is.],
) <table-v>

The moves can be read off too. #coins.principle In the table, that is a step from the cell
$(i, j)$ to the smaller of $V(i + 1, j)$ and $V(i, j - 1)$. #said(coins.verdict)

#list(tight: false, spacing: 0.8em, ..coins.moves.map(said))

== Why it costs $O(n^2)$

There are $n - k + 1$ runs of length $k$, so the table has $n + (n - 1) + dots + 1 = n(n + 1) slash 2$
cells. Each is filled once, with at most two additions and three comparisons. Counting each of these
as one step, the time is $O(n^2)$, whereas trying every game would mean $2^(n - 1)$ of them. The
whole table also takes $O(n^2)$ memory. If only $V(1, n)$ is wanted, $O(n)$ is enough, because each
diagonal needs just one earlier diagonal.

== The linear method

Call the first player's total less the second's, under perfect play, the _margin_ $D$ of a row. If
the coins add up to $S$, the first player gets $(S + D) slash 2$. The margin can be found without
the table, from two facts. The first is a theorem of Idziaszek~#source("idziaszek"),
which we quote without
proof.

#theorem[If three neighbouring coins have the values $x <= M >= y$, then fusing them into one coin
  of value $x - M + y$ does not change the margin.] <fusion>

The idea is that whoever takes $x$ uncovers $M$ for the opponent, and takes $y$ in return, so that
the three act as one coin. When nothing is left to fuse, a row that has once stopped falling must
rise to its end. Such a row is easy to play.

#lemma[If a row first falls and then rises, then it is perfect play to take the larger end.] <valley>

#proof[Let $s_1 >= s_2 >= dots >= s_n$ be the values in order of size. What is left of the row always
  falls and then rises, so its largest coin is at an end. A player who takes that coin at move $t$
  gets at least $s_t$, since only $t - 1$ coins have gone. So the first player can be sure of
  $s_1 + s_3 + dots$, and the second of $s_2 + s_4 + dots$. Together these make up all the coins, so
  neither can force more.]

The algorithm pushes the coins on a stack from left to right, and after each push it fuses the top
three for as long as @fusion allows. Each fusion removes two coins, so there are fewer than
$n slash 2$ in all. It then plays out the row on the stack by @valley. Both passes take $O(n)$ time.

#if coins.fused.len() < coins.count [
  Our row fuses to #said(coins.fused.join(" ")). Taking
] else [
  Our row has nothing to fuse. Taking
]
the larger end at each turn gives $D$~=~#said(coins.margin). With $S$~=~#said(coins.sum), the first
player gets $(S + D) slash 2$~=~#said(coins.first), the same as $V(1, #coins.count)$ in @table-v.
