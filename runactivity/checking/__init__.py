"""`highball check`: reads every file, follows what it refers to, and groups what is wrong by cause."""
