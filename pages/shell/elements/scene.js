// Draws a Scene with plotly.js. Each scene's nodes are kept when Streamlit drops its element, and its camera with them.
const scenes = (window.hatmatrixScenes ??= new Map())
const AXES = ["xaxis", "yaxis", "zaxis"]
// Where the eye goes to see each pair of axes; from straight above, a turntable would lose its bearings.
const PROJECTIONS = [
  { across: 0, up: 2, depth: 1, eye: { x: 0, y: -2, z: 0 } },
  { across: 1, up: 2, depth: 0, eye: { x: 2, y: 0, z: 0 } },
  { across: 0, up: 1, depth: 2, eye: { x: 0, y: -0.002, z: 2 } },
]
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }
const CONFIG = { displayModeBar: false, typesetMath: false }
const GREY = "#8b919b"
const AXIS = { gridcolor: GREY, zeroline: false, showspikes: false, nticks: 6, exponentformat: "e", minexponent: 7 }

export default function ({ data, parentElement, setTriggerValue }) {
  if (!scenes.has(data.id)) scenes.set(data.id, create())
  const view = Object.assign(scenes.get(data.id), { data, report: setTriggerValue })
  if (view.root.parentNode !== parentElement) parentElement.append(view.root)
  view.plot.ariaLabel = data.words.picture
  addButtons(view)
  if (data.mesh && view.wantsMesh) {
    view.wantsMesh = false
    const bytes = Uint8Array.from(atob(data.mesh), (letter) => letter.charCodeAt(0))
    save(URL.createObjectURL(new Blob([bytes])), "scene.ply")
  }
  draw(view)
}

function create() {
  const plot = node("div", { className: "hm-scene-plot", tabIndex: 0, role: "img" })
  const buttons = node("div", { className: "hm-scene-buttons" })
  const view = { root: node("div", { className: "hm-scene" }), plot, buttons, queue: Promise.resolve() }
  view.root.append(buttons, plot)
  new ResizeObserver(() => draw(view)).observe(plot)
  view.root.ontransitionend = () => draw(view)
  // The wheel scrolls the page, and zooms only with Ctrl or a pinch, in perspective.
  plot.addEventListener("wheel", (event) => (event.ctrlKey && !view.flat) || event.stopPropagation(), true)
  plot.onkeydown = (event) => nudge(view, event)
  // Plotly reports a click on every frame with a button down, also in a drag, so clicks are told here.
  plot.addEventListener("pointerdown", (event) => (view.pressed = event), true)
  plot.addEventListener("click", (event) => release(view, event), true)
  return view
}

function node(tag, properties) {
  return Object.assign(document.createElement(tag), properties)
}

function addButtons(view) {
  const { words } = view.data
  const button = ([textContent, title], onclick) => node("button", { textContent, title, onclick })
  view.flatButtons = PROJECTIONS.map(({ across, up, eye }) => button(words.turns[up][across], () => draw(view, eye)))
  view.buttons.replaceChildren(
    button(words.home, () => draw(view, home(view))),
    ...view.flatButtons,
    node("span"),
    button(words.png, () => savePicture(view)),
    button(words.mesh, () => {
      view.wantsMesh = true
      view.report("mesh", true)
    }),
  )
}

const home = (view) => view.data.layout.scene.camera.eye
// Private to plotly.js, which has no public way to read a moving camera or to let hover pass through a mesh.
const live = ({ plot }) => (plot._fullLayout?.scene?._scene?.glplot ? plot._fullLayout.scene._scene : undefined)

// Drawings wait their turn. Without an `eye`, the camera stays where it is.
function draw(view, eye) {
  view.queue = view.queue.then(() => paint(view, eye)).catch(reportError)
}

// All scenes share one fetch of plotly.js. If it fails, the next drawing tries again.
function library(src) {
  return (window.hatmatrixPlotly ??= new Promise((onload, reject) => {
    const onerror = () => {
      delete window.hatmatrixPlotly
      reject(new Error(`${src} did not load`))
    }
    document.head.append(node("script", { src, onload, onerror }))
  }))
}

async function paint(view, eye) {
  await library(view.data.library)
  if (!view.plot.clientWidth) return
  const style = getComputedStyle(view.root)
  const themed = (key, value) => (key === "color" && value === "currentColor" ? style.color : value)
  const traces = JSON.parse(view.data.traces, themed)
  const layout = JSON.parse(JSON.stringify(view.data.layout), themed)
  const camera = !eye && live(view) ? live(view).getCamera() : aimed(eye ?? home(view))
  const flat = projection(camera)
  const paper = style.getPropertyValue("--st-background-color")
  const font = { color: style.color, family: style.fontFamily, size: 12, ...layout.font }
  Object.assign(layout, {
    font,
    width: view.plot.clientWidth,
    height: view.plot.clientHeight,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: paper,
    hoverlabel: { bgcolor: paper, bordercolor: GREY, font, align: "left" },
    legend: { x: 0, y: 0.98, bgcolor: "rgba(0,0,0,0)", itemsizing: "constant", ...layout.legend },
  })
  for (const axis of AXES) layout.scene[axis] = { ...AXIS, ...layout.scene[axis] }
  // Plotly fits the cube to the height alone, so on a phone it has to shrink.
  const side = (flat ? 1.5 : 1) * Math.min(1, (0.85 * layout.width) / layout.height)
  Object.assign(layout.scene, {
    aspectmode: "manual",
    aspectratio: { x: side, y: side, z: side },
    dragmode: "turntable",
    camera: { ...camera, projection: { type: flat ? "orthographic" : "perspective" } },
  })
  if (flat) flatten(layout, flat, side)
  await Plotly.react(view.plot, [...traces, ...lit(traces, view.data)], layout, CONFIG)
  view.flat = flat
  view.flatButtons.forEach((button, place) => (button.ariaPressed = flat === PROJECTIONS[place]))
  seeThrough(view)
  if (!view.listening) listen(view)
}

