"""`python -m menu` opens the menu. The launcher starts it so."""

import sys

from PySide6.QtWidgets import QApplication

from menu.window import MenuWindow

application = QApplication(sys.argv)
application.setApplicationName("Highball")
application.setQuitOnLastWindowClosed(False)  # It hides while a run goes on.
window = MenuWindow()
window.closed.connect(application.quit)
window.show()
sys.exit(application.exec())
