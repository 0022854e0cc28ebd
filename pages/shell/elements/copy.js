// The Copy button of a table or paragraph. Word and Google Docs keep only inline styles, so those are written out.
window.hatmatrixCopy ??= (() => {
  const SAID_MS = 2500
  const FORMULA = /^\s*(?=[=+@-](?![\d.,]+$))/ // a spreadsheet would run a name such as =1+1

  function cellStyle(cell, last) {
    const own = getComputedStyle(cell)
    const rule = side => (parseFloat(own[`border${side}Width`]) || (last && side === "Bottom") ? "1px solid black" : "none")
    const indent = cell.matches(".hm-indented th") ? 14 : 4
    return `border:none;border-top:${rule("Top")};border-bottom:${rule("Bottom")};padding:2pt 4pt 2pt ${indent}pt;` +
      `text-align:${own.textAlign};font-weight:${own.fontWeight > 500 ? "bold" : "normal"}` +
      (FORMULA.test(cell.textContent) ? ';mso-number-format:"\\@"' : "") // Excel's format for text
  }

  // Streamlit drops a script that holds anything like a tag, so the copy is built from elements.
  function element(name, children, attributes = {}) {
    const made = document.createElement(name)
    made.append(...children)
    for (const each of Object.entries(attributes)) made.setAttribute(...each)
    return made
  }

  // Text, bold and italics alone. A figure space is a digit wide, and keeps the decimal points in line.
  function words(node) {
    if (node.nodeType === Node.TEXT_NODE) return [node.data]
    const inside = Array.from(node.childNodes).flatMap(words)
    const gap = side => "\u2007".repeat(Math.round(parseFloat(node.style[side]) || 0))
    return node.matches("i, b, br") ? [element(node.localName, inside)] : [gap("paddingLeft"), ...inside, gap("paddingRight")]
  }

  function content(block) {
    const [caption, table, text] = ["caption", "table", "p"].map(name => block.querySelector(name))
    const rows = Array.from(table?.rows ?? []).filter(row => getComputedStyle(row).display !== "none")
    const cell = (each, last) =>
      element("td", words(each), { colspan: each.colSpan, align: getComputedStyle(each).textAlign, style: cellStyle(each, last) })
    const line = row => element("tr", Array.from(row.cells, each => cell(each, row === rows.at(-1))))
    const grid = table && element("table", rows.map(line), { style: "border-collapse:collapse;border:none" })
    const parts = [caption && element("p", words(caption)), grid, text && element("p", words(text))]
    // A spreadsheet takes only a hyphen for a number's minus sign. Before anything else, a hyphen starts a formula.
    const signed = text => (/^[\d.,\se%+−-]+$/.test(text) ? text.replaceAll("−", "-") : text)
    const field = each => signed(each.textContent.replace(/\s+/g, " ").replace(FORMULA, "'"))
    const lines = [...rows.map(row => Array.from(row.cells, field).join("\t")), text?.textContent.replace(FORMULA, "'")]
    return {
      "text/html": element("div", [element("meta", [], { charset: "utf-8" }), ...parts.filter(Boolean)]).innerHTML,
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
