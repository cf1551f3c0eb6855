"""The process that starts, watches and ends runs for one `Sandbox`.

    harness --pipes--> supervisor --shared memory--> launcher --vfork--> program

The supervisor is the parent of every program and adopts their orphans. It drains their pipes,
samples /proc, and answers the system calls that the seccomp filter refers to it. The launcher is a
small copy of it that holds the filter and no capabilities; see `launcher`.

It runs under `python -I -S`, with this package imported as `supervisor`. So imports are relative
or from the standard library, and the slow ones (`typing`, `dataclasses`, `re`) are avoided.
"""
