// Draws the blocks of layout.py, which pdf_writer.py gives as JSON. Lengths there are millimetres.

#let data = json("plan.json")
#let leading = 0.54em
#let ink = rgb("#555555")
// A row up to this height moves whole to the next page. A taller one is split.
#let tallest-unsplit = 45mm

#set document(title: data.title, author: data.author)
#set page(
  width: data.page.at(0) * 1mm,
  height: data.page.at(1) * 1mm,
  margin: data.margin * 1mm,
  numbering: "- 1 -",
)
#set text(
  font: ("Noto Sans CJK KR", "Noto Sans", "Noto Sans Symbols", "Noto Emoji"),
  size: data.styles.prose.size * 1pt,
  lang: "ko",
  top-edge: 0.8em,
  bottom-edge: -0.1em,
  cjk-latin-spacing: none,
)
#set par(leading: leading, spacing: leading)
#set block(spacing: leading)
#show heading: it => it.body

// A word stays whole if it fits the room, and otherwise breaks between any two letters.
#let fitted(word, room) = context {
  if measure(text(word)).width <= room { box(word) } else { word.clusters().map(box).join() }
}

#let words(source, room, centred) = {
  // Korean prose breaks between syllables. A centred label breaks between words.
  let unbreakable = if centred { "\\S{2,}" } else { "[\\p{Latin}\\p{Cyrillic}!-~…─]{6,}" }
  let at = 0
  for found in source.matches(regex(unbreakable)) {
    source.slice(at, found.start)
    fitted(found.text, room)
    at = found.end
  }
  source.slice(at)
}

#let draw-text(it, sticky) = {
  let style = data.styles.at(it.role)
  let level = (title: 1, heading: 2).at(it.role, default: none)
  let body = text(size: style.size * 1pt, weight: if style.bold { "bold" } else { "regular" }, {
    if it.text.trim() == "" { sym.space.nobreak } else { words(it.text, it.room * 1mm, style.centred) }
  })
  if it.marker != "" {
    body = grid(columns: (it.hanging * 1mm, 1fr), box(width: 2 * it.hanging * 1mm, it.marker), body)
  }
  if it.new_page { pagebreak(weak: true) }
  if it.space_before > 0 { v(it.space_before * 1mm) }
  block(
    width: 100%,
    above: leading + style.before * 1mm,
    below: leading + style.after * 1mm,
    inset: (left: it.indent * 1mm),
    sticky: sticky or level != none,
    {
      set align(if style.centred { center } else { left })
      if level == none { body } else { heading(level: level, body) }
    },
  )
}

#let draw-image(it, sticky) = block(width: 100%, sticky: sticky, align(center, image(
  it.file,
  width: it.size.at(0) * 1mm,
  height: it.size.at(1) * 1mm,
  alt: if it.description != "" { it.description },
)))

#let draw-table(it, draw) = context {
  let rule = ink + if it.framed { 0.7mm } else { 0.12mm }
  let padding = (x: data.padding * 1mm, y: 1.15 * data.padding * 1mm)
  let cells = it.cells.map(each => {
    let body = draw(each.blocks)
    each + (body: body, height: measure(body, width: each.room * 1mm).height)
  })
  // One cell that may not break would hold its whole row together, even past the page's end.
  let tall = cells.filter(each => each.height > if it.framed { 120mm } else { tallest-unsplit })
  let split-rows = tall.map(each => range(each.row, each.row + each.rows)).flatten()
  let heights = (0mm,) * it.height
  for each in cells {
    let last = each.row + each.rows - 1
    heights.at(last) = calc.max(heights.at(last), each.height + 2 * padding.y)
  }
  // The turns of a short activity stay on one page.
  let may-split(each) = each.row in split-rows or (
    each.rows > 1 and heights.slice(each.row, count: each.rows).sum() > tallest-unsplit
  )
  let cell(each) = {
    let (body, height) = each
    let least = each.min_height * 1mm - 2 * padding.y
    let vertical = if each.top { top } else { horizon }
    table.cell(
      x: each.column,
      y: each.row,
      rowspan: each.rows,
      colspan: each.columns,
      align: left + vertical,
      fill: if each.fill != none { rgb(each.fill) },
      stroke: (
        x: rule,
        top: if not each.open_top { rule },
        bottom: if not each.open_bottom { rule },
      ),
      breakable: may-split(each),
      if height < least { block(height: least, align(vertical, body)) } else { body },
    )
  }
  let in-header(each) = it.headed and each.row == 0
  align(if it.align == "right" { right } else { center }, table(
    columns: it.widths.map(width => width * 1mm),
    inset: padding,
    stroke: none,
    ..if it.headed { (table.header(..cells.filter(in-header).map(cell)),) },
    ..cells.filter(each => not in-header(each)).map(cell),
  ))
}

#let draw(blocks) = for (index, it) in blocks.enumerate() {
  // A picture stays with its caption, and a line with the table or picture that it introduces.
  let next = blocks.at(index + 1, default: (kind: none))
  if it.kind == "text" {
    draw-text(it, next.kind in ("table", "image") and it.text.len() < 300)
  } else if it.kind == "image" {
    draw-image(it, next.at("role", default: none) == "caption")
  } else {
    draw-table(it, draw)
  }
}

#draw(data.blocks)
