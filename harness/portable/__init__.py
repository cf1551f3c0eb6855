"""The code that the harness runs and that exported packages carry along.

It imports only the standard library of Python 3.9, and runs on PyPy. `harness export` copies all
of it, and writes an entry file beside it that passes in the problem as plain data.

    compare("tokens", Text(b"1  2"), Text(b"1 2\\n"), {})  # raises WrongAnswer to reject

    comparisons/, streams, difference     the built-in checkers
    protocols, testlib, endings           how other tools' programs are called and what they rule
    calling, token_reader, outcome        an author's `check`, `interact` and `validate`
    feedback, interactor                  answering a judge as a Kattis validator does
    arithmetic                            exact arithmetic on single numbers

Only exported packages run the rest:

    for_kattis, for_dmoj, for_cms, ...    what each judge calls
    case_table, unpacking, one_process    for a judge with no flags, one file, or one process
    checker, validator                    a package's checker, interactor and input validator
    built_in, functions, programs         each runs one kind of checker, interactor or validator
    input_table, constraints, values      the input description, without numpy
"""
