"""Jobs, and the workers that do them.

A job is plain data (digests, arguments, limits) with a `run(worker)` method. A worker is a thread
that mostly waits on two kinds of process of its own: a sandbox for whole programs, and a host for
authors' Python functions and for heavy work on parsed inputs.
"""
