// A board glides from one picture to the next, plays a series of them in turn, and follows drags.

const GLIDE = 550, BEAT = 1100 // milliseconds
const calm = matchMedia("(prefers-reduced-motion: reduce)")

// Part of the way from a to b. What has no counterpart in a jumps.
function between(a, b, share) {
  if (typeof a === "number" && typeof b === "number") return a + (b - a) * share
  if (Array.isArray(b)) return a?.length === b.length ? b.map((each, k) => between(a[k], each, share)) : b
  if (!a || !b || typeof b !== "object") return b
  return Object.fromEntries(Object.entries(b).map(([key, each]) => [key, between(a[key], each, share)]))
}

class Board {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"))
    this.root.className = "hm hm-board"
    this.root.innerHTML = `<header><dl class="hm-metrics"></dl><button></button></header>
      <section role="group"></section><p class="hm-note"></p>`
    ;[this.readouts, this.button, this.panels, this.note] = this.root.querySelectorAll("dl, button, section, p")
    this.button.onclick = () => this.play(!this.playing)
    this.root.onpointerup = this.root.onpointercancel = this.root.onkeyup = () => this.drop()
    this.playing = !calm.matches
    new ResizeObserver(() => this.draw()).observe(this.panels)
  }

  show({ content, description, resets, reports, dragged }, send) {
    this.send = reports && send
    if (content === this.content && resets === this.resets) return
    const [before, spec] = [this.spec, JSON.parse(content)]
    // What was dragged stays, unless the page has moved it or was reset.
    const kept = resets === this.resets && JSON.stringify(before.state) === JSON.stringify(spec.state)
    Object.assign(this, { content, resets, spec, place: 0 })
    notation = spec.notation
    if (before?.toy !== spec.toy || before?.layout !== spec.layout) this.now = null
    set(this.panels, { class: spec.layout, "aria-label": description })
    this.note.textContent = spec.note
    this.play(this.playing)
    this.glide({ state: kept ? this.goal.state : (dragged ?? spec.state), picture: spec.pictures[0] })
  }

  play(playing) {
    const { pictures, words } = this.spec
    Object.assign(this.button, { hidden: pictures.length < 2, textContent: playing ? words.pause : words.play })
    this.playing = playing
    clearInterval(this.timer)
    if (!playing || pictures.length < 2) return
    this.timer = setInterval(() => {
      if (!this.root.isConnected) return clearInterval(this.timer)
      this.glide({ state: this.goal.state, picture: pictures[++this.place % pictures.length] })
    }, BEAT)
  }

  glide(goal) {
    cancelAnimationFrame(this.frame)
    const start = performance.now()
    this.from = calm.matches ? null : this.now
    this.goal = goal
    const step = () => {
      const time = this.from ? Math.min(1, (performance.now() - start) / GLIDE) : 1
      this.now = time < 1 ? between(this.from, this.goal, time * time * (3 - 2 * time)) : this.goal
      this.root.ariaBusy = time < 1
      this.draw()
      if (time < 1) this.frame = requestAnimationFrame(step)
    }
    step()
  }

  move(change) {
    const state = { ...this.goal.state, ...change }
    this.moved = true
    for (const each of ["from", "now", "goal"]) this[each] &&= { ...this[each], state }
    this.draw()
  }

  drop() {
    if (this.moved && this.send) this.send("dropped", { state: this.goal.state, resets: this.resets })
    this.moved = false
  }

  draw() {
    if (!this.now) return
    const { state, picture } = this.now
    const { marks = [], readouts = picture.readouts } = TOYS[this.spec.toy]?.(state, picture, this.spec) ?? {}
    children(this.readouts, "div", readouts.length).forEach((element, k) => {
      const { label, meaning: title, value, tone = "ink", meter } = readouts[k]
      if (!element.firstChild) element.innerHTML = "<dt><abbr></abbr></dt><dd></dd>"
      set(element.firstChild.firstChild, { title, tabindex: title && 0 }, label)
      const style = `color: var(--${tone}); --meter: ${100 * (meter ?? 0)}%`
      set(element.lastChild, { style, class: meter === undefined ? "" : "meter" }, value)
    })
    children(this.panels, "figure", picture.panels.length).forEach((figure, k) => {
      const panel = picture.panels[k]
      drawPanel(figure, { ...panel, marks: [...panel.marks, ...(marks[k] ?? [])] }, this)
    })
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!parentElement.board?.root.isConnected) parentElement.board = new Board(parentElement)
  parentElement.board.show(data, setTriggerValue)
}
