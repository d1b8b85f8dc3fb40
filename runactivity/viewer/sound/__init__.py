"""The OpenAL engine and what it plays."""
