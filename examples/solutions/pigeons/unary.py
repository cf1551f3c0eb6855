"""Sends the number i as often as letter i says. It is always right, but takes up to 15n pigeons."""

job, size, *_ = input().split()
values = [int(word) for word in input().split()]
if job == "SEND":
    print(sum(values))
    print(*(place for place, letter in enumerate(values) for _ in range(letter)))
else:
    print(*(values.count(place) for place in range(int(size))))
