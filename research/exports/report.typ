// The PDF's page and type. pdf.py gives the report as JSON.
#let report = json(bytes(sys.inputs.report))
#let colour(name) = rgb(report.colours.at(name))
#let directions = (ltr: ltr, rtl: rtl)
#let side = if report.dir == "rtl" { right } else { left }
#let (margin, indent) = (68pt, 18pt)
#let full-width = 210mm - 2 * margin

#let run(it) = {
  if it.text == "\n" { return linebreak() }
  let body = text(it.text)
  if it.code { body = text(font: ("DejaVu Sans Mono", ..report.fonts), size: 0.88em, body) }
  if it.bold { body = text(weight: "bold", body) }
  if it.italic { body = text(style: "italic", body) }
  if it.role == "warning" { body = highlight(fill: colour("amber_wash"), body) }
  if it.role != "" { body = text(size: 0.88em, fill: colour(it.role), body) }
  if it.anchor != "" { body = link(label(it.anchor), body) }
  if it.url != "" { body = link(it.url, text(fill: colour("blue"), body)) }
  // Isolated, or their brackets and slashes would change sides in a line that runs from the right.
  if it.code or it.role == "cite" or it.url != "" { text(dir: ltr, body) } else { body }
}
#let runs(line) = line.runs.map(run).join()

// Typst lets a word that is wider than its column run over the edge.
#let fitted(width, body) = {
  let letters = str(calc.max(4, int(width / 10pt)))
  show regex("[\\p{Latin}\\p{Greek}\\p{Cyrillic}!-~]{" + letters + ",}"): word => context {
    if measure(word).width > width { word.text.clusters().join(h(0pt)) } else { word }
  }
  body
}
#let prose(line, to: side) = {
  set text(dir: directions.at(line.dir))
  set align(to)
  par(runs(line))
}
#let boxed(fill, body) = block(width: 100%, inset: 7pt, fill: colour(fill), above: 12pt, below: 12pt, body)

#let title(it) = {
  let size = if it.is_long { 14pt } else { (22pt, 14.5pt, 11.5pt).at(it.level - 1, default: 10.2pt) }
  show heading: set text(size: size, weight: "bold", dir: directions.at(it.line.dir))
  show heading: set align(side)
  show heading: set block(above: size * 1.6, below: size * 0.8, sticky: not it.is_long)
  // In the outline the title stands beside the sections, not above them, which would only indent them all.
  heading(level: calc.max(1, it.level - 1), runs(it.line))
}

#let paragraph(it) = {
  let body = prose(it.line)
  if it.style == "byline" {
    block(width: 100%, inset: (bottom: 10pt), stroke: (bottom: 0.6pt + colour("rule")), text(9pt, colour("muted"), body))
  } else if it.style == "notice" { boxed("amber_wash", text(9.5pt, body)) } else if it.style == "quote" {
    pad(x: 28pt, text(9.6pt, body))
  } else if it.style == "claim" { block(width: 100%, above: 18pt, sticky: true, body) } else { body }
}

#let item(it) = {
  let body = block(width: 100%, prose(it.line))
  set block(spacing: 10pt)
  set text(size: 9pt) if it.anchor != ""
  let entry = if it.number == none { list(marker: box(width: indent - 5pt, ("•", "–").at(calc.rem(it.depth, 2))), body) } else {
    enum(numbering: number => box(width: calc.max(2, str(number).len()) * 6pt + 1pt, align(side)[#number.]), enum.item(it.number, body))
  }
  if it.anchor == "" { entry } else [#block(entry)#label(it.anchor)]
}

#let code(it) = boxed("well", {
  set text(font: ("DejaVu Sans Mono", ..report.fonts), size: 8pt, dir: ltr)
  align(left, it.text.split("\n").map(text).join(linebreak()))
})

#let grid-of(it) = {
  let widths = it.shares.map(share => share * (full-width - indent * it.depth))
  let cells(row) = row.zip(widths).map(((cell, width)) => fitted(width - 12pt, prose(cell)))
  set text(size: 8.8pt)
  block(above: 12pt, below: 14pt, table(
    columns: widths,
    inset: (x: 6pt, y: 7pt),
    fill: (_, row) => if row == 0 { colour("well") },
    stroke: (_, row) => (bottom: 0.4pt + colour("rule")),
    table.header(repeat: it.repeats, ..cells(it.rows.first()).map(cell => text(weight: "bold", cell))),
    table.hline(stroke: 0.7pt + colour("ink")),
    ..it.rows.slice(1).map(cells).flatten(),
  ))
}

#let chart(it) = block(breakable: false, width: 100%, below: 14pt, {
  set text(size: 8.8pt)
  let bar((from, length)) = stack(
    dir: directions.at(report.dir), h(from * 100%), rect(width: length * 100%, height: 9pt, fill: colour("blue")),
  )
  prose(it.line)
  grid(
    columns: (24fr, 60fr, 16fr), gutter: 6pt, align: horizon + side,
    ..it.bars.map(each => (fitted(100pt, prose(each.label)), bar(each.extent), prose(each.text, to: side.inv()))).flatten(),
  )
})

#set document(title: report.title)
#set text(font: report.fonts, size: 10.2pt, fill: colour("ink"), lang: report.language, dir: directions.at(report.dir))
#set text(ligatures: false) // "fi" as one glyph is lost on some readers that search or copy
#set par(leading: 0.8em, spacing: 1.35em)
#set page(paper: "a4", margin: margin, footer: context text(8pt, colour("muted"), grid(
  columns: (1fr, auto), prose(report.footer), counter(page).display("1"),
)))

#let kinds = (paragraph: paragraph, item: item, code: code, table: grid-of, figure: chart)
#show: fitted.with(full-width - 4 * indent)
#for part in report.parts {
  if part.kind == "heading" { title(part) } else if part.depth == 0 { kinds.at(part.kind)(part) } else {
    let inset = indent * part.depth
    pad(..if side == left { (left: inset) } else { (right: inset) }, kinds.at(part.kind)(part))
  }
}
