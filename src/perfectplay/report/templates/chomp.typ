// Sections 1 to 6: the rules of Chomp, two state-action spaces, and the proofs.

#import "style.typ": *
#import "references.typ": source

#let (arguments, games, spaces) = data.chomp

// The same words as `perfectplay chomp explain` prints.
#let claim(name) = theorem(said(arguments.at(name).claim))
#let argument(name) = proof(said(arguments.at(name).proof))

#let answers(space) = {
  set text(size: 10pt)
  let cells = for (index, line) in space.answers.enumerate() {
    let repeated = index > 0 and space.answers.at(index - 1).rows == line.rows
    (if not repeated { rows(line.rows) }, bite(line.reply), bite(line.answer), rows(line.leaves))
  }
  ruled(([B faces], [B bites], [A answers], [leaving]), cells, align: center)
}

= The rules of Chomp

A bar of chocolate has $m$ rows and $n$ columns. Its squares are named (row, column), counted from
0, and the top left square (0,0) is poisoned. Two players, A and B, take turns, and A starts. A
_bite_ at a square $(i, j)$ that is still there eats every square $(k, l)$ with $k >= i$ and
$l >= j$. Whoever eats the poison loses. Every other bite is called _safe_. Schuh gave
the game as one of divisors~#source("schuh"), and Gale in this form~#source("gale").

#figure(
  game("rules", zoom: 0.85),
  kind: image,
  caption: [A game on the 3×4 bar. The cross is the poison, the dot is the bite, and the pale
    squares are those that it eats.],
) <example>

In @example, the bite #bite(games.rules.at(0).bite) leaves an L, the reply
#bite(games.rules.at(1).bite) leaves a single column, and after #bite(games.rules.at(2).bite) only
the poison is left, so A wins. It is not a perfect game: B could have won by replying
#bites(games.rules.at(1).wins), and A should have opened with #bites(games.rules.at(0).wins).

What is left of a bar is a _position_, or _state_. No row is longer than the one above it, and we
write a position as the list of its row lengths: the L in @example is
#rows(games.rules.at(1).rows). A position is _winning_ if the player to move can force a win, and
_losing_ if the other player can. A _winning bite_ is a safe bite that leaves a losing position.

#lemma[Every position is either winning or losing. It is winning exactly when some safe bite leaves
  a losing position.] <labels>

#proof[By induction on the number of squares. The lone poison has no safe bite, and it is losing.
  In a larger position, each safe bite leaves fewer squares, and so a position that is winning or
  losing. If one of these is losing, the player to move goes there and wins. If all are winning,
  then that player must either eat the poison or hand the opponent a win.]

Swapping rows and columns turns bites into bites and fixes the poison. So a position and its _mirror
image_ have the same label, and all that is proved below about rows holds for columns too.

= The state-action space of 2×3

#let small = spaces.at("2x3")

The _state-action space_ of a bar is the graph with a node for each position that play can reach,
and an arrow for each safe bite. That of 2×3 has #small.states states and #small.bites bites, and
@space-small shows all of them.

@labels labels the graph from the bottom up. The lone poison is losing; a state with an arrow to a
losing state is winning; and a state whose arrows all lead to winning states is losing. This gives
#small.losing.len() losing states: #small.losing.map(rows).join(", ", last: " and "). Of the arrows
that leave the whole bar, only #bites(small.wins) ends in one of them. So *the first player wins
2×3, by the bite #bites(small.wins).*

The strategy is to follow a thick arrow at every turn. Then B always faces a losing state, and has
only thin arrows to choose from. @answers-small lists every case.

#block(breakable: false, grid(
  columns: (1.15fr, 1fr),
  column-gutter: 14pt,
  align: horizon,
  [#figure(
    drawing("space-2x3", height: 168mm),
    kind: image,
    caption: [The full state-action space of 2×3.],
  ) <space-small>],
  [#figure(
    answers(small),
    caption: [The strategy for 2×3, after A opens with #bites(small.wins).],
  ) <answers-small>],
))

