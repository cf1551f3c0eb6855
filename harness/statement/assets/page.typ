// How a statement looks. pdf.py adds a call of `statements`, with the content.

#let is-proof = "proof" in sys.inputs  // a PDF/A, which cannot hold the pages of another PDF
#let has-system-fonts = sys.inputs.fonts == "system"
#let stroke = 0.5pt + luma(140)
#let shade = luma(243)
#let rule = line(length: 100%, stroke: stroke)

// Typst's own font, then the usual ones of other scripts. It finds any further one itself.
#let fonts(first, problem) = {
  let han = (ja: "JP", ko: "KR").at(problem.lang, default: "SC")
  if problem.lang == "zh" and problem.region in ("TW", "HK") { han = "TC" }
  let scripts = ("Hebrew", "Thai", "Devanagari", "Bengali", "Armenian", "Georgian", "CJK " + han)
  let others = ("Noto Serif", "Noto Naskh Arabic", ..scripts.map(name => "Noto Serif " + name))
  (..first, ..if has-system-fonts { (..others, "Noto Sans CJK " + han) })
}

#let breakable(word) = word.clusters().map(box).join(box())

// Keeps a formula or code in its own order among words that run from right to left.
#let isolated(body) = context if text.dir == rtl { box(text(dir: ltr, body)) } else { body }

#let fitted(body, most-height: 21cm) = layout(room => {
  let size = measure(body)
  let ratio = calc.min(
    1, room.width / calc.max(size.width, 1pt), most-height / calc.max(size.height, 1pt),
  )
  if ratio < 1 { scale(ratio * 100%, reflow: true, box(width: size.width, body)) } else { body }
})

#let formula(body) = context if measure(body).width < 3cm { box(body) } else { isolated(body) }
#let display-formula(body) = block(width: 100%, align(center, fitted(text(dir: ltr, body))))
#let boxed(body) = box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 4pt), $body$)

// `load` makes the image from further arguments, so that an error names the picture's file.
#let picture(load, description, width) = if width == auto {
  box(fitted(load(alt: description)))
} else {
  box(width: width, load(alt: description, width: 100%))
}

#let code(line) = isolated({
  show regex("\S{30,}"): word => breakable(word.text)
  raw(line)
})

// A line that is too long goes on, indented, in the next.
#let code-lines(lines) = {
  set text(dir: ltr)
  set align(left)
  set par(justify: false, spacing: 0.5em, leading: 0.5em, hanging-indent: 2em)
  for line in lines.split("\n") { par(code(if line == "" { " " } else { line })) }
}

#let code-block(lines) = block(width: 100%, fill: shade, inset: 7pt, code-lines(lines))
#let quotation(body) = pad(x: 2em, body)

#let ruled(sides, lines) = align(center, {
  set par(justify: false)
  let whole = table(
    columns: sides.len(),
    align: sides,
    table.header(..lines.first().map(strong)),
    ..lines.slice(1).flatten(),
  )
  // Many columns leave no room to break lines, so the table shrinks.
  if sides.len() > 8 { fitted(whole) } else { whole }
})

#let sample(caption, headings, lines) = {
  if caption != "" { block(sticky: true, below: 0.6em, strong(caption)) }
  let length = lines.map(line => calc.max(..line.map(x => (x + "").split("\n").len()))).sum()
  set text(dir: ltr)
  block(breakable: length > 15, table(
    columns: (1fr,) * headings.len(),
    align: left,
    inset: (x, y) => (x: 7pt, y: if y > 0 and lines.len() > 1 { 3.5pt } else { 6pt }),
    table.header(..headings.map(strong)),
    ..lines.flatten().map(lines => if lines != none { code-lines(lines) }),
  ))
}

#let in-language(problem, body) = {
  set text(lang: problem.lang, region: problem.region, dir: problem.dir)
  set text(font: fonts(("Libertinus Serif",), problem), fallback: has-system-fonts)
  show raw: set text(font: fonts(("DejaVu Sans Mono",), problem), size: 1.05em)
  show math.equation: set text(
    font: fonts(("New Computer Modern Math", "Libertinus Serif"), problem), dir: ltr,
  )
  body
}

#let name-of(problem) = if problem.label != "" { isolated(problem.label) + ". " } + problem.title

#let problem-pages(problem) = {
  pagebreak(weak: true)
  if problem.pages == () {
    align(center, {
      heading(level: 1, name-of(problem))
      let facts = problem.facts.map(((label, value)) => box[#label: #strong(isolated(value))])
      facts.join(h(2em))
    })
    rule
    problem.body
  }
  for (name, number) in problem.pages {
    page(margin: 0pt, footer: none, {
      if number == 1 { place(hide(heading(level: 1, name-of(problem)))) }
      if not is-proof { image(name, page: number, width: 100%, height: 100%, fit: "contain") }
      place(bottom + right, pad(8mm, context counter(page).display()))
    })
  }
}

#let statements(title, problems) = {
  let first = problems.first()
  set document(title: if title == none { first.title } else { title })
  set document(date: none) if not is-proof
  set page(paper: "a4", margin: (x: 2.2cm, y: 2.4cm), numbering: "1 / 1")
  set text(size: 11pt, number-type: "lining")
  set par(justify: true)
  set table(stroke: stroke, inset: (x: 7pt, y: 6pt), fill: (x, y) => if y == 0 { shade })
  show heading.where(level: 1): set text(size: 20pt)
  show heading.where(level: 1): set block(below: 0.8em)
  show heading.where(level: 2): set block(above: 1.3em, below: 0.8em)
  show heading: set par(justify: false)
  show heading: it => { show regex("[!-~]{30,}"): word => breakable(word.text); it }
  show link: underline
  if title != none {
    in-language(first, page(numbering: none, {
      set par(justify: false)
      v(4cm)
      align(center, text(size: 28pt, strong(title)))
      v(2cm)
      set text(size: 13pt)
      show outline.entry: set block(above: 1em)
      show link: it => it.body
      pad(x: 1.5cm, outline(title: none))
    }))
  }
  for problem in problems {
    in-language(problem, {
      set page(header: align(center, text(size: 9pt, [#title --- #name-of(problem)]))) if (
        title != none and problem.pages == ()
      )
      problem-pages(problem)
    })
  }
}