// In perspective the near corner hangs low, so the camera looks a little below the centre.
function aimed(eye) {
  const z = projection({ eye, center: { x: 0, y: 0, z: 0 } }) ? 0 : -0.17
  return { eye: { ...eye }, center: { x: 0, y: 0, z }, up: { x: 0, y: 0, z: 1 } }
}

// Without perspective Plotly puts titles on top of the ticks, so they are set on the paper instead.
function flatten(layout, { across, up, depth }, side) {
  const offset = (side / 4) * layout.height + 3.4 * layout.font.size
  const title = (axis, more) => {
    const text = layout.scene[AXES[axis]].title?.text
    return { text, x: 0.5, y: 0.5, xref: "paper", yref: "paper", showarrow: false, ...more }
  }
  layout.annotations = [title(across, { yshift: -offset }), title(up, { xshift: -offset - 14, textangle: -90 })]
  for (const axis of AXES) Object.assign(layout.scene[axis], { title: { text: "" }, tickangle: 0 })
  layout.scene[AXES[depth]].showticklabels = false
}

function projection({ eye, center }) {
  const sight = [..."xyz"].map((axis) => eye[axis] - center[axis])
  return PROJECTIONS.find(({ depth }) => Math.abs(sight[depth]) > 0.9995 * Math.hypot(...sight))
}

// A larger dot over each selected row.
function lit(traces, { selected, flagged }) {
  const dots = traces.flatMap((trace) =>
    (trace.customdata ?? []).flatMap((row, at) => (selected.includes(row) ? [[trace, at]] : [])),
  )
  const [x, y, z] = [..."xyz"].map((axis) => dots.map(([trace, at]) => trace[axis][at]))
  const style = { mode: "markers", marker: { color: flagged, size: 11 }, hoverinfo: "skip", showlegend: false }
  return dots.length ? [{ type: "scatter3d", name: "selected", x, y, z, ...style }] : []
}

// Whatever has no hover of its own must not hide the points behind it.
function seeThrough(view) {
  const glplot = live(view)?.glplot
  for (const object of glplot?.objects ?? []) {
    if (object._trace?.data.hoverinfo === "skip") object.drawPick = () => {}
    else delete object.drawPick
  }
  glplot?.update() // unlike redraw, this renews the picture in which points are looked up
}

function listen(view) {
  view.listening = true
  const note = ({ points }) => (view.hovered = points[0].customdata)
  view.plot.on("plotly_hover", note)
  view.plot.on("plotly_click", note)
  view.plot.on("plotly_unhover", () => (view.hovered = undefined))
  // A drag out of a projection brings back the axis that pointed at the eye.
  view.plot.on("plotly_relayout", () => view.flat !== projection(live(view).getCamera()) && draw(view))
}

function release(view, { clientX, clientY, target }) {
  const { pressed } = view
  if (!pressed || target.tagName !== "CANVAS") return
  if (Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > 4) return
  // A finger has no hover, so its point is known only once Plotly has drawn its next frame.
  requestAnimationFrame(() => view.hovered === undefined || view.report("row", view.hovered))
}

function nudge(view, event) {
  if (!ARROWS[event.key] || !live(view)) return
  event.preventDefault()
  const [round, rise] = ARROWS[event.key].map((sign) => (sign * Math.PI) / 18)
  const { x, y, z } = live(view).getCamera().eye
  const azimuth = Math.atan2(y, x) + round
  const height = Math.max(-1.55, Math.min(1.55, Math.atan2(z, Math.hypot(x, y)) + rise))
  const [radius, up] = [Math.cos(height), Math.sin(height)].map((part) => part * Math.hypot(x, y, z))
  draw(view, { x: radius * Math.cos(azimuth), y: radius * Math.sin(azimuth), z: up })
}

async function savePicture(view) {
  draw(view) // puts the present camera into the layout, from which the picture is made
  await view.queue
  const size = { width: view.plot.clientWidth, height: view.plot.clientHeight }
  save(await Plotly.toImage(view.plot, { format: "png", scale: 2, ...size }), "scene.png")
}

function save(href, download) {
  node("a", { href, download }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
