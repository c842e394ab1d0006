// How the blocks of a question's Markdown look.
// What is labelled <data> is repeated on a later page whose parts need it.
#let faint = luma(80)
#let shade = luma(244)
#let rule = 0.5pt + luma(60)
#let small(body) = text(0.85em, fill: faint, body)

#let formula(alt, equation) = math.equation(alt: alt, equation.body)

// Typst lets a formula reach into most of the gap between lines, where two fractions collide.
#let tall(body) = text(top-edge: "bounds", bottom-edge: "bounds", body)

// `pieces` cannot wrap, so the formula shrinks until the widest fits on a line.
#let fitted(..pieces, body) = context {
  let room = page.width - 40mm - 7em.to-absolute()
  let widest = calc.max(..pieces.pos().map(piece => measure(piece).width))
  text(calc.min(1, room / widest) * 1em, body)
}

// Formulas on lines of their own are inline all the same, because only those can wrap.
#let displayed(body) = [#block(width: 100%, align(center, body))<data>]
#let working(body) = block(inset: (left: 3em), h(-2em) + body)

#let plot(svg, width, alt) = [#block(width: 100%, align(center, layout(room => image(
  bytes(svg), format: "svg", alt: alt, width: calc.min(room.width, width * (text.size / 11pt)),
))))<data>]

// The paragraph before a table, a figure or a printout stays on its page.
#let lead-in(body) = block(width: 100%, sticky: true, body + parbreak())

#let mono(words) = text(0.84em, font: "DejaVu Sans Mono", ligatures: false, words)

// A short path or model formula is not broken over two lines.
#let code(words) = if words.len() < 45 and (" " in words or "/" in words) { box(mono(words)) } else { mono(words) }

#let printout(output) = {
  let lines = output.replace("\t", "  ").split("\n")
  let columns = calc.max(1, ..lines.map(line => line.clusters().len()))
  [#block(width: 100%, fill: shade, inset: 0.7em, breakable: lines.len() > 35, layout(room => {
    set text(calc.max(6pt, calc.min(0.95 * text.size, room.width / columns / 0.51)))
    set par(leading: 0.4em)
    mono(lines.join("\n"))
  }))<data>]
}

// No less than the width of a line of content, in em. What is tall counts as too wide.
#let span(body) = if body.has("text") { 0.56 * body.text.len() } else if body.has("alt") {
  0.56 * body.alt.len()
} else if body.has("children") { body.children.map(span).sum(default: 0) } else if body.has("body") {
  1.2 * span(body.body)
} else if body.has("child") and body.child.func() == text { span(body.child) } else { 99 }

#let data-table(aligns, header, ..cells) = {
  let rows = (header + cells.pos()).chunks(aligns.len())
  let width = range(aligns.len()).map(at => calc.max(..rows.map(row => span(row.at(at)))) + 1.2).sum()
  let set-with(gap, heights) = table(
    columns: aligns.len(), rows: heights, align: aligns, stroke: none, inset: (x: gap, top: 0.36em, bottom: 0.46em),
    table.hline(stroke: 0.8pt), table.header(..header), table.hline(stroke: 0.4pt),
    ..cells, table.hline(stroke: 0.8pt),
  )
  [#block(width: 100%, breakable: rows.len() > 15, layout(room => align(center, {
    if width * 0.95 * text.size < room.width {
      // No cell can wrap, and rows of a known height are set far more quickly.
      text(0.95em, set-with(0.6em, (1.52em,) * rows.len()))
    } else {
      // A table of few columns wraps its cells. One of many holds numbers, which cannot wrap.
      let fit = if aligns.len() > 5 { room.width / measure(set-with(0.35em, ())).width } else { 2 }
      text(calc.clamp(fit, 0.55, 0.95) * 1em, set-with(if fit > 1.25 { 0.6em } else { 0.35em }, ()))
    }
  })))<data>]
}
