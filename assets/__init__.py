"""The built-in content, as code that writes it, and the shaders."""
