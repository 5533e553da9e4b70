"""A Windows computer as Wine imitates it, with Thymios on its COM ports."""

import subprocess

from conftest import ROOT

PROGRAM = ROOT / "target/windows/morpion.exe"
PORTS_CLASS = "{4d36e978-e325-11ce-bfc1-08002be10318}"
# Wine gives the first numbers to the machine's own ports. From COM10 on, Windows needs another spelling to open one.
PORTS = ["COM20", "COM21"]


def registry_entries(port, path):
    """Where Wine finds the port, and what Windows' USB driver would have noted of the robot."""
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
        # A port leads to a link, so that it can be given another pseudo-terminal while Wine runs.
        self.sockets = {port: folder / port for port in PORTS}
        entries = "".join(registry_entries(port, path) for port, path in self.sockets.items())
        (folder / "ports.reg").write_text("REGEDIT4\n" + entries)
        self.run("wine", "regedit", "/S", folder / "ports.reg")
        # Wine reads its ports only as it starts.
        self.run("wineserver", "--wait")
        # Started here, its services neither slow each command down nor hold a command's pipes open.
        # The server would list all its registry's keys as it ends.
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
