// The Copy button of a table or paragraph. Word and Google Docs keep only inline styles, so those are written out.
window.hatmatrixCopy ??= (() => {
  const SAID_MS = 2500

  function cellStyle(cell, last) {
    const own = getComputedStyle(cell)
    const rule = side => (parseFloat(own[`border${side}Width`]) || (last && side === "Bottom") ? "1px solid black" : "none")
    const indent = cell.matches(".hm-indented th") ? 14 : 4
    return `border:none;border-top:${rule("Top")};border-bottom:${rule("Bottom")};padding:2pt 4pt 2pt ${indent}pt;
      text-align:${own.textAlign};font-weight:${own.fontWeight > 500 ? "bold" : "normal"}`
  }

  // Text and italics alone. A figure space is a digit wide, and keeps the decimal points in line.
  function words(node) {
    if (node.nodeType === Node.TEXT_NODE) return Object.assign(document.createElement("p"), { textContent: node.data }).innerHTML
    if (node.matches("br")) return "<br>"
    const inside = Array.from(node.childNodes, words).join("")
    const gap = side => "\u2007".repeat(Math.round(parseFloat(node.style[side]) || 0))
    return node.matches("i, b") && inside ? `<${node.localName}>${inside}</${node.localName}>` : gap("paddingLeft") + inside + gap("paddingRight")
  }

  function content(block) {
    const [caption, table, text] = ["caption", "table", ":scope p"].map(selector => block.querySelector(selector))
    const rows = Array.from(table?.rows ?? []).filter(row => getComputedStyle(row).display !== "none")
    const cell = (each, last) =>
      `<td colspan="${each.colSpan}" align="${getComputedStyle(each).textAlign}" style="${cellStyle(each, last)}">${words(each)}</td>`
    const line = row => `<tr>${Array.from(row.cells, each => cell(each, row === rows.at(-1))).join("")}</tr>`
    const paragraph = node => (node ? `<p>${words(node)}</p>` : "")
    const grid = table ? `<table style="border-collapse:collapse;border:none">${rows.map(line).join("")}</table>` : ""
    // A spreadsheet would run a name such as =1+1, and would not take a true minus sign for a number's.
    const field = each => each.textContent.replace(/\s+/g, " ").replace(/^(?=[=+@-](?![\d.,]+$))/, "'").replace(/^−/, "-")
    const lines = [...rows.map(row => Array.from(row.cells, field).join("\t")), text?.textContent]
    return {
      "text/html": `<meta charset="utf-8">${paragraph(caption)}${grid}${paragraph(text)}`,
      "text/plain": lines.filter(Boolean).join("\n"),
    }
  }

  function say(button, message, time) {
    button.dataset.said = message
    clearTimeout(button.timer)
    button.timer = setTimeout(() => delete button.dataset.said, time)
  }

  // The copy event works on plain http too, where there is no navigator.clipboard.
  let waiting = null
  addEventListener("copy", event => {
    if (!waiting?.isConnected) return
    for (const [type, data] of Object.entries(content(waiting.parentElement))) event.clipboardData.setData(type, data)
    event.preventDefault()
    say(waiting, waiting.dataset.done, SAID_MS)
    waiting = null
  })
  addEventListener("pointerdown", () => (waiting = null))
  addEventListener("click", event => {
    const button = (waiting = event.target.closest?.(".hm-copy"))
    if (!button) return
    getSelection().selectAllChildren(button.parentElement) // Safari copies nothing without a selection
    if (document.execCommand("copy") && !waiting) getSelection().removeAllRanges()
    else say(button, button.dataset.refused, 4 * SAID_MS)
  })
  return true
})()
