// After a choice from the menu, Streamlit closes the drawer only if the browser says that it is a phone.
document.onclick = ({ target }) => {
  if (!target.closest('[data-testid="stSidebarNavLink"]')) return
  setTimeout(() => document.querySelector('[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click())
}
