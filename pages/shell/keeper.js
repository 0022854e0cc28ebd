// Keeps the address and this tab's storage in step with the server, and hands the storage to a new session.
// sessionStorage belongs to one tab. Browsers also bring it back when a closed tab is reopened, perhaps by the
// next user of the computer, so it counts only if the page was left a moment ago.
const GRACE_MS = 20_000
const [STATE, FILE, LEFT] = ["hatmatrix.state", "hatmatrix.file", "hatmatrix.left"]

const tab = (window.hatmatrixTab ??= start())

function start() {
  const away = Date.now() - Number(read(LEFT))
  // The time counts up to the start of this load, so a slow server loses nothing.
  if (away - performance.now() > GRACE_MS && !document.wasDiscarded) [STATE, FILE].forEach(key => write(key, null))
  write(LEFT, null)
  addEventListener("pagehide", () => write(LEFT, Date.now()))
  // Streamlit does not rerun when it reconnects, so the next click would be spent on finding the session gone.
  const app = document.querySelector("[data-test-connection-state]")
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.wake?.()).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  })
  return { session: null, waiting: false, arrivedAt: location.search }
}

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key))
  } catch {
    return null
  }
}

function write(key, value) {
  try {
    sessionStorage.removeItem(key)
    if (value !== null) sessionStorage.setItem(key, JSON.stringify(value))
  } catch {
    // Storage is full or turned off. The app then asks for the file again.
  }
}

function showAddress(query) {
  // st.query_params would add a history entry for every click, and break the Back button.
  history.replaceState(history.state, "", `${location.pathname}?${query}`)
  // Community Cloud shows the app in a frame. This is the message with which Streamlit sets the outer address.
  if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: `?${query}` }, "*")
}

export default function ({ data, setTriggerValue }) {
  tab.wake = () => setTriggerValue("woke", true)
  if (tab.session !== data.session) {
    const state = read(STATE)
    const current = tab.session !== null || !tab.arrivedAt || tab.arrivedAt === `?${state?.address}`
    tab.session = data.session
    tab.waiting = Boolean(state) || data.expecting
    if (tab.waiting) setTriggerValue("kept", { projects: state?.projects ?? [], current, ...read(FILE) })
  }
  if (tab.waiting && !data.answered) return
  showAddress(data.address)
  write(STATE, { address: data.address, projects: data.projects })
  if (data.upload) {
    write(FILE, data.upload)
    setTriggerValue("stored", data.upload.digest)
  }
}
