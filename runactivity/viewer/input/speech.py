"""Says things aloud through the platform's speech service."""

import shutil
import subprocess
import threading

_ON_WINDOWS = (
    "Add-Type -AssemblyName System.Speech; [Console]::InputEncoding = [Text.Encoding]::UTF8;"
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each reads the words from its standard input, so that a station's name is never part of a command.
_SERVICES = (
    ("spd-say", "--pipe-mode"),
    ("espeak-ng", "--stdin"),
    ("espeak", "--stdin"),
    ("say", "-f", "-"),
    ("powershell", "-NoProfile", "-Command", _ON_WINDOWS),
)


def say(words: str) -> None:
    """Returns at once. Where there is no service, nothing is heard."""
    threading.Thread(target=_speak, args=(" ".join(words.split()),), name="speech").start()


def _speak(words: str) -> None:
    if command := next((service for service in _SERVICES if shutil.which(service[0])), None):
        subprocess.run(command, input=f"{words}\n", encoding="utf-8", capture_output=True, check=False)
