# yaml-language-server: $schema=harness.schema.json
version: 1
title: Candy Triangle
statement: configs/triangle/statement.md
limits: {time: 2s, memory: 256MiB}

input: |
  N B R
  G[N][N]
constraints: |
  1 <= N <= 1500
  1 <= B, R <= N
  1 + (R-1)*B <= N
  1 <= G <= 10^6

reference: solutions/triangle/reference.py
brute: solutions/triangle/brute.py

# Cheap tests come first in each subtask, so that most wrong solutions stop early.
subtasks:
  - name: samples
    points: 0
    tests:
      - file: configs/triangle/sample.in

  - name: small
    points: 20
    constraints: N <= 500
    tests:
      # The least sizes, one row, and bases as wide as the grid.
      - random N=1 B=1 R=1 G=1
      - all_lengths N=9 B=9 R=1
      - ramp N=3 B=1 R=1 toward=right_corner
      - ramp N=2 B=1 R=2 toward=top_corner
      - ramp N=12 B=11 R=2 toward=slanted_side
      - random N=16 B=2 R=3 G=1..2
      # The exact shape, for heights on both sides of where doubling or growing by half steps.
      - spikes N=30 B=6 R=2
      - spikes N=40 B=3 R=4,5,7
      - spikes N=45 B=1 R=9,14
      - spikes N=75 B=2 R=16,17
      - crater N=22 B=3 R=8 peak=top_corner,left_side,slanted_side
      - crater N=20 B=1 R=20 peak=left_corner,right_corner
      # From here on, the brute force is too slow.
      - ramp N=max B=1 R=167 toward=left_side
      - spikes N=261 B=2 R=64
      - spikes N=max B=1 R=212
      - ramp N=257 B=1 R=129 toward=right_corner
      - random N=max B=130 R=3
      - random N=max B=500 R=1
      - crater N=max B=1 R=500 peak=hole
      - crater N=max B=499 R=2 peak=bottom_side
      - ramp N=499 B=2 R=250 toward=right_corner
      # Middling steps with middling heights, and a long window over falling values.
      - random N=max B=18 R=19 shape=uniform
      - spikes N=max B=40 R=6
      - ramp N=max B=300 R=2 toward=left_side
      - auto

  - name: full
    points: 80
    includes: [samples, small]
    tests:
      # Much work for O(N² R) methods, and noise that makes their branches hard to predict.
      - ramp N=max B=1 R=600 toward=bottom_side
      # Heights, widths and shifts that the small subtask cannot reach.
      - spikes N=max B=1 R=712
      - ramp N=max B=2 R=256 toward=left_side
      - ramp N=1201 B=4 R=257 toward=right_corner
      - ramp N=1100 B=1 R=1025 toward=slanted_side
      - ramp N=1200 B=1 R=1150 toward=bottom_side
      - random N=1450 B=4 R=350 shape=uniform
      - random N=501 B=7 R=20
      - crater N=max B=1 R=1500 peak=hole
      - crater N=max B=1499 R=2 peak=bottom_side
      # The largest input and output.
      - random N=max B=1500 R=1 G=1000000
      # Wide triangles, from the flattest to the steepest, with room for many places.
      - ramp N=max B=1100 R=2 toward=left_side
      - random N=max B=600 R=3 shape=uniform
      - random N=1300 B=270 R=5 shape=uniform
      - random N=1300 B=135 R=9 shape=uniform
      - random N=max B=67 R=18 shape=uniform
      - random N=max B=35 R=34 shape=uniform
      - random N=1400 B=17 R=66 shape=uniform
      - random N=max B=9 R=130 shape=uniform
      - random N=1200 B=3 R=260 shape=uniform
      - random N=1300 B=2 R=515 shape=uniform
      - ramp N=1100 B=2 R=520 toward=right_corner
      # Small triangles on a large grid, where nearly every cell has an answer of its own.
      - random N=max B=1 R=1,2 shape=uniform
      - random N=1100 B=100 R=4 shape=uniform
      - random N=1100 B=11 R=12 shape=uniform
      - spikes N=1100 B=3 R=45
      - auto count=12

solutions:
  solutions/triangle/reference.py: AC
  solutions/triangle/optimized.py: AC
  solutions/triangle/optimized.cpp: AC
  solutions/triangle/brute.py: {samples: AC, small: TLE, full: TLE}
  solutions/triangle/every_height.py: {samples: AC, small: AC, full: MLE}
  solutions/triangle/row_deques.cpp: {samples: AC, small: AC, full: TLE}
  solutions/triangle/hollow_doubling.py: {samples: AC, small: WA, full: WA}
  solutions/triangle/outline_only.py: {samples: AC, small: WA, full: WA}
  solutions/triangle/skipped_columns.py: {samples: WA, small: WA, full: WA}
  solutions/triangle/two_rows_first.py: {samples: AC, small: WA, full: WA}
