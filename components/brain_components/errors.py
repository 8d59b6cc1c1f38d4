"""The errors that components raise. Each message names the cause and the remedy."""

from dataclasses import dataclass


class BrainError(Exception):
    """The root of every error that this project raises on purpose."""


class UnreadableError(BrainError):
    """A file or an archive cannot be read as what it claims to be."""


class ModelUnavailableError(BrainError):
    """A model is not on this machine and could not be downloaded."""


class GeneratorError(BrainError):
    """The language model is missing, or did not answer."""


class NoToolsError(GeneratorError):
    """The model was offered tools, and cannot use any."""


class StoreError(BrainError):
    """The document store could not do what was asked."""


class StoreBusyError(StoreError):
    """Another process kept the store for longer than the timeout."""


class StoreDamagedError(StoreError):
    """The store's files cannot be opened."""


class NotionError(BrainError):
    """Notion refused the connection or could not be reached."""


@dataclass(frozen=True)
class Problem:
    """One item that was skipped or failed, in a run that goes on. `source` is its path or link."""

    source: str
    reason: str


@dataclass(frozen=True)
class TemporaryProblem(Problem):
    """A problem of this machine or this moment, and not of the file, which is worth trying again."""


@dataclass(frozen=True)
class OcrPending(TemporaryProblem):
    """A converter was told to put off OCR, and the file needs some."""


@dataclass(frozen=True)
class PartProblem(Problem):
    """A problem of one of the notes in a file."""

    part: str
