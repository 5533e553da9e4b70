"""Sets up a Wine environment that imitates a Windows computer with Thymios on its COM ports."""

import subprocess

from conftest import ROOT

PROGRAM = ROOT / "target/windows/morpion.exe"
PORTS_CLASS = "{4d36e978-e325-11ce-bfc1-08002be10318}"
# The robots' COM ports. The numbers are high because Wine gives the first ones to the machine's own ports, and because
# from COM10 on, Windows needs a special path syntax to open a port.
PORTS = ["COM20", "COM21"]


def registry_entries(port, path):
    """Returns registry entries that map a COM port to `path`, and list a Thymio as Windows' USB driver would."""
    device = rf"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Enum\USB\VID_0617&PID_000A\{port}"
    return rf"""
[HKEY_LOCAL_MACHINE\Software\Wine\Ports]
"{port}"="{path}"

[{device}]
"ClassGUID"="{PORTS_CLASS}"

[{device}\Device Parameters]
"PortName"="{port}"
"""


class Wine:
    def __init__(self, folder):
        # The overrides keep Wine from offering to download .NET and a browser, and from adding to the desktop's menus.
        settings = {"WINEPREFIX": folder / "prefix", "WINEDEBUG": "-all"}
        settings["WINEDLLOVERRIDES"] = "mscoree,mshtml,winemenubuilder.exe="
        self.environment = ["env", *(f"{name}={value}" for name, value in settings.items())]
        self.launcher = [*self.environment, "wine", PROGRAM]
        # Each COM port maps to a symlink, so that it can be pointed at another pseudo-terminal while Wine runs.
        self.sockets = {port: folder / port for port in PORTS}
        entries = "".join(registry_entries(port, path) for port, path in self.sockets.items())
        (folder / "ports.reg").write_text("REGEDIT4\n" + entries)
        self.run("wine", "regedit", "/S", folder / "ports.reg")
        # Wait for Wine to exit, because it reads its port settings only when it starts.
        self.run("wineserver", "--wait")
        # Start Wine's services once, here, so that they neither slow down each command nor hold a command's pipes open.
        # Discard the server's standard error, where it would list all its registry keys on exit.
        self.run("wineserver", "--persistent", stderr=subprocess.DEVNULL)
        self.run("wine", "cmd", "/c", "exit")

    def run(self, *command, **options):
        subprocess.run([*self.environment, *command], stdin=subprocess.DEVNULL, check=True, **options)

    def plug(self, port, pty):
        self.sockets[port].unlink(missing_ok=True)
        self.sockets[port].symlink_to(pty)

    def shut_down(self):
        self.run("wineserver", "--kill")
        self.run("wineserver", "--wait")
