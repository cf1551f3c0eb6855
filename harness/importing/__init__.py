"""Turns another judge's package into a problem of the workspace.

    imported = import_package(session, "bridges.zip")

It works from the loaded `Problem`, so one writer serves every format. The problem is drafted in a
temporary folder, read back and compared with the package before the workspace gets a file.
"""
