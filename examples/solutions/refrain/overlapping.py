"""Wrong on purpose: it lets the refrain come again before the opening has ended."""


def refrain(song: str) -> int:
    low, high = 0, len(song)
    while high - low > 1:
        length = (low + high) // 2
        low, high = (length, high) if song[:length] in song[1:] else (low, length)
    return low


if __name__ == "__main__":
    for _ in range(int(input())):
        print(refrain(input()))
