// A grid takes the focus some time after a click or Enter, and opens a cell's editor some time after the first key. Keys
// that come in between would be lost, or would start the cell anew. So they wait, and are then given in order.
window.hatmatrixTyping ??= (() => {
  const PATIENCE_MS = 4000 // a cell that cannot be edited never opens
  const inGrid = () => document.activeElement.closest(".stDataFrame canvas")
  const inEditor = () => document.activeElement.closest("#portal :is(textarea, input)")
  const isCharacter = key => [...key].length === 1
  const isEnd = key => key === "Enter" || key === "Tab"
  let [held, awaited, since, timer] = [[], null, 0, 0]

  function forget() {
    clearTimeout(timer)
    ;[held, awaited, timer] = [[], null, 0]
  }

  function wait(until) {
    ;[awaited, since] = [until, performance.now()]
    if (awaited || held.length) timer = setTimeout(next)
  }

  function note(key) {
    const opens = inGrid() && isCharacter(key) && key !== " "
    wait(opens ? inEditor : inEditor() && isEnd(key) ? inGrid : null)
  }

  function next() {
    timer = 0
    if (awaited && !awaited()) return performance.now() - since < PATIENCE_MS ? (timer = setTimeout(next, 10)) : forget()
    if (!held.length) return forget()
    const { key, keyCode, shiftKey } = held.shift()
    note(key)
    if (inEditor() && isCharacter(key)) document.execCommand("insertText", false, key)
    else if (inEditor() && key === "Backspace") document.execCommand("delete")
    else document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, shiftKey, bubbles: true }))
  }

  function pressed(event) {
    const { key } = event
    if (!event.isTrusted || !key || event.isComposing || event.metaKey || (event.ctrlKey && !event.altKey)) return
    if (key === "Escape" || (key.startsWith("Arrow") && inGrid())) return forget()
    if (!isCharacter(key) && !isEnd(key) && key !== "Backspace") return
    if (!timer) return note(key)
    held.push(event)
    event.stopPropagation()
    event.preventDefault()
  }

  function pointed(event) {
    forget()
    if (event.target.closest(".stDataFrame .dvn-scroller")) wait(() => inGrid() || inEditor())
  }

  addEventListener("keydown", pressed, true)
  addEventListener("pointerdown", pointed, true)
  return true
})();
