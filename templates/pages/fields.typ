// Answer fields. Each takes a part's label, such as 2c, and puts it beside the place to write.
// An option is (key, label, text, right), and an item is (label, text, options).
// Typst lays a grid's cells out three times over, so the commonest pieces are placed by hand.
#let tick-box(ticked) = square(
  width: 1em, stroke: rule, inset: 0.17em, if ticked { square(width: 100%, fill: black) },
)

#let caption(label, instruction) = text(weight: "bold", label) + h(0.6em) + small(instruction)

#let answer-box(label, instruction, width) = block(width: 100%, height: 2.4em, {
  place(right, rect(width: width, height: 100%, stroke: rule))
  place(right + horizon, dx: -width - 0.6em, text(weight: "bold", label))
  let indent = 1.5em + 0.6em * label.len()
  place(right + horizon, dx: -width - indent, block(width: 100% - width - indent, small(instruction)))
})

#let writing-box(label, height, dotted: false) = {
  let dots = (paint: luma(120), thickness: 1pt, cap: "round", dash: (0pt, 5mm))
  let (step, stroke) = if dotted { (5mm, dots) } else { (8.5mm, 0.3pt + luma(190)) }
  block(below: 0.5em, strong(label))
  rect(width: 100%, height: height, stroke: rule, inset: (x: 2mm, y: 0mm), {
    for at in range(1, int(height / step + 0.5)) { place(dy: at * step, line(length: 100%, stroke: stroke)) }
  })
}

#let worded(option) = if option.label == "" { option.text } else [#option.label~#option.text]

// Short options share a line.
#let ticks(options, in-line: false) = if in-line {
  let tick(option) = box(box(baseline: 0.15em, tick-box(option.right)) + h(0.5em) + worded(option))
  par(leading: 0.8em, options.map(tick).join([#h(1.6em, weak: true)#sym.zws]))
} else {
  for option in options {
    let indent = if option.label == "" { 1.6em } else { 3.1em }
    block(spacing: 0.75em, breakable: false, inset: (left: indent), {
      place(dx: -indent, dy: -0.15em, tick-box(option.right))
      if option.label != "" { place(dx: -1.5em, option.label) }
      option.text
    })
  }
}

#let tick-table(items, legend) = {
  if legend != () {
    grid(columns: (1.8em, 1fr), row-gutter: 0.6em, ..legend.map(o => (o.label, o.text)).flatten())
  }
  let options = items.first().options
  table(
    columns: (2.4em, 1fr, ..options.map(option => 1.5em + 0.45em * option.key.clusters().len())),
    align: (x, y) => if x > 1 { center + horizon } else { left + horizon },
    stroke: (x, y) => (bottom: if y == 0 { rule } else { 0.3pt + luma(170) }),
    inset: (x, y) => (left: if x > 0 { 0.5em } else { 0em }, right: 0.4em, y: 0.45em),
    table.header([], [], ..options.map(option => text(0.9em, option.key))),
    ..items.map(item => (
      item.label, item.text, ..item.options.map(option => tick-box(option.right)),
    )).flatten(),
  )
}

#let gap-ticks(items) = grid(columns: (2.2em, 1fr), row-gutter: 1em, ..items.map(item => (
  move(dy: if item.text == [] and item.short { 0.15em } else { 0em }, item.label),
  [#if item.text != [] { block(below: 0.6em, item.text) }#ticks(item.options, in-line: item.short)],
)).flatten())

// The boxes to tick, if the field has any.
#let choices(field) = if field.shape == "table" {
  tick-table(field.items, field.legend)
} else if field.shape == "gaps" {
  gap-ticks(field.items)
} else if field.options != () {
  ticks(field.options, in-line: field.short)
}

// `room` is space for working, or more space to write in.
#let answer-field(label, field, points, room) = {
  if field.shape in ("short", "long") {
    v(room)
    answer-box(label, field.instruction, if field.shape == "short" { 11em } else { 50% })
  } else if field.shape in ("essay", "drawing") {
    let least = if field.shape == "drawing" { 90mm } else { 34mm }
    let height = calc.max(least, calc.min(points * 4.4 * text.size, 150mm))
    writing-box(label, height + room, dotted: field.shape == "drawing")
  } else {
    block(below: 0.7em, caption(label, field.instruction))
    choices(field)
    v(room)
  }
}
