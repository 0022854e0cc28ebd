"""What every page shares: navigation, the sidebar, the state, controls and the drawing of blocks."""

from core.command import use_one_thread

use_one_thread()
