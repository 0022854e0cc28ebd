// Draws one panel of a board as SVG. core/lessons/views/board.py describes panels and marks.

const SVG = "http://www.w3.org/2000/svg"
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }

const through = (points) => "M" + points.join("L")
// From a mark's corners in pixels to its path. A dot is a line of no length with round ends.
const SHAPES = {
  dots: ([p]) => `M${p}h0`,
  lines: through,
  areas: (points) => through(points) + "Z",
  boxes: ([p, q]) => `M${p}H${q[0]}V${q[1]}H${p[0]}Z`,
  squares: ([p, q], width) => `M${p}V${q[1]}h${Math.abs(q[1] - p[1]) * (p[0] < width / 2 ? 1 : -1)}V${p[1]}Z`,
  arrows: ([p, q]) => {
    const angle = Math.atan2(q[1] - p[1], q[0] - p[0])
    const barb = (turn) => [q[0] - 14 * Math.cos(angle + turn), q[1] - 14 * Math.sin(angle + turn)]
    return through([p, q]) + through([barb(0.4), q, barb(-0.4)])
  },
}

// Makes `parent` hold exactly `count` elements, reusing those it has, so that a drag keeps its grip.
function children(parent, tag, count) {
  if (parent.firstChild?.localName !== tag) parent.replaceChildren()
  while (parent.children.length > count) parent.lastChild.remove()
  while (parent.children.length < count) parent.append(document.createElementNS(parent.namespaceURI, tag))
  return [...parent.children]
}

function set(element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name)
    else element.setAttribute(name, value)
  }
  if (text !== undefined && element.textContent !== text) element.textContent = text
}

function ticks(axis, most) {
  if (!axis.ticks) return []
  const rough = (axis.high - axis.low) / Math.max(2, most)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough)
  const first = Math.ceil(axis.low / step)
  return Array.from({ length: Math.floor(axis.high / step) - first + 1 }, (_, k) => {
    const value = (first + k) * step
    const decimals = Math.max(0, -Math.floor(Math.log10(step)))
    return [value, step < 1e-6 || step > 1e11 ? number(value, 3) : fixed(value, decimals)]
  })
}

// A panel in space as seen from a direction, in degrees: around the upright axis, then above the floor.
function flattened(panel, turn, aspect, name) {
  const [around, above] = turn.map((degrees) => (degrees * Math.PI) / 180)
  const project = (row) =>
    chunks(row, 3).flatMap(([x, y, z]) => {
      const depth = y * Math.cos(around) - x * Math.sin(around)
      return [x * Math.cos(around) + y * Math.sin(around), z * Math.cos(above) + depth * Math.sin(above)]
    })
  const radius = (stretch) => ({ title: "", low: -panel.radius * stretch, high: panel.radius * stretch })
  const [x, y] = [radius(Math.max(1.15, aspect)), radius(Math.max(1, 1.15 / aspect))]
  const drag = ({ turn }, _, dx, dy) => ({ turn: [turn[0] - 50 * dx, within(turn[1] - 50 * dy, { low: -90, high: 90 })] })
  const grip = { kind: "boxes", style: "grip", points: [[x.low, y.low, x.high, y.high]], drag, name }
  return { ...panel, x, y, marks: [...panel.marks.map((marks) => ({ ...marks, points: marks.points.map(project) })), grip] }
}

function chunks(row, size) {
  return Array.from({ length: row.length / size }, (_, k) => row.slice(k * size, (k + 1) * size))
}

