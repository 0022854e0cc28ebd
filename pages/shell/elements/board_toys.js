// What follows a drag. A toy takes the dragged state and a picture with the moments of all rows, drawn or
// not, and gives the marks and readouts to add. Its words and the glossary's terms come from core, by id.
// tests/browser holds its numbers against core.

let notation = {} // the reader's mark for each of . , and -
const written = (text) => text.replace(/[.,-]/g, (mark) => notation[mark])

function fixed(value, decimals) {
  if (Number.isNaN(value)) return "–"
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" }
  return written(value.toLocaleString("en-GB", options))
}

function number(value, digits = 4) {
  const size = Math.abs(value)
  if (!size || !Number.isFinite(size)) return fixed(value, 0)
  if (size < 1e-5 || size >= 1e12) return written(value.toExponential(digits - 1))
  return fixed(value, Math.max(0, digits - 1 - Math.floor(Math.log10(size))))
}

const within = (value, axis) => Math.min(axis.high, Math.max(axis.low, value))
const moved = ([a, b], dx, dy, { x, y }) => [within(a + dx, x), within(b + dy, y)]
const spanning = (line, { x }) => [[x.low, line(x.low), x.high, line(x.high)]]
const bestLine = (m) => (x) => m.mean_y + m.slope * (x - m.mean_x)

function covariance({ points }, { moments: m, rows, shade: style, panels: [panel] }, { words, terms }) {
  // Sums about the original means: take each drawn row out where it was, and put it in where it is.
  let [su, sv, sxx, sxy, syy] = [0, 0, m.sxx, m.sxy, m.syy]
  points.forEach((point, k) => {
    const [[u, v], [u0, v0]] = [point, rows.points[k]].map(([x, y]) => [x - m.mean_x, y - m.mean_y])
    su += u - u0
    sv += v - v0
    sxx += u * u - u0 * u0
    sxy += u * v - u0 * v0
    syy += v * v - v0 * v0
  })
  const [mx, my] = [m.mean_x + su / m.n, m.mean_y + sv / m.n]
  const spread = Math.sqrt((sxx - (su * su) / m.n) * (syy - (sv * sv) / m.n))
  const raw = sxy - (su * sv) / m.n
  const products = Math.abs(raw) < 1e-12 * spread ? 0 : raw

  const { x, y } = panel
  const signed = (sign) => points.filter(([a, b]) => Math.sign((a - mx) * (b - my)) === sign)
  const corner = (a, b) => [x.low + a * (x.high - x.low), y.low + b * (y.high - y.low)]
  const drag = (from, k, dx, dy) => ({ points: from.points.with(k, moved(from.points[k], dx, dy, panel)) })
  return {
    marks: [[
      { kind: "boxes", tone: "data", style, points: signed(1).map((point) => [mx, my, ...point]) },
      { kind: "boxes", tone: "fit", style, points: signed(-1).map((point) => [mx, my, ...point]) },
      { kind: "lines", style: "dashed", points: [[x.low, my, x.high, my], [mx, y.low, mx, y.high]] },
      { kind: "labels", tone: "data", style: "huge", points: [corner(0.97, 0.93), corner(0.03, 0.07)], texts: ["+", "+"] },
      { kind: "labels", tone: "fit", style: "huge", points: [corner(0.03, 0.93), corner(0.97, 0.07)], texts: ["−", "−"] },
      { ...rows, tone: "ink", points, drag, name: words.point },
    ]],
    readouts: [
      { ...terms.sum_of_products, value: number(products) },
      { label: "÷ (n − 1)", value: fixed(m.n - 1, 0) },
      { ...terms.covariance, value: number(products / (m.n - 1)), tone: products < 0 ? "fit" : "data" },
      { ...terms.correlation, value: fixed(products / spread, 2) },
    ],
  }
}