= The strategy for 2×$n$

The losing states of 2×3 share a pattern, and it holds at every length. We count a single row as two
rows, of which the bottom one is empty. The top row is never the shorter, so it is longer by
nothing, by one, or by two or more.

#claim("two-rows") <two-rows>
#argument("two-rows")

#corollary[The first player wins the $2 times n$ bar, and $(1, n - 1)$ is the only winning bite.]

#proof[A bite in the top row leaves two equal rows, which is not a step. The bite $(1, j)$ leaves
  $[n, j]$, which is a step exactly when $j = n - 1$.]

*The strategy.* Open with $(1, n - 1)$. From then on, answer $(0, j)$ with $(1, j - 1)$, and answer
$(1, j)$ with $(0, j + 1)$. Each answer restores the step, as in @game-two-rows.

#figure(
  game("two-rows", zoom: 0.62),
  kind: image,
  caption: [The strategy for two rows. B faces a step at every turn.],
) <game-two-rows>

= The L

An _L_ is a position with no squares outside the top row and the left column. Its _legs_ are the $a$
squares to the right of the poison and the $b$ squares below it. A single line is an L with a leg of
length 0, and the lone poison has $a = b = 0$. A safe bite of an L leaves an L.

#claim("l-shape") <l-shape>
#argument("l-shape")

*The strategy.* If $a > b$, bite $(0, b + 1)$; if $b > a$, bite $(a + 1, 0)$. From then on, answer
$(0, k)$ with $(k, 0)$, and $(k, 0)$ with $(0, k)$, as in @game-l. If $a = b$ at the start, it is the
second player who copies, and wins.

#figure(
  game("l-shape", zoom: 0.68),
  kind: image,
  caption: [A makes the legs equal, and then copies each bite on the other leg.],
) <game-l>

= The state-action space of 3×3, pruned

#let large = spaces.at("3x3")

The full space of 3×3 has #large.all-states states and #large.all-bites bites, but most of it need
not be drawn. Once play reaches a single line, two rows, two columns or an L, the label follows from
@two-rows or @l-shape. @space-large stops at the #large.settled states of these kinds, and names the
result that settles each. That leaves #large.states states and #large.bites bites. Every bite of the
other #(large.states - large.settled) states is drawn, so @labels gives their labels.

#figure(
  drawing("space-3x3", height: 182mm),
  kind: image,
  placement: auto,
  caption: [The pruned state-action space of 3×3.],
) <space-large>

Only one arrow from the whole bar ends in a losing state. So *the first player wins 3×3, by the bite
#bites(large.wins).* It leaves #rows(large.leaves), an L with equal legs, and the strategy from
there is to copy each bite on the other leg. @answers-large lists every case.

#figure(
  answers(large),
  caption: [The strategy for 3×3, after A opens with #bites(large.wins).],
) <answers-large>

= Squares, and every other bar

#block(sticky: true)[Nothing in the strategy for 3×3 depends on the number 3.]

#claim("square") <square>
#argument("square")

*The strategy.* On $n times n$ with $n >= 2$, open with (1,1). From then on, answer $(0, k)$ with
$(k, 0)$, and $(k, 0)$ with $(0, k)$. By @l-shape, this wins.

#figure(game("square", zoom: 0.68), kind: image, caption: [The strategy for a square.])

For a bar of any other shape we can still say who wins, by Gale's _strategy stealing_~#source("gale"). The argument rests
on @labels: a safe bite that does not win leaves the opponent a winning bite.

#claim("stealing") <stealing>
#argument("stealing")

The proof shows that a winning bite exists, but it does not say where. It does settle one more
question about squares.

#corollary[On $n times n$ with $n >= 2$, the bite (1,1) is the only winning bite.]

#proof[A safe bite in the top row or the left column leaves a bar other than 1×1, which the opponent
  wins by @stealing. Any remaining bite but (1,1) leaves the top row, the left column and the square
  (1,1) in place. The opponent then bites (1,1), and leaves an L with equal legs.]
