// Keeps the address and the browser's storage in step with the server, and hands the storage to a new session.
// sessionStorage belongs to one tab, and holds its analyses and files. localStorage outlives it, and holds no data.
// Browsers bring a closed tab back with its storage, perhaps for the computer's next user, so the files expire.
const AWAY_MS = 30 * 60_000
const MOST_REMEMBERED = 50
const PREFIX = "hatmatrix."
const inTab = store("sessionStorage")
const inBrowser = store("localStorage")

const tab = (window.hatmatrixTab ??= start())

function store(kind) {
  // Storage may be full or turned off. The app then asks for the file again.
  const attempt = action => {
    try {
      return action(window[kind])
    } catch {
      return null
    }
  }
  const names = prefix =>
    (attempt(Object.keys) ?? []).filter(key => key.startsWith(PREFIX + prefix)).map(key => key.slice(PREFIX.length))
  const remove = name => attempt(storage => storage.removeItem(PREFIX + name))
  return {
    names,
    remove,
    clear: (prefix = "") => names(prefix).forEach(remove),
    read: name => attempt(storage => JSON.parse(storage.getItem(PREFIX + name))),
    write: (name, value) => attempt(storage => (storage.setItem(PREFIX + name, JSON.stringify(value)), true)),
  }
}

function start() {
  expire()
  let here = true
  // Also by the minute, because a browser that crashes gives no notice.
  const noteSeen = () => here && inTab.write("seen", Date.now())
  noteSeen()
  setInterval(noteSeen, 60_000)
  addEventListener("pagehide", () => (noteSeen(), (here = false)))
  addEventListener("pageshow", ({ persisted }) => {
    // The back-forward cache brings back the old screen, whatever the tab has done or given up since.
    if (persisted && (expire() || inTab.read("state")?.session !== tab.session)) startOver()
    here = true
  })
  addEventListener("storage", () => isForgotten() && forget())
  // Streamlit does not rerun when it reconnects, so the next click would be spent on finding the session gone.
  const app = document.querySelector("[data-test-connection-state]")
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.wake?.()).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  })
  // The files are in memory too, where all fit, for when the server restarts.
  const files = new Map(inTab.names("file.").map(name => [name.slice("file.".length), inTab.read(name)]))
  return { session: null, waiting: false, files, arrivedAt: parameters(false), entry: history.state?.hatmatrix }
}

// Drops what the tab may no longer hold, and says whether that time has come.
function expire() {
  const [forgotten, late] = [isForgotten(), Date.now() - (inTab.read("seen") ?? Infinity) > AWAY_MS]
  if (forgotten) inTab.clear()
  // A tab that the browser put to sleep was never left.
  else if (late && !(document.wasDiscarded && !window.hatmatrixTab)) inTab.clear("file.")
  return forgotten || late
}

// A random name for this browser, until Forget everything. Its other tabs, open or closed, then see that it is gone.
function browserName() {
  if (!inBrowser.read("browser")) inBrowser.write("browser", crypto.getRandomValues(new Uint32Array(4)).join("-"))
  return inBrowser.read("browser")
}

function isForgotten() {
  const name = inTab.read("state")?.browser
  return Boolean(name) && name !== inBrowser.read("browser")
}

function forget() {
  inTab.clear()
  history.replaceState(null, "", addressWith(""))
  startOver()
}

function startOver() {
  tab.ended = true
  document.documentElement.style.display = "none"
  location.reload()
}

// Streamlit's own parameters, such as embed=true, or else ours.
function parameters(streamlits) {
  const pairs = [...new URLSearchParams(location.search)].filter(([name]) => name !== "lang")
  return String(new URLSearchParams(pairs.filter(([name]) => /^embed(_options)?$/i.test(name) === streamlits)))
}

