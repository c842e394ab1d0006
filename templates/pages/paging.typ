// Break an exam into pages, so that every part has its data in view and no page is left bare.
//
// A piece is never split. It has
//   texts:   the heading, statement and shared text that come first; later parts may need them
//   body:    a function from spare room to the rest
//   stretch: its share of a page's spare room, which becomes space for working
//   opens:   whether a question starts with it
//   fresh:   whether it starts a stage of a case, which needs nothing that came before
//   name:    its question's name
//   filler:  what takes the room if it is left on a page by itself
//   recalls: whether a page that starts with it repeats its question's earlier texts
#let piece(..texts, body: _ => none, stretch: 0, opens: true, fresh: false, name: none, filler: none, recalls: true) = (
  texts: texts.pos().filter(text => text != none),
  body: body, stretch: stretch, opens: opens, fresh: fresh, name: name, filler: filler, recalls: recalls,
)

#let whole(body) = block(width: 100%, spacing: 0pt, body)

#let data-in(body) = if body.at("label", default: none) == <data> { (body,) } else if body.func() == block and body.has("body") {
  data-in(body.body)
} else {
  body.at("children", default: ()).map(data-in).sum(default: ())
}

// A text as it is repeated: whole, or only the first `count` blocks of its data.
#let excerpt(text, count) = if count == none { text } else {
  v(0.6em) + data-in(text).slice(0, count).join()
}

// As tall as `body`, and quicker to lay out.
#let skeleton(body) = {
  show place: none
  show table: it => if it.rows.len() > 0 { block(height: it.rows.sum()) } else { it }
  body
}

#let total(sources) = sources.map(source => source.size).sum(default: 0)

// Each piece's height as a share of the page, and what a page that starts with it repeats. That is
// all the question's texts if they are short. Otherwise it `must` repeat the latest data, unless
// it has new data, and `may` repeat the statement and the text before that where there is room.
#let survey(pieces, width, height) = {
  let share(body) = measure(skeleton(whole(body)), width: width).height / height
  let earlier = ()
  for (at, piece) in pieces.enumerate() {
    if piece.opens or piece.fresh or not piece.recalls { earlier = () }
    let (size, brought) = (share((piece.body)(0pt)), ())
    for (nth, text) in piece.texts.enumerate() {
      let own = share(text)
      size += own
      if piece.opens and nth == 0 { continue }  // the heading
      let count = data-in(text).len()
      let form(count) = (
        place: (at, nth, count), size: 0.012 + if count == none { own } else { share(excerpt(text, count)) },
      )
      let forms = if count > 0 and own > 0.45 { (form(count), form(1)) } else { (form(none),) * 2 }
      brought.push((..forms.first(), brief: forms.last(), is-data: count > 0))
    }
    let latest = earlier.rev().position(source => source.is-data)
    let must = if total(earlier) < calc.min(0.45, 0.93 - size) { earlier } else {
      if latest == none or brought.any(source => source.is-data) { () } else { earlier.slice(-latest - 1) }
    }
    let lost = total(must) + size > 0.93 and must != ()
    if lost { must = () }
    ((size: size, lost: lost, must: must, may: earlier.slice(0, earlier.len() - must.len()).map(source => source.brief)),)
    earlier += brought
  }
}

// The pages that cost least in bare space and in broken questions.
#let plan(pieces, width, height) = {
  let (facts, count) = (survey(pieces, width, height), pieces.len())
  let best = ((cost: 0),) * (count + 1)
  for first in range(count).rev() {
    let (must, lost, ..) = facts.at(first)
    let (used, split) = if pieces.at(first).opens { (0, 0) } else {
      (total(must) + 0.04, if lost or pieces.at(first - 1).stretch == 0 { 1 } else { 0.08 + total(must) / 4 })
    }
    let stretch = 0
    for last in range(first, count) {
      stretch += pieces.at(last).stretch
      used += facts.at(last).size
      if used > 0.995 and last > first { break }
      let spare = calc.max(0, 0.99 - used)
      let bare = calc.max(spare / 2, spare - 0.05 * stretch) * if last + 1 == count { 0.4 } else { 1.2 }
      if pieces.at(last).filler != none { bare = 0.45 }
      let cost = split + 0.05 + 5 * calc.pow(bare, 3) + best.at(last + 1).cost
      if last == first or cost < best.at(first).cost {
        best.at(first) = (cost: cost, next: last + 1, spare: spare)
      }
    }
  }
  let first = 0
  while first < count {
    let ((next, spare, ..), (must, may, ..)) = (best.at(first), facts.at(first))
    if may.len() > 2 { may = (may.first(), may.last()) }
    while total(may) > spare { may = may.slice(0, -1) }
    let repeats = (may + must).map(source => source.place)
    ((first: first, next: next, spare: (spare - total(may)) * height, repeats: repeats),)
    first = next
  }
}

#let reminder(name, data) = {
  let start = context locate(label(name)).page()
  whole(emph[#name, continued from page #start.#if data != none [ As given earlier:]])
  if data != none { data + line(length: 100%, stroke: 0.3pt + gray) }
}

#let working-space(height) = block(width: 100%, height: height, inset: (top: 1.5em), rect(
  width: 100%, height: 100%, stroke: (paint: gray, thickness: 0.4pt, dash: "dashed"),
  small[Space for rough work, which is not marked],
))

// Typst lays a document out until nothing changes, so the first round only measures, and leaves
// its plan for the others.
#let paginate(pieces, margins) = context {
  let (width, height) = (page.width - 2 * margins.x, page.height - margins.top - margins.bottom)
  let found = query(<plan>)
  let pages = if found == () { plan(pieces, width, height) } else { found.first().value }
  for (first, next, spare, repeats) in if found == () { () } else { pages } {
    let on-page = pieces.slice(first, next)
    let stretch = on-page.map(piece => piece.stretch).sum()
    let share = calc.min(35mm, spare / calc.max(0.1, stretch))
    let data = for (at, nth, count) in repeats { excerpt(pieces.at(at).texts.at(nth), count) }
    pagebreak(weak: true)
    if not on-page.first().opens { whole(reminder(on-page.first().name, data)) }
    for piece in on-page {
      if piece.opens and piece.name != none [#metadata(none)#label(piece.name)]
      piece.texts.map(whole).join()
      whole((piece.body)(piece.stretch * share))
    }
    let rest = spare - share * stretch
    if on-page.len() == 1 and on-page.first().filler != none {
      if rest > height / 3 { v(1fr) + on-page.first().filler }
    } else if rest > height / 5 and next < pieces.len() { whole(working-space(rest)) }
  }
  [#metadata(pages)<plan>]
}
