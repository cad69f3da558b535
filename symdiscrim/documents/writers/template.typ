// The page, and the functions that the PDF writer calls.

#let setup(lang, cjk, body) = {
  set page(paper: "a4", margin: (x: 22mm, y: 16mm), numbering: "1")
  set text(lang: lang, size: 10.5pt, font: ("New Computer Modern", ..cjk))
  set par(justify: false, leading: 0.7em, spacing: 0.95em)
  set math.mat(row-gap: 0.35em, column-gap: 0.8em)
  set math.cases(gap: 0.5em)
  set table(stroke: none, inset: (x: 0.5em, y: 0.4em))
  show math.equation: set text(font: ("New Computer Modern Math", "New Computer Modern", ..cjk))
  show math.equation.where(block: true): set block(breakable: false, spacing: 0.9em)
  show heading: set block(above: 1.3em, below: 0.9em)
  show table: set par(leading: 0.55em)
  body
}

// An equation so long that a page may end inside it.
#let breakable(body) = {
  show math.equation.where(block: true): set block(breakable: true)
  body
}

// A paragraph with its label before it, and its marks at the right.
#let marked(label, body, marks, sticky) = block(sticky: sticky, above: if label == [] { 1em } else { 1.4em }, grid(
  columns: (if label == [] { 0em } else { auto }, 1fr, auto),
  box(inset: (right: 0.6em), label), body, box(inset: (left: 1em), marks),
))

// A frame that keeps the baseline of the formula inside it.
#let boxed(body) = {
  let framed = text(top-edge: "bounds", bottom-edge: "bounds", $display(body)$)
  math.class("normal", box(stroke: 0.5pt, inset: 0.35em, framed))
}

#let shape(height, lines: (), stroke: none, fill: none, curved: false, places: ()) = {
  for (dx, dy) in places {
    let at((x, y)) = ((x + dx) * 1pt, (height - y - dy) * 1pt)
    let path = lines.map(line => {
      let (start, ..rest) = line.map(at)
      let steps = if curved { rest.chunks(3).map(arc => curve.cubic(..arc)) } else { rest.map(curve.line) }
      (curve.move(start), ..steps) + if fill != none { (curve.close(mode: "straight"),) }
    })
    place(top + left, curve(stroke: stroke, fill: fill, fill-rule: "even-odd", ..path.join()))
  }
}

#let picture(width, height, shapes, labels) = box(width: width * 1pt, height: height * 1pt, {
  set text(size: 9.5pt)
  for each in shapes { shape(height, ..each) }
  for (x, y, anchor, body) in labels {
    let (side, shift) = (left: (left, 0), right: (right, width)).at(anchor, default: (center, width / 2))
    let turned = if anchor == "up" { rotate(-90deg, body) } else { body }
    place(side + horizon, dx: (x - shift) * 1pt, dy: (height / 2 - y) * 1pt, turned)
  }
})
