// The works that the report cites. `source("gale")` gives the number of one, as a link.

#import "style.typ": data

#let chomp-works = (
  schuh: [F. Schuh. Spel van delers. _Nieuw Tijdschrift voor Wiskunde_ 39 (1952), 299–304.],
  gale: [D. Gale. A curious Nim-type game. _American Mathematical Monthly_ 81 (1974), 876–879.],
  zeilberger: [D. Zeilberger. Three-rowed Chomp. _Advances in Applied Mathematics_ 26 (2001),
    168–179.],
  byrnes: [S. Byrnes. Poset game periodicity. _Integers_ 3 (2003), \#G3.],
  brouwer: [Brouwer, Horváth, Molnár-Sáska and Szabó. On three-rowed Chomp. _Integers_ 5 (2005),
    \#G07.],
  sheiner: [E. Sheiner. Unique winning opening move in three-row Chomp. arXiv:2605.23837 (2026).],
  padhi: [J. S. Padhi. Solutions to five challenge problems in enumerative and algorithmic
    combinatorics, with an account of the human–machine methodology employed. arXiv:2608.11290
    (2026).],
  kitatai: [Kitatai. chomp-memoized-search. github.com/Kitatai/chomp-memoized-search (2025).],
)
#let coins-works = (
  idziaszek: [T. Idziaszek. An optimal algorithm for calculating the profit in the coins in a row
    game.],
)
#let works = (:) + if "chomp" in data { chomp-works } + if "coins" in data { coins-works }

#let source(name) = {
  let number = works.keys().position(key => key == name) + 1
  link(label("work-" + name), "[" + str(number) + "]")
}

#let references = {
  heading(numbering: none)[References]
  set text(size: 9.5pt)
  set par(justify: false)
  enum(numbering: "[1]", ..works.pairs().map(((name, work)) => [#work#metadata(none)#label("work-" + name)]))
}