function addressWith(query) {
  const search = [query, parameters(true)].filter(Boolean).join("&")
  // Community Cloud shows the app in a frame. This is the message with which Streamlit sets the outer address.
  if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: `?${search}` }, "*")
  return search ? `${location.pathname}?${search}` : location.pathname
}

// Every analysis, and then as many files as fit. `digests` has the latest first.
function keep(state, digests) {
  for (const digest of tab.files.keys()) if (!digests.includes(digest)) tab.files.delete(digest)
  const held = digests.filter(digest => tab.files.has(digest))
  if (inTab.write("state", state) && String(held) === tab.held) return
  tab.held = String(held)
  inTab.clear("file.")
  inTab.write("state", state)
  for (const digest of held) inTab.write(`file.${digest}`, tab.files.get(digest))
}

// Only what has changed here, so that an idle tab does not overwrite another's work on the same file.
function remember(analyses) {
  for (const [digest, projects] of Object.entries(analyses)) {
    if (String(projects) === String(tab.remembered?.[digest])) continue
    const age = name => inBrowser.read(name)?.at
    const others = inBrowser.names("analyses.").filter(name => name !== `analyses.${digest}`)
    others.sort((a, b) => age(b) - age(a))
    others.splice(MOST_REMEMBERED - 1).forEach(inBrowser.remove)
    const write = () => inBrowser.write(`analyses.${digest}`, { at: Date.now(), projects })
    while (!write() && others.length) inBrowser.remove(others.pop())
  }
  tab.remembered = analyses
}

// The server hears of a remembered analysis only from someone who has its file.
function recall(digests) {
  const projects = digests.flatMap(digest => inBrowser.read(`analyses.${digest}`)?.projects ?? [])
  return { browser: browserName(), digests, projects }
}

// The choice stays out of the address, which people copy for others. One that came in a link holds for this tab alone.
function keepLanguage({ language, chosen }, setTriggerValue) {
  document.documentElement.lang = language
  const earlier = inTab.read("language") ?? inBrowser.read("language")
  if (!chosen) return earlier && setTriggerValue("language", earlier)
  if (chosen !== earlier && !new URLSearchParams(location.search).has("lang")) inBrowser.write("language", chosen)
  inTab.write("language", chosen)
}

export default function ({ data: [data], setTriggerValue }) {
  if (tab.ended) return
  if (data.forgotten || isForgotten()) return forget()
  if (data.forgetting) {
    setTriggerValue("forgot", (tab.forgot ??= { browser: browserName() }))
    inTab.clear()
    return inBrowser.clear()
  }
  keepLanguage(data, setTriggerValue)
  tab.wake = () => setTriggerValue("woke", true)
  if (tab.session !== data.session) {
    const state = inTab.read("state")
    const current = tab.session !== null || !tab.arrivedAt || tab.arrivedAt === state?.address
    // Back may lead to an address that says only "data=own". Its entry in the history says which file.
    const front = (tab.session === null && tab.entry) || (current ? state?.front : null) || null
    tab.session = data.session
    tab.waiting = Boolean(state) || data.expecting
    const { projects = [], lecture, answers } = state ?? {}
    tab.kept = { projects, lecture, answers, current, front, files: Object.fromEntries(tab.files) }
  }
  if (tab.waiting && !data.answered) {
    setTriggerValue("kept", tab.kept)
    setTriggerValue("recalled", recall([...tab.files.keys()]))
    return
  }
  tab.kept = null
  // st.query_params would add a history entry for every click, and break the Back button.
  history.replaceState({ ...history.state, hatmatrix: data.front }, "", addressWith(data.address))
  if (data.upload) {
    if (data.upload.file) tab.files.set(data.upload.digest, data.upload.file)
    setTriggerValue("stored", data.upload.digest)
    setTriggerValue("recalled", recall([data.upload.digest]))
  }
  const { session, address, front, projects, lecture, answers } = data
  keep({ session, address, front, projects, lecture, answers, browser: browserName() }, data.digests)
  remember(data.remember)
}
