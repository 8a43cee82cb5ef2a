"""An X server of the tests' own, and what a user can do on it."""

import ctypes
import os
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np

CLIENT_MESSAGE, SELECTION_REQUEST, SELECTION_NOTIFY = 33, 30, 31


class Desktop:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nocursor", "-nolisten", "tcp", "-noreset"]
        self.server = subprocess.Popen(
            [*command, "-fbdir", self.folder.name], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.name = ":" + self.server.stdout.readline().strip()
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(self.name.encode()))

    def close(self):
        self.xlib.XCloseDisplay(self.display)
        self.server.terminate()
        self.server.communicate()
        self.folder.cleanup()

    def xdotool(self, *arguments):
        command, environment = ["xdotool", *map(str, arguments)], {**os.environ, "DISPLAY": self.name}
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False).stdout

    def pixels(self):
        """The whole screen, from the server's memory, which is an XWD file."""
        data = Path(self.folder.name, "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        width, height, start = header[4], header[5], header[0] + 12 * header[19]
        return np.frombuffer(data, np.uint8, width * height * 4, start).reshape(height, width, 4)[:, :, 2::-1]

    def call(self, function, *arguments):
        longs = (ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)
        return getattr(self.xlib, function)(self.display, *longs)

    def atom(self, name):
        return self.call("XInternAtom", name.encode(), 0)

    def send(self, window, kind, *fields):
        """`fields` are those of the XEvent after its display."""
        self.call("XSendEvent", window, 0, 0, (ctypes.c_long * 24)(kind, 0, 0, 0, *fields))
        self.call("XSync", 0)

    def message(self, window, name, *data):
        self.send(window, CLIENT_MESSAGE, window, self.atom(name), 32, *data)

    def click_close_button(self, window):
        self.message(window, "WM_PROTOCOLS", self.atom("WM_DELETE_WINDOW"))

    def drop(self, window, path):
        """Plays a file manager's part in the XDND protocol."""
        source = self.call("XCreateSimpleWindow", self.call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
        self.call("XSetSelectionOwner", self.atom("XdndSelection"), source, 0)
        self.message(window, "XdndEnter", source, 5 << 24, self.atom("text/uri-list"))
        self.message(window, "XdndPosition", source, 0, 10 << 16 | 10, 0, self.atom("XdndActionCopy"))
        self.message(window, "XdndDrop", source)
        event = (ctypes.c_long * 24)()
        while event[0] & 0xFF != SELECTION_REQUEST:
            self.call("XNextEvent", event)
        requestor, selection, target, place, time = event[5:10]
        uris = path.as_uri().encode() + b"\r\n"
        self.call("XChangeProperty", requestor, place, target, 8, 0, uris, len(uris))
        self.send(requestor, SELECTION_NOTIFY, requestor, selection, target, place, time)
