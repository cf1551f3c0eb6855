"""Each pigeon carries a letter and its place. Beyond 16 letters, the two do not fit in a byte."""

job, size, *_ = input().split()
values = [int(word) for word in input().split()]
if job == "SEND":
    print(size)
    print(*(16 * place + letter for place, letter in enumerate(values)))
else:
    print(*(number % 16 for number in values))
