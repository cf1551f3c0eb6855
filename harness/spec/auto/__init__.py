"""The recipe `auto`: a whole test set that follows from a description and its constraints.

    for idea in ideas.chosen(spec, (), count=40):         # needs no numpy, and draws nothing
        table = draw.draw_idea(spec, (("only", idea.name),), Rng(1))

`parts` sorts the variables by what they are for, and `ideas` lists the tests worth making of
them. To draw an idea, `pins` turns it into keys of `random`. `editor` then changes the drawn
values, where the constraints allow, by the rewrites of whole `texts`, the `patterns` within one
variable and the `relations` between two.

`only=any` picks one of all the ideas by the seed. With further keys such as `n=1..8`, that gives
a search everything that `auto` knows, at any size.
"""
