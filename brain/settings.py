"""Where a brain lives, and the addresses and tokens that it was given."""

import io
import json
import os
import re
import stat
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from brain.errors import BrainError, UsageError
from brain.places import CATALOG as CATALOG
from brain.places import default_root
from brain_components.llm.ollama_host import host_url
from brain_components.text.decoding import decode

_PROFILE = re.compile(r"\w[\w-]{0,63}")
_SECRET_NAME = re.compile(r"TOKEN|KEY|SECRET|PASSWORD")
# The settings that hold neither a secret nor an address, which may have a password in it.
_SHAREABLE = (
    *("BRAIN_AUTO_SERVE", "BRAIN_AUTO_SERVE_MINUTES", "BRAIN_MEMORY"),
    *("JUDGE_MODEL", "OLLAMA_MODEL", "OLLAMA_VISION_MODEL", "OPENAI_MODEL"),
)

SOURCE_LIST = "sources.json"
SCRATCH = "scratch"
#: The folder in which a checked backup waits to take the place of the brain.
RESTORING = ".restoring"
#: The catalog's fact that says where its home was when it was last opened.
HOME = "home"
#: The fact that tells one brain from another. A catalog that replaces a lost one gets a new id.
BRAIN_ID = "brain id"


@dataclass(frozen=True)
class Settings:
    #: BRAIN_HOME, which all profiles share.
    root: Path
    profile: str | None

    @classmethod
    def locate(cls, home: str | os.PathLike[str] | None = None, profile: str | None = None) -> "Settings":
        """Settings for the given home and profile, or else those that the environment names."""
        root = home or os.environ.get("BRAIN_HOME") or default_root()
        profile = profile or os.environ.get("BRAIN_PROFILE") or None
        if profile and not _PROFILE.fullmatch(profile):
            raise UsageError(f"{profile!r} cannot be a profile's name. Use up to 64 letters, digits, '-' and '_'.")
        return cls(Path(root).expanduser().resolve(), None if profile == "default" else profile)

    def to_dict(self) -> dict[str, str | None]:
        """The value of a component's `brain` parameter."""
        return {"home": str(self.root), "profile": self.profile}

    @staticmethod
    def from_dict(data: dict[str, str | None]) -> "Settings":
        root, profile, scratch = Path(str(data["home"])), data.get("profile"), data.get("scratch")
        return ScratchSettings(root, profile, scratch) if scratch else Settings(root, profile)

    @property
    def home(self) -> Path:
        """The folder of this profile."""
        return self.root / "profiles" / self.profile if self.profile else self.root

    @property
    def catalog_file(self) -> Path:
        return self.home / CATALOG

    @property
    def index_folder(self) -> Path:
        return self.home / "index"

    @property
    def graphs_folder(self) -> Path:
        return self.home / "pipelines"

    @property
    def backups_folder(self) -> Path:
        """What is kept unasked: a backup before each migration, a damaged catalog, a brain that a restore replaced."""
        return self.home / "backups"

    def new_backup(self, label: str) -> Path:
        return self.backups_folder / f"{label}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"

    @property
    def private_paths(self) -> list[Path]:
        """What must never pass for notes: the brain's own workings, and the other profiles."""
        homes = {self.root, self.home, *(self.root / "profiles").glob("*")}
        inner = (self.home / name for name in ("memory", "index", "pipelines", "backups", SCRATCH, CATALOG, ".env"))
        others = (home / name for home in homes - {self.home} for name in ("memory", "backups", "notes", "uploads"))
        return [*homes, self.root / "profiles", *inner, *others]

    @property
    def ollama_url(self) -> str:
        """OLLAMA_HOST as a full address. Like Ollama itself, this accepts `host`, `:port`, `::` and quotes."""
        given = self.get("OLLAMA_HOST") or ""
        try:
            return host_url(given)
        except ValueError:
            raise UsageError(f"OLLAMA_HOST is {given!r}, which is no address. Write it as 127.0.0.1:11434.") from None

    def get(self, name: str) -> str | None:
        """A setting from the environment, else from the profile's `.env`, else from the `.env` in BRAIN_HOME."""
        value = os.environ.get(name) or _read_env(self.home / ".env").get(name)
        return (value or _read_env(self.root / ".env").get(name) or "").strip() or None

    def create_home(self) -> None:
        """Make the folder, readable by its owner alone."""
        try:
            for folder in (self.root, self.home):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                # A sticky folder, such as /tmp, is meant for everyone.
                if not folder.stat().st_mode & stat.S_ISVTX:
                    keep_private(folder)
        except OSError as error:
            raise BrainError(
                f"Cannot create {self.home}: {error.strerror}. Set BRAIN_HOME to another folder."
            ) from error


def shareable_settings(file: Path) -> str:
    """The lines of a `.env` file that may go into a backup."""
    values = _read_env(file)
    return "".join(f"{name}={json.dumps(values[name])}\n" for name in _SHAREABLE if values.get(name))


def keep_private(path: Path) -> None:
    """Take away what other users may do with it. Windows has no such modes, and a FAT drive refuses them."""
    with suppress(OSError):
        if os.name == "posix" and (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def _read_env(file: Path) -> dict[str, str | None]:
    if not file.is_file():
        return {}
    from dotenv import dotenv_values

    try:
        values = dotenv_values(stream=io.StringIO(decode(file.read_bytes())), interpolate=False)
    except (OSError, BrainError) as error:
        raise BrainError(f"Cannot read {file}: {error}. Fix the file or delete it.") from error
    if any(map(_SECRET_NAME.search, values)):
        keep_private(file)
    return values


@dataclass(frozen=True)
class ScratchSettings(Settings):
    name: str

    def __post_init__(self) -> None:
        if not self.name.replace("-", "").replace("_", "").isalnum():
            raise UsageError(f"{self.name!r} cannot name a scratch brain. Use letters, digits, '-' and '_'.")

    def to_dict(self) -> dict[str, str | None]:
        return super().to_dict() | {"scratch": self.name}

    @property
    def home(self) -> Path:
        return self._real.home / SCRATCH / self.name

    @property
    def graphs_folder(self) -> Path:
        return self._real.graphs_folder

    def get(self, name: str) -> str | None:
        return self._real.get(name)

    @property
    def _real(self) -> Settings:
        return Settings(self.root, self.profile)
