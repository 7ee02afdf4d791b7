"""Tell whether a folder's files leave this computer: through a sync program, or because it is on the network."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath

import psutil

NETWORK = "a network folder"
# What each program calls its folder by default.
_NAMES = {
    "OneDrive": r"OneDrive( ?-.+)?",
    "iCloud Drive": r"iCloud ?Drive|Mobile Documents",
    "Dropbox": r"(.+ )?Dropbox( \(.+\))?",
    "Google Drive": r"Google ?Drive(-.+)?|My Drive( \(.+\))?|Shared drives",
    "Nextcloud": r"(Nextcloud|ownCloud)\d*",
    "a synced folder": r"CloudStorage|Box( Sync)?|pCloud ?Drive|MEGA(sync)?|Proton Drive|Seafile|Synology ?Drive"
    r"|Tresorit|Yandex\.?Disk|Insync",
}
# What each keeps at the top of its folder, whatever that is called. Dropbox's plain ~/.dropbox is only its settings.
_MARKS = {
    "OneDrive": [".849C9593-D756-4E56-8D6E-42412F2A707B"],
    "Dropbox": [".dropbox.cache"],
    "Google Drive": [".shortcut-targets-by-id", ".tmp.driveupload"],
    "Nextcloud": [".sync_*.db", "._sync_*.db"],
    "Syncthing": [".stfolder"],
}
_ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")
_NETWORK_SYSTEMS = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|afs|webdav|davfs|ceph|lustre|gpfs|beegfs"
    r"|(fuse\.)?(sshfs|rclone|s3fs|gcsfuse|glusterfs|gvfsd-fuse|onedriver|google-drive-ocamlfuse)"
)


@cache  # every screen asks, and a drive that is offline is slow to answer
def exposure(folder: Path) -> str:
    """Say where a resolved folder lies, such as 'OneDrive' or 'a network folder'; or nothing, if it is local."""
    for place in (*reversed(folder.parents), folder):
        if program := _program_at(place):
            return program
    return NETWORK if is_on_network(folder) else ""


def is_on_network(folder: PurePath) -> bool:
    """Tell whether a folder is on a share, a mapped drive or a network file system."""
    if re.match(r"\\\\(?![?.]\\[A-Za-z]:)", folder.drive):  # \\server\share, but not \\?\C:
        return True
    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    if not mounts:
        return False
    nearest = sorted(mounts, key=lambda mount: len(mount.mountpoint))[-1]  # of two at one place, the later is on top
    is_remote = "remote" in nearest.opts.split(",") or nearest.device.startswith("//")
    is_sshfs = re.match(r"[^/:]+@[^/:]+:", nearest.device)  # macOS gives no more than FUSE as its type
    return bool(is_remote or is_sshfs or _NETWORK_SYSTEMS.fullmatch(nearest.fstype))


def _program_at(place: Path) -> str:
    """Name the program that syncs this very folder, if one does."""
    home = Path.home().resolve()
    if any(place == Path(root).resolve() for root in filter(None, map(os.environ.get, _ONEDRIVE_VARIABLES))):
        return "OneDrive"
    # These two keep their paths when iCloud takes them over, and it links to them from its own folder.
    in_icloud = home / "Library/Mobile Documents/com~apple~CloudDocs" / place.name
    if place in (home / "Desktop", home / "Documents") and os.path.lexists(in_icloud):
        return "iCloud Drive"
    for program, name in _NAMES.items():
        if re.fullmatch(name, place.name, re.IGNORECASE) and not home.is_relative_to(place):  # a user may be 'box'
            return program
    for program, marks in _MARKS.items():
        with suppress(OSError):
            if any(any(place.glob(mark)) for mark in marks):
                return program
    return ""
