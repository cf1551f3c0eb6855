"""Compare the song with its opening from each note afresh, in O(n²) time."""


def refrain(song: str) -> int:
    best = 0
    for start in range(1, len(song)):
        length = 0
        while length < min(start, len(song) - start) and song[length] == song[start + length]:
            length += 1
        best = max(best, length)
    return best


if __name__ == "__main__":
    for _ in range(int(input())):
        print(refrain(input()))
