#!/usr/bin/env python3
"""Runs a command on a computer whose only serial ports are Thymios on USB: /dev/ttyACM0, /dev/ttyACM1 and so on.

    as_usb.py /dev/pts/2 /dev/pts/3 -- morpion doctor
    as_usb.py --allow http://127.0.0.1:8000 dongle:/dev/pts/2 -- chromium

With --allow, Chromium gets the policy that gives these ports to that site.

The command gets a /sys and a /dev of its own, in a mount namespace, so nothing changes outside it. That takes root,
or a system that allows user namespaces. DTR and RTS cannot be set on these ports.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

VENDOR, ROBOT, DONGLE = 0x0617, 0x000A, 0x000C


def link(at, to):
    at.symlink_to(os.path.relpath(to, at.parent))


def bind(source, over):
    subprocess.run(["mount", "--rbind", source, over], check=True)


def add_device(sysfs, number, product):
    """Creates the fake sysfs entries that the serialport crate and Chromium read for one USB serial device."""
    usb = sysfs / f"devices/usb1/1-{number + 1}"
    interface = usb / f"{usb.name}:1.0"
    tty = interface / f"tty/ttyACM{number}"
    tty.mkdir(parents=True)
    (usb / "idVendor").write_text(f"{VENDOR:04x}\n")
    (usb / "idProduct").write_text(f"{product:04x}\n")
    (interface / "bInterfaceNumber").write_text("00\n")
    (usb / "uevent").write_text("DEVTYPE=usb_device\n")
    (interface / "uevent").write_text(f"DEVTYPE=usb_interface\nPRODUCT={VENDOR:x}/{product:x}/0\n")
    # Chromium lists only device numbers that a loaded serial driver claims.
    ids = f"ID_VENDOR_ID={VENDOR:04x}\nID_MODEL_ID={product:04x}\n"
    (tty / "uevent").write_text(f"MAJOR=4\nMINOR=64\nDEVNAME={tty.name}\n{ids}")
    link(usb / "subsystem", sysfs / "bus/usb")
    link(tty / "subsystem", sysfs / "class/tty")
    link(interface / "subsystem", sysfs / "bus/usb")
    link(tty / "device", interface)
    link(sysfs / "class/tty" / tty.name, tty)


def allow_in_chromium(root, origin):
    policies = root / "chromium/policies/managed"
    policies.mkdir(parents=True)
    rule = {"devices": [{"vendor_id": VENDOR, "product_id": product} for product in (ROBOT, DONGLE)], "urls": [origin]}
    (policies / "morpion.json").write_text(json.dumps({"SerialAllowUsbDevicesForUrls": [rule]}))
    bind(root / "chromium", "/etc/chromium")
    # Without this setting, libudev refuses a /sys that is not the kernel's real sysfs.
    os.environ["SYSTEMD_DEVICE_VERIFY_SYSFS"] = "0"


def replace_devices(ptys, origin):
    # Build the fake tree on a tmpfs, so that it disappears with the mount namespace.
    root = Path(tempfile.mkdtemp())
    subprocess.run(["mount", "--types", "tmpfs", "tmpfs", root], check=True)
    for folder in ["sys/class/tty", "sys/bus/usb", "dev/pts", "dev/shm"]:
        (root / folder).mkdir(parents=True)
    for name in ["null", "zero", "random", "urandom"]:
        (root / "dev" / name).touch()
    for name in ["pts", "shm", "null", "zero", "random", "urandom"]:
        bind(f"/dev/{name}", root / "dev" / name)
    for number, pty in enumerate(ptys):
        add_device(root / "sys", number, DONGLE if pty.startswith("dongle:") else ROBOT)
        (root / f"dev/ttyACM{number}").symlink_to(pty.removeprefix("dongle:"))
    if origin:
        allow_in_chromium(root, origin)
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
    if arguments[1] == "--allow":
        replace_devices(arguments[3:split], arguments[2])
    else:
        replace_devices(arguments[1:split], None)
    os.execvp(arguments[split + 1], arguments[split + 1 :])


if __name__ == "__main__":
    main(sys.argv[1:])
