"""Zip archives, read in memory and within limits."""

import io
import lzma
import posixpath
import unicodedata
import zipfile
import zlib

from handrail.files.elements import check_elements
from handrail.files.problems import UnusableFile
from handrail.i18n import gettext as _

MAX_FILES = 5_000
MAX_UNPACKED = 100 * 2**20
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_zip(data: bytes, name: str, *, max_bytes: int = MAX_UNPACKED) -> dict[str, bytes]:
    """Each file by its path in the archive, with `/` between folders. Nothing touches the disk.

    Folders and the litter of macOS are left out, and archives inside are not opened. Raises
    `UnusableFile` if the archive is damaged, encrypted or over a limit once unpacked.
    """
    # Even listing is slow. Folders and litter, which do not count, may outnumber the files.
    if data.count(b"PK\x01\x02") > 4 * MAX_FILES:
        raise UnusableFile(_too_many(name))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if _is_content(member)]
            fault = _fault(members, name, max_bytes)
            files = {} if fault else {_path(each): _unpack(archive, each) for each in members}
    except (*DAMAGE, NotImplementedError):
        fault = _("%(name)s is damaged, or is not a zip archive: save it again.") % {"name": name}
    if fault:
        raise UnusableFile(fault)
    check_elements(files.values(), name)
    return files


def _too_many(name: str) -> str:
    return _("%(name)s holds more than %(most)s files: split it into parts.") % {
        "name": name,
        "most": MAX_FILES,
    }


def _fault(members: list[zipfile.ZipInfo], name: str, max_bytes: int) -> str:
    if len(members) > MAX_FILES:
        return _too_many(name)
    if sum(member.file_size for member in members) > max_bytes:
        return _("%(name)s unpacks to more than %(size)s MB: split it into parts.") % {
            "name": name,
            "size": f"{max_bytes / 2**20:g}",
        }
    if any(member.flag_bits & 1 for member in members):
        return _("%(name)s has a password: save it without one.") % {"name": name}
    # zipfile puts no bound on what one read of the other methods unpacks.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        return _("%(name)s uses an unusual compression: save it as an ordinary zip archive.") % {
            "name": name
        }
    return ""


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # No more than it declares: a member that understates its size then fails its checksum.
    with archive.open(member) as file:
        return file.read(member.file_size)


def _path(member: zipfile.ZipInfo) -> str:
    path = posixpath.normpath("/" + member.filename.replace("\\", "/")).lstrip("/")
    return unicodedata.normalize("NFC", path)


def _is_content(member: zipfile.ZipInfo) -> bool:
    parts = _path(member).split("/")
    return not (member.is_dir() or "__MACOSX" in parts or parts[-1] == ".DS_Store")
