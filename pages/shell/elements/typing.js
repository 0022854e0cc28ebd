// A grid takes the focus some time after a click or Enter, and opens a cell's editor some time after the first key. Keys
// that come in between would be lost, or would start the cell anew. So they wait, and are then given in order.
window.hatmatrixTyping ??= (() => {
  const PATIENCE_MS = 4000 // a cell that cannot be edited never opens
  const inGrid = () => document.activeElement.closest(".stDataFrame canvas")
  const inEditor = () => document.activeElement.closest("#portal :is(textarea, input)")
  // The focus returns before the editor is gone, and a key in between would reopen the last cell's.
  const hasLeftEditor = () => inGrid() && !document.querySelector("#portal :is(textarea, input)")
  const isCharacter = key => [...key].length === 1
  const isEnd = key => key === "Enter" || key === "Tab"
  let [held, awaited, since, timer] = [[], null, 0, 0]

  // The answer to one cell wipes any that is entered while it is on its way. So the next Enter waits for it.
  const ANSWER_MS = 2000 // a cell that has started no run by then changed nothing
  const receipt = () => document.querySelector(".st-key-receipt-page input")?.value
  let entered = null
  const isUnanswered = () =>
    !document.querySelector("[data-test-script-state=notRunning]") ||
    (entered && entered.receipt === receipt() && performance.now() - entered.time < ANSWER_MS)
  const isEarly = key => isEnd(key) && inEditor() && isUnanswered()

  function forget() {
    clearTimeout(timer)
    ;[held, awaited, timer] = [[], null, 0]
  }

  function wait(until) {
    ;[awaited, since] = [until, performance.now()]
    if (awaited || held.length) timer = setTimeout(next)
  }

  function note(key) {
    if (inEditor() && isEnd(key)) entered = { receipt: receipt(), time: performance.now() }
    const opens = inGrid() && isCharacter(key) && key !== " "
    wait(opens ? inEditor : inEditor() && isEnd(key) ? hasLeftEditor : null)
  }

  function next() {
    timer = 0
    if (awaited && !awaited()) return performance.now() - since < PATIENCE_MS ? (timer = setTimeout(next, 10)) : forget()
    if (!held.length) return forget()
    if (isEarly(held[0].key)) return (timer = setTimeout(next, 10))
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
    if (!timer && !isEarly(key)) return note(key)
    held.push(event)
    if (!timer) wait(null)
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
