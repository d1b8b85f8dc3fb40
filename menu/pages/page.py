"""What all pages have in common."""

from PySide6.QtWidgets import QWidget

from menu.hub import Hub


class Page(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub

    def refresh(self) -> None:
        """Called when it is turned to, when the content has been scanned, and after a run."""
