#!/usr/bin/env python3
"""Runs a command on a computer whose only serial ports are Thymios on USB: /dev/ttyACM0, /dev/ttyACM1 and so on.

    as_usb.py /dev/pts/2 /dev/pts/3 -- morpion doctor

The command gets a /sys and a /dev of its own, in a mount namespace, so nothing changes outside it. That takes root,
or a system that allows user namespaces. DTR and RTS cannot be set on these ports.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

VENDOR, ROBOT = 0x0617, 0x000A


def link(at, to):
    at.symlink_to(os.path.relpath(to, at.parent))


def bind(source, over):
    subprocess.run(["mount", "--rbind", source, over], check=True)


def add_robot(sysfs, number):
    """What Linux shows of a USB modem, as far as the serialport crate reads it."""
    usb = sysfs / f"devices/usb1/1-{number + 1}"
    interface = usb / f"{usb.name}:1.0"
    tty = interface / f"tty/ttyACM{number}"
    tty.mkdir(parents=True)
    (usb / "idVendor").write_text(f"{VENDOR:04x}\n")
    (usb / "idProduct").write_text(f"{ROBOT:04x}\n")
    (interface / "bInterfaceNumber").write_text("00\n")
    link(interface / "subsystem", sysfs / "bus/usb")
    link(tty / "device", interface)
    link(sysfs / "class/tty" / tty.name, tty)


def replace_devices(ptys):
    # In memory, so that it all vanishes with the namespace.
    root = Path(tempfile.mkdtemp())
    subprocess.run(["mount", "--types", "tmpfs", "tmpfs", root], check=True)
    for folder in ["sys/class/tty", "sys/bus/usb", "dev/pts"]:
        (root / folder).mkdir(parents=True)
    bind("/dev/pts", root / "dev/pts")
    for name in ["null", "urandom"]:
        (root / "dev" / name).touch()
        bind(f"/dev/{name}", root / "dev" / name)
    for number, pty in enumerate(ptys):
        add_robot(root / "sys", number)
        (root / f"dev/ttyACM{number}").symlink_to(pty)
    bind(root / "sys", "/sys")
    bind(root / "dev", "/dev")
    subprocess.run(["umount", "--lazy", root], check=True)
    root.rmdir()


def main(arguments):
    if "--" not in arguments:
        sys.exit(__doc__)
    if arguments[0] != "--inside":
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        private = ["unshare", *as_root, "--mount", "--propagation", "private"]
        os.execvp("unshare", [*private, sys.executable, __file__, "--inside", *arguments])
    split = arguments.index("--")
    replace_devices(arguments[1:split])
    os.execvp(arguments[split + 1], arguments[split + 1 :])


if __name__ == "__main__":
    main(sys.argv[1:])
