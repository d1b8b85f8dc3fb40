"""MSTS and Open Rails files to and from typed data, one module a format."""
