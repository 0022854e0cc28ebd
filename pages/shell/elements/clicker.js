// The bar of a lecture, and the keys that a clicker sends. It counts presses itself and asks for a screen by its
// place, so that fast presses all count, and one that is heard twice counts once.
const RETRY_MS = 1000
const clicker = (window.hatmatrixClicker ??= start())

function start() {
  const pressed = event => {
    // The arrows belong to a control while it has the focus.
    const isFree = event.target.matches?.("body, [data-testid=stMain], .hm-clicker *")
    const by = { PageDown: 1, PageUp: -1, ...(isFree && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key]
    if (!by || event.ctrlKey || event.metaKey || event.altKey || !clicker.bar?.isConnected) return
    // A slider that has the focus would take the key too.
    event.preventDefault()
    event.stopPropagation()
    clicker.step(by)
  }
  addEventListener("keydown", pressed, true)
  // A request is lost if it meets a change of page.
  const isIdle = () => document.querySelector("[data-test-script-state=notRunning]")
  let seen = null
  setInterval(() => {
    if (clicker.bar?.isConnected && isIdle() && seen === clicker.sent) clicker.repeat()
    seen = clicker.sent
  }, RETRY_MS)
  return { press: 0, place: 0 }
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!parentElement.querySelector(".hm-clicker")) {
    const bar = parentElement.appendChild(document.createElement("nav"))
    bar.className = "hm-clicker"
    bar.innerHTML = '<p></p><button>‹</button><span role="status"></span><button>›</button>'
  }
  clicker.bar = parentElement.querySelector(".hm-clicker")
  const [note, back, count, forward] = clicker.bar.children
  // One request at a time: a second would still name the old page, and take the server back to it.
  const ask = () => {
    clicker.sent = clicker.press
    setTriggerValue("asked", { place: clicker.place, press: clicker.press })
  }
  const isAnswered = () => data.press >= clicker.sent
  clicker.step = by => {
    const place = Math.min(Math.max(clicker.place + by, 0), data.count - 1)
    if (place === clicker.place) return
    Object.assign(clicker, { place, press: clicker.press + 1 })
    if (isAnswered()) ask()
  }
  clicker.repeat = () => isAnswered() || ask()
  if (clicker.turn !== data.turn || clicker.press <= data.press) {
    Object.assign(clicker, { turn: data.turn, place: data.place, press: data.press, sent: data.press })
  } else if (isAnswered()) ask()

  note.textContent = note.title = data.note
  count.textContent = data.place < 0 ? "" : `${data.place + 1} / ${data.count}`
  Object.assign(back, { ariaLabel: data.words.back, disabled: data.place < 1, onclick: () => clicker.step(-1) })
  Object.assign(forward, { ariaLabel: data.words.forward, disabled: data.place + 1 >= data.count, onclick: () => clicker.step(1) })
}
