# yaml-language-server: $schema=../../configs/harness.schema.json
version: 1
title: Lamps
statement: configs/lamps/statement.md
type: output-only  # a submission is a folder or zip of 1.out, 2.out, ...
limits: {time: 1s, memory: 256MiB}  # for the programs under `solutions`

input: |
  h w
  repeat h: row:word
constraints: |
  3 <= h, w <= 20
  len(row) == w
  row matches "[.#]+"

reference: solutions/lamps/greedy.py

subtasks:
  - name: halls
    points: 100
    scoring: sum
    tests:
      - file: configs/lamps/*.in

solutions:
  solutions/lamps/greedy.py: AC
  solutions/lamps/first_dark.py: 60..90
  solutions/lamps/by_hand: 50  # a folder of outputs, for the two small halls