function leastSquares({ ends }, { moments: m, rows, shade: style, best, panels: [panel, bars] }, { words }) {
  const [[x0, y0], [x1, y1]] = ends
  const slope = (y1 - y0) / (x1 - x0)
  const line = (x) => y0 + slope * (x - x0)
  const sum = m.rss + m.sxx * (slope - m.slope) ** 2 + m.n * (line(m.mean_x) - m.mean_y) ** 2
  const tilt = (from, k, _, dy) => ({ ends: from.ends.with(k, moved(from.ends[k], 0, dy, panel)) })
  const lift = (from, _, __, dy) => ({ ends: from.ends.map((end) => moved(end, 0, dy, panel)) })
  const gaps = rows.points.map(([x, y]) => [x, y, x, line(x)])
  const top = Math.min(sum, 0.92 * bars.y.high)
  return {
    marks: [
      [
        { kind: "squares", tone: "flagged", style, points: gaps },
        { kind: "lines", tone: "fit", style: "bold dashed", points: best ? spanning(bestLine(m), panel) : [] },
        { kind: "lines", tone: "flagged", style: "bold", points: spanning(line, panel) },
        { kind: "lines", style: "grip", points: spanning(line, panel), drag: lift, name: words.line },
        rows,
        { kind: "dots", tone: "flagged", style: "handle", points: ends, drag: tilt, name: words.end },
      ],
      [
        { kind: "boxes", tone: "flagged", style: "solid", points: [[0.08, 0, 0.46, top]] },
        { kind: "boxes", tone: "fit", style: "solid", points: [[0.54, 0, 0.92, m.rss]] },
        { kind: "labels", style: "above", points: [[0.27, top], [0.73, m.rss]], texts: [top < sum ? `${words.yours} ↑` : words.yours, words.least] },
      ],
    ],
    readouts: [
      { label: words.intercept, value: number(line(0)) },
      { label: words.slope, value: number(slope) },
      { label: words.sum, value: number(sum), tone: "flagged" },
      { label: words.least_sum, value: number(m.rss), tone: "fit" },
    ],
  }
}

function influence({ point }, { moments: m, rows, panels: [panel] }, { words, terms }) {
  // The moments are those of the other rows, so these are the formulas for adding one.
  const [x, y] = point
  const miss = y - bestLine(m)(x)
  const distance = 1 / m.n + (x - m.mean_x) ** 2 / m.sxx
  const leverage = distance / (1 + distance)
  const residual = miss * (1 - leverage)
  const studentised = m.n > 2 ? miss / Math.sqrt((m.rss / (m.n - 2)) * (1 + distance)) : NaN
  const cook = (miss ** 2 * leverage) / ((2 * (m.rss + miss * residual)) / (m.n - 1))
  const slope = m.slope + ((x - m.mean_x) / m.sxx) * residual
  const line = (at) => y - residual + slope * (at - x)
  const drag = (from, _, dx, dy) => ({ point: moved(from.point, dx, dy, panel) })
  // A meter is half full at the usual warning level.
  const gauge = (term, value, decimals, warning) => {
    const meter = Math.min(1, Math.abs(value) / warning / 2) || 0
    return { ...term, value: fixed(value, decimals), meter, tone: meter > 0.5 ? "flagged" : "ink" }
  }
  return {
    marks: [[
      { kind: "lines", tone: "residual", style: "bold dashed", points: spanning(bestLine(m), panel) },
      { kind: "lines", tone: "fit", style: "bold", points: spanning(line, panel) },
      { kind: "lines", tone: "flagged", points: [[x, y, x, y - residual]] },
      rows,
      { kind: "dots", tone: "flagged", style: "handle", points: [point], drag, name: words.point },
    ]],
    readouts: [
      { ...terms.slope, value: number(slope, 3), tone: "fit" },
      { label: words.without, value: number(m.slope, 3), tone: "residual" },
      gauge(terms.leverage, leverage, Math.max(3, Math.ceil(Math.log10(m.n)) + 1), 6 / (m.n + 1)),
      gauge(terms.studentized, studentised, 2, 3),
      gauge(terms.cooks_distance, cook, 3, 1),
    ],
  }
}

const TOYS = { covariance, least_squares: leastSquares, influence }
