"""Does what the input's first line says, then prints "ok". The second line is the argument."""

import mmap
import os
import sys
import threading
import time

MIB = 1 << 20


def descend(depth):
    return descend(depth - 1) + 1 if depth else 0


def spin():
    start = time.time()
    while time.time() < start + 20:
        pass


def in_threads(count, work):
    threads = [threading.Thread(target=work) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def attempt(action):
    try:
        action().close()
    except OSError:
        return
    print("allowed")


mode, text = input(), input()
n = int(text) if text.isdigit() else 0
sys.setrecursionlimit(n + 1000 if mode.startswith("recurse") else 1000)

if mode == "allocate":
    kept = [1] * (n * MIB // 8)
elif mode == "grow":
    kept = [b"x" * (MIB // 16 + i % 2) for i in range(n * 16)]
elif mode == "churn":
    kept = [None] * 1024
    for i in range(n * 16):
        kept[i % 1024] = [i] * (MIB // 128)
elif mode == "reserve":
    mmap.mmap(-1, n * MIB, mmap.MAP_PRIVATE)[n] = 1
elif mode == "recurse":
    assert descend(n) == n
elif mode == "recurse_in_thread":
    reached = []
    in_threads(1, lambda: reached.append(descend(n)))
    assert reached == [n]
elif mode == "sleep":
    time.sleep(n)
elif mode == "spin":
    spin()
elif mode == "spin_in_threads":
    in_threads(n, spin)
elif mode in ("flood", "chatter"):
    for _ in range(n * 16):
        print(" " * (MIB // 16), file=sys.stdout if mode == "flood" else sys.stderr)
elif mode == "exit":
    print("last words", file=sys.stderr)
    exit(n)
elif mode == "crash":
    raise ValueError("last words")
elif mode == "garble":
    sys.stdout.buffer.write(b"\xff\x1b[2J")
elif mode == "shell" and os.system(text):
    print("failed")
elif mode in ("read", "write"):
    attempt(lambda: open(text, mode[0]))  # noqa: SIM115
elif mode == "connect":
    import socket

    attempt(lambda: socket.create_connection(("127.0.0.1", n)))
print("ok", end="\r\n" if mode == "crlf" else "\n")
