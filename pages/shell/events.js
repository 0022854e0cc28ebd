// Two things about a click that only the browser knows.
window.hatmatrixEvents ??= (() => {
  const DOWNLOAD = ".stDownloadButton button"
  const ANSWER_MS = 2000 // an edit that has started no run by then changed nothing
  const receipt = () => document.querySelector(".st-key-receipt-page input")?.value
  let [onButton, edit] = [false, null]

  const noteEdit = () => (edit = { receipt: receipt(), time: performance.now() })
  const isBehind = () =>
    !document.querySelector("[data-test-script-state=notRunning]") ||
    (edit && edit.receipt === receipt() && performance.now() - edit.time < ANSWER_MS)

  const isRepeating = button => window.hatmatrixRepeating.some(key => button.closest(`.st-key-${key.replace(/[^\w-]/g, "-")}`))

  function downloadWhenCurrent(label) {
    if (isBehind()) return setTimeout(downloadWhenCurrent, 50, label)
    Array.from(document.querySelectorAll(DOWNLOAD)).find(button => button.textContent === label)?.click()
  }

  function clicked(event) {
    // A double click is one click, as another button may have taken the first one's place. Undo and its like count both.
    const repeated = event.detail === 2 && onButton && !(isRepeating(onButton) && onButton.contains(event.target))
    if (event.detail === 1) onButton = event.target.closest(`.stButton, .stFormSubmitButton, ${DOWNLOAD}`)
    // A download is of the last run, so it waits for the run that the user's last edit starts.
    const download = event.target.closest(DOWNLOAD)
    if (repeated || (download && isBehind())) {
      event.stopPropagation()
      event.preventDefault()
      if (!repeated) downloadWhenCurrent(download.textContent)
    } else if (event.target.closest("[role=option], .stButton, .stMultiSelect, .stButtonGroup")) noteEdit()
  }

  addEventListener("click", clicked, true)
  addEventListener("input", noteEdit, true)
  addEventListener("change", () => edit && (edit.time = performance.now()), true)
  return true
})()
