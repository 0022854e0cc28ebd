// A grid opens a cell's editor some time after the first key, and gets the focus back some time after Enter. Keys that
// come in between would be lost, or would start the cell anew. So they wait, and are then given in order.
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

  function note(key) {
    const opens = inGrid() && isCharacter(key) && key !== " "
    awaited = opens ? inEditor : inEditor() && isEnd(key) ? inGrid : null
    since = performance.now()
    if (awaited || held.length) timer = setTimeout(next)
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

  addEventListener("keydown", pressed, true)
  addEventListener("pointerdown", forget, true)
  return true
})();
