"""The Qt window that picks what to drive."""
