"""The same jobs on Dask workers, which share no disk with the client.

A job names its files by digest. A worker that lacks some says so and is sent them; files that a
result names are fetched back. `client` is the back end, and `station` is a worker's side of it.
`saving` keeps results for `--resume`.
"""