function drawPanel(figure, panel, board) {
  if (!figure.firstChild) figure.innerHTML = "<figcaption></figcaption><svg><g></g><g></g><svg></svg></svg>"
  set(figure.firstChild, {}, panel.title)
  const svg = figure.lastChild
  const [grid, words, plot] = svg.children
  const size = svg.getBoundingClientRect()
  const em = parseFloat(getComputedStyle(svg).fontSize)
  if (!size.width || !size.height) return
  if (panel.radius) panel = flattened(panel, board.now.state.turn, size.width / size.height, board.spec.words.turn)

  const { x, y } = panel
  const below = em * (0.4 + (x.ticks ? 1.3 : 0) + (x.title ? 1.3 : 0))
  const height = Math.max(1, Math.min(size.height - below, panel.square ? size.width - 3.4 * em : Infinity))
  const up = ticks(y, height / (2.6 * em))
  const left = em * (0.4 + (y.title ? 1.3 : 0) + 0.52 * Math.max(0, ...up.map(([, text]) => text.length)))
  const [top, width] = [0.3 * em, Math.max(1, size.width - left - 0.7 * em)]
  const across = ticks(x, width / (em * Math.max(3.6, 0.8 * number(x.high, 3).length)))
  const px = (value) => ((value - x.low) / (x.high - x.low)) * width
  const py = (value) => ((y.high - value) / (y.high - y.low)) * height

  const rules = [
    ...across.map(([value]) => `M${left + px(value)},${top}v${height}`),
    ...up.map(([value]) => `M${left},${top + py(value)}h${width}`),
  ]
  set(children(grid, "path", 1)[0], { class: "grid", d: rules.join("") })
  const labels = [
    ...across.map(([value, text]) => [text, { x: left + px(value), y: top + height + 0.8 * em }]),
    ...up.map(([value, text]) => [text, { x: left - 0.3 * em, y: top + py(value), class: "end" }]),
    [x.title, { x: left + width / 2, y: height + below - 0.7 * em, class: "title" }],
    [y.title, { x: -top - height / 2, y: 0.6 * em, class: "title upright" }],
  ]
  children(words, "text", labels.length).forEach((text, k) => set(text, { class: "", ...labels[k][1] }, labels[k][0]))

  set(plot, { x: left, y: top, width, height })
  const perPixel = [(x.high - x.low) / width, (y.low - y.high) / height]
  children(plot, "g", panel.marks.length).forEach((group, place) => {
    const marks = panel.marks[place]
    set(group, { class: `${marks.kind} ${marks.style ?? ""}`, style: `color: var(--${marks.tone ?? "ink"})` })
    children(group, marks.kind === "labels" ? "text" : "path", marks.points.length).forEach((element, k) => {
      const corners = chunks(marks.points[k], 2).map(([a, b]) => [px(a), py(b)])
      if (marks.kind === "labels") return set(element, { x: corners[0][0], y: corners[0][1] }, marks.texts[k])
      set(element, { d: SHAPES[marks.kind](corners, width) })
      children(element, "title", marks.texts ? 1 : 0).forEach((title) => set(title, {}, marks.texts[k]))
      if (marks.drag || element.onpointerdown) makeDraggable(element, marks, k, perPixel, board)
    })
  })
}

// `marks.drag(state, k, dx, dy)` gives what changes in the state when mark k moves this far in the data's units.
function makeDraggable(element, marks, k, perPixel, board) {
  const move = (from, right, down) => board.move(marks.drag(from, k, right * perPixel[0], down * perPixel[1]))
  const name = marks.drag && marks.name
  set(element, { tabindex: name && 0, role: name && "application", "aria-label": name, "data-at": name && marks.points[k] })
  element.onpointerdown = marks.drag && ((down) => {
    const from = board.goal.state
    element.setPointerCapture(down.pointerId)
    element.onpointermove = (event) => move(from, event.clientX - down.clientX, event.clientY - down.clientY)
    element.onlostpointercapture = () => (element.onpointermove = null)
  })
  element.onkeydown = marks.drag && ((event) => {
    if (!ARROW_KEYS[event.key]) return
    event.preventDefault()
    move(board.goal.state, ...ARROW_KEYS[event.key].map((sign) => sign * (event.shiftKey ? 30 : 6)))
  })
}
