"""The supervisor: the process that starts, watches and ends the runs of one `Sandbox`.

    harness --orders--> supervisor --orders--> launcher --vfork--> program
            <-replies--            <-replies--                        |
                                   <-- stdout, stderr, notifications -'

Processes. The harness starts one supervisor for each `Sandbox`, at its first run. The supervisor
forks once, to start the launcher, `../launcher.c`, with no capabilities and under the seccomp
filter. For each run the launcher makes a process that takes a process group of its own, sets its
resource limits and Landlock rules, and becomes the program. Where there is no launcher, the
supervisor forks for each run and takes the same steps in Python. Quick runs of a Python script are
instead copies of a fork server, `../python_server.py`, that has already imported its modules.

Pipes. The supervisor reads an order from its stdin, carries it out, and writes one reply to its
stdout. A program's stdin is a file. Its stdout and stderr are pipes to the supervisor, which counts
and saves what comes. In an interactive run both programs read from pipes too, and the supervisor
passes each one's output to the other. A `Service` has its stdin and stdout piped straight to the
harness. System calls that the filter cannot decide, such as `fork`, wait for the supervisor's
answer on a seccomp notification descriptor. Signals reach it as bytes on a pipe.

A run. One poll loop waits on all of these, and samples CPU time and memory from /proc.
When the program exits or passes a bound, the supervisor kills its process group and replies with
the measurements. When its own stdin closes, it ends any run, removes its folder and exits.

    main, loop, wire                the orders; the poll loop; the messages to and from the harness
    run, process_group, dialogue    one run's bounds; its processes; an interactive run
    quick, fork_servers, affinity   runs that keep their set-up
    run_folder, folders, streams    the files that a run leaves; what is kept of its output
    launcher, forker                starting a program: the fast way, and the portable one
    confine, landlock, seccomp, notifications, features     what a run may do
    libc, procfs, syscalls          the system underneath

It runs under `python -I -S`, with this package imported as `supervisor`. So imports are relative
or from the standard library, and the slow ones (`typing`, `dataclasses`, `re`) are avoided.
"""
