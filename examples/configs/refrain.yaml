# yaml-language-server: $schema=../../configs/harness.schema.json
version: 1
title: Refrain
statement: configs/refrain/statement.md
limits: {time: 500ms, memory: 256MiB}

input: |
  t
  repeat t:
    song:word
constraints: |
  1 <= t <= 10^4
  song in "a-z"
  total(len(song)) <= 50000

reference: solutions/refrain/matches.py
brute: solutions/refrain/brute.py

subtasks:
  - name: samples
    points: 0
    tests:
      - file: configs/refrain/sample.in

  - name: short
    points: 30
    constraints: total(len(song)) <= 200
    includes: [samples]
    tests:
      - random t=1 song=1
      - random t=max
      - random t=20 song=1..10:ab count=2  # lengths, then letters
      - random t=1 song=max shape=periodic,all_equal

  - name: full
    points: 70
    includes: [short]
    tests:
      - random t=max song=1..5:ab
      - random t=1 song=max shape=all_equal,fibonacci
      - random t=5 shape=partition+periodic  # five songs share the total
      - random t=1 song=4096 shape=thue_morse  # defeats wrapping_hash.cpp
      - near_miss song=max

solutions:
  solutions/refrain/matches.py: AC
  solutions/refrain/brute.py: {short: AC, full: TLE}
  solutions/refrain/overlapping.py: WA
  solutions/refrain/wrapping_hash.cpp: {short: AC, full: WA}
