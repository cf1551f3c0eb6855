"""A number says where, and how often it is sent says what: at most 6 pigeons a letter.

Letter i is two digits in base 4. The number 2i is sent as often as the high digit says, and 2i + 1
as often as the low one.
"""

from collections import Counter

job, size, *_ = input().split()
values = [int(word) for word in input().split()]
if job == "SEND":
    digits = [digit for letter in values for digit in divmod(letter, 4)]
    pigeons = [place for place, digit in enumerate(digits) for _ in range(digit)]
    print(len(pigeons))
    print(*pigeons)
else:
    counts = Counter(values)
    print(*(4 * counts[2 * i] + counts[2 * i + 1] for i in range(int(size))))
