"""Makes statements: an author's Markdown with the limits, constraints and samples of the config.

    samples = samples_of(jury, scheduler)
    statement = compose(problem, "en", samples)
    pdf = to_pdf([statement])

`markdown.py` reads the author's text, with `formulas.py` and `pictures.py`. `document.py` puts the
config's parts among it, in the `words.py` of its language. `html.py` and `pdf.py` write the result.
"""
