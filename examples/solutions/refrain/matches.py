"""Find how far the song matches its opening from each note (the Z-function), in O(n) time.

A match that starts after `start` notes counts for at most `start`, or it would overlap the opening.
"""


def refrain(song: str) -> int:
    matched = [0] * len(song)
    left = right = 0  # song[left:right] is the match that ends furthest on
    for start in range(1, len(song)):
        length = min(matched[start - left], right - start) if start < right else 0
        while start + length < len(song) and song[length] == song[start + length]:
            length += 1
        matched[start] = length
        if start + length > right:
            left, right = start, start + length
    return max(map(min, enumerate(matched)))


if __name__ == "__main__":
    for _ in range(int(input())):
        print(refrain(input()))
