"""The process that starts, watches and ends runs for one `Sandbox`.

    harness --pipes--> supervisor --shared memory--> launcher --vfork--> program

The supervisor is the parent of every program and adopts their orphans. It drains their pipes,
samples /proc, and answers the system calls that the seccomp filter refers to it. The launcher is a
small copy of it that holds the filter and no capabilities.

    boot, serve, loop          the process, its orders and its events
    run, family, relay         one program's bounds; its processes; a dialogue between two
    quick, servers, affinity   runs that keep their set-up; copies of a Python fork server
    workplace, folders         the files that a run leaves
    streams, wire              what is kept of its output; the messages to and from the harness
    launcher, chain, forker    starting a program: the fast way, and the portable one
    confine, landlock, seccomp, referrals, features       what a run may do
    libc, procfs, syscalls     the system underneath

It runs under `python -I -S`, with this package imported as `supervisor`. So imports are relative
or from the standard library, and the slow ones (`typing`, `dataclasses`, `re`) are avoided.
"""
