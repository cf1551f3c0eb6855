# yaml-language-server: $schema=../../configs/harness.schema.json
version: 1
title: Rain Barrels
statement: configs/barrels/statement.md
limits: {time: 500ms, memory: 256MiB}

input: |
  n q
  repeat n: floor:real area
  rain[q]:real
constraints: |
  1 <= n, q <= 5000
  0 <= floor <= 1000
  1 <= area <= 1000
  0 < rain <= 10^9
  decimals(floor), decimals(rain) == 2

checker: {use: floats, absolute: 1e-6, relative: 1e-6}
reference: solutions/barrels/stages.py
brute: solutions/barrels/brute.py

subtasks:
  - name: samples
    points: 0
    tests:
      - file: configs/barrels/sample.in

  - name: few
    points: 40
    constraints: n, q <= 30
    includes: [samples]
    tests:
      - random n=1 q=1 floor=min area=max rain=min
      - random n=1 q=1 floor=max area=min rain=max
      - random n=max q=max rain=0.01..5000 count=2
      - near_floors n=max q=max

  - name: full
    points: 60
    includes: [few]
    tests:
      - random n=max q=max shape=floor:reversed
      - random n=max q=max floor=0..0.05
      - near_floors n=max q=max

solutions:
  solutions/barrels/stages.py: AC
  solutions/barrels/brute.py: {few: AC, full: TLE}
  solutions/barrels/all_wet.py: WA
  solutions/barrels/six_digits.py: WA
