// What only the browser knows about a click.
window.hatmatrixEvents ??= (() => {
  const DOWNLOAD = ".stDownloadButton button"
  const ANSWER_MS = 2000 // an edit that has started no run by then changed nothing
  const receipt = () => document.querySelector(".st-key-receipt-page input")?.value
  let [onButton, edit] = [false, null]

  const noteEdit = () => (edit = { receipt: receipt(), time: performance.now() })
  const isBehind = () =>
    !document.querySelector("[data-test-script-state=notRunning]") ||
    (edit && edit.receipt === receipt() && performance.now() - edit.time < ANSWER_MS)

  const repeating = target =>
    window.hatmatrixRepeating.map(key => `.st-key-${key.replace(/[^\w-]/g, "-")}`).find(place => target.closest(`${place} button`))

  function downloadWhenCurrent(label) {
    if (isBehind()) return setTimeout(downloadWhenCurrent, 50, label)
    Array.from(document.querySelectorAll(DOWNLOAD)).find(button => button.textContent === label)?.click()
  }

  // Streamlit makes one click of two that reach it before a run starts. So each waits for a receipt after the last.
  const receipts = () => Array.from(document.querySelectorAll('[class*="st-key-receipt-"] input'), box => box.value).join()
  let repeat = null
  const isUnanswered = () => repeat?.receipts === receipts() && performance.now() - repeat.time < ANSWER_MS

  function clickWhenAnswered(place) {
    if (isUnanswered()) return setTimeout(clickWhenAnswered, 20, place)
    document.querySelector(`${place} button`)?.click()
  }

  function clicked(event) {
    const place = repeating(event.target)
    // A double click is one click, as another button may have taken the first one's place. Undo and its like count both.
    const repeated = event.detail === 2 && onButton && !(place && onButton.closest(place))
    if (event.detail === 1) onButton = event.target.closest(`.stButton, .stFormSubmitButton, ${DOWNLOAD}`)
    // A download is of the last run, so it waits for the run that the user's last edit starts.
    const download = event.target.closest(DOWNLOAD)
    if (repeated || (download && isBehind()) || (place && isUnanswered())) {
      event.stopPropagation()
      event.preventDefault()
      if (repeated) return
      return place ? clickWhenAnswered(place) : downloadWhenCurrent(download.textContent)
    }
    if (place) repeat = { receipts: receipts(), time: performance.now() }
    if (event.target.closest("[role=option], .stButton, .stMultiSelect, .stButtonGroup")) noteEdit()
  }

  addEventListener("click", clicked, true)
  addEventListener("input", noteEdit, true)
  addEventListener("change", () => edit && (edit.time = performance.now()), true)
  return true
})()
