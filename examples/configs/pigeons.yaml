# yaml-language-server: $schema=../../configs/harness.schema.json
version: 1
title: Pigeons
statement: configs/pigeons/statement.md
type: multi-pass  # checkers/pigeons.py makes the second pass's input
passes: 2
limits: {time: 1s, memory: 256MiB}

input: |
  "SEND" n
  letter[n]
constraints: |
  1 <= n <= 128
  0 <= letter <= 15

reference: solutions/pigeons/counts.py

subtasks:
  - name: samples
    points: 0
    tests:
      - file: configs/pigeons/sample.in

  - name: short
    points: 30
    constraints: n <= 16
    includes: [samples]
    tests:
      - random n=1 letter=min
      - random n=max
      - random n=max letter=max  # the most pigeons, for a code that counts

  - name: full
    points: 70
    includes: [short]
    tests:
      - random n=max
      - random n=max letter=max

solutions:
  solutions/pigeons/counts.py: AC
  solutions/pigeons/unary.py: 50
  solutions/pigeons/tagged.py: {short: AC, full: WA}
  solutions/pigeons/in_order.py: WA
