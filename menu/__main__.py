"""`python -m menu` opens the menu. The launcher starts it so."""

import sys

from PySide6.QtWidgets import QApplication

from menu.theme import follow_system
from menu.window import MenuWindow
from runactivity.content.cache_limit import trim_cache_daily

sys.setswitchinterval(0.001)  # The window's thread soon gets its turn back from a scan.
application = QApplication(sys.argv)
application.setApplicationName("Highball")
application.setDesktopFileName("highball")
application.setQuitOnLastWindowClosed(False)  # It hides while a run goes on.
follow_system(application)
window = MenuWindow()
sys.excepthook = lambda _, error, __: window.hub.complain(error)
window.closed.connect(application.quit)
window.show()
window.hub.compile_kernels()
window.hub.in_background(trim_cache_daily, lambda _: None)
sys.exit(application.exec())
