"""What every page shares: navigation, the sidebar, the state, controls and the drawing of blocks."""
