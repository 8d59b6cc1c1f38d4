"""What Windows and macOS know of a file beyond what `stat` says everywhere."""

import os
import sys
from pathlib import Path

# Windows: FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS. macOS: SF_DATALESS.
_RECALL_ON_ACCESS = 0x400000
_DATALESS = 0x40000000


def is_placeholder(status: os.stat_result) -> bool:
    """Whether OneDrive, iCloud or the like would download the file if it were read."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & _RECALL_ON_ACCESS or flags & _DATALESS)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = wintypes.HANDLE
    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _NO_RECALL = 0x80, 7, 3, 0x100000

    def changed_ns(path: Path, status: os.stat_result) -> int:
        """Here `st_ctime` is the time of creation. The time of the last change is fourth in FILE_BASIC_INFO."""
        opened = _kernel.CreateFileW(str(path), _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _NO_RECALL, None)
        if opened == wintypes.HANDLE(-1).value:
            return status.st_ctime_ns
        handle, info = wintypes.HANDLE(opened), (ctypes.c_int64 * 5)()
        is_known = _kernel.GetFileInformationByHandleEx(handle, 0, info, ctypes.sizeof(info))
        _kernel.CloseHandle(handle)
        return int(info[3]) * 100 if is_known else status.st_ctime_ns

else:

    def changed_ns(path: Path, status: os.stat_result) -> int:
        return status.st_ctime_ns
