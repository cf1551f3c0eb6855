# yaml-language-server: $schema=../../configs/harness.schema.json
version: 1
title: Tolls
statement: configs/tolls/statement.md
limits: {time: 500ms, memory: 256MiB}

input: |
  n q
  toll[n]
  repeat n-1: u v
  repeat q:
    one of:
      change = SET town x
      trip = TRIP a b
constraints: |
  1 <= n, q <= 30000
  0 <= toll, x <= 10^9
  1 <= u, v, town, a, b <= n
  tree(n, u, v)
  count(trip) >= 1

reference: solutions/tolls/fenwick.cpp
brute: solutions/tolls/brute.py

subtasks:
  - name: samples
    points: 0
    tests:
      - file: configs/tolls/sample.in

  - name: small
    points: 20
    constraints: n, q <= 100
    includes: [samples]
    tests:
      - random n=1 q=1 toll=min
      - random n=2 q=max toll=max x=min
      - random n=max-1 q=max count=2
      - random n=max q=max shape=path,star,binary
      - random n=max q=max x=max town=max a=max b=max  # one test can reach many limits

  - name: fixed
    points: 30
    constraints: count(change) == 0
    tests:
      - random n=1 q=1 toll=min
      - random n=100 q=100 count=2
      - random n=max q=1 toll=max a=max b=max
      - far_trips n=max q=max changes=0

  - name: full
    points: 50
    includes: [small, fixed]
    tests:
      - random n=max q=10 town=max
      - random n=max q=max shape=binary  # the most chains on a route
      - far_trips n=max q=max changes=0.3 dead_ends=15000

solutions:
  solutions/tolls/fenwick.cpp: AC
  solutions/tolls/brute.py: {small: AC, fixed: TLE, full: TLE}
  solutions/tolls/climbing.cpp: {small: AC, fixed: TLE, full: TLE}
  solutions/tolls/through_first.py: WA
