"""Converts mail."""

from collections.abc import Iterator

from haystack import component

from brain_components.apps.archives import Member
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading


@component
class MailConverter(CollectionConverter):
    """Turns each message of an `.eml` or `.mbox` file into Markdown, with its subject, people and date as properties.

    A reply's quotes and a signature are left out, unless the input `keep` asks for them. `meta["thread"]` tells a
    caller which message is quoted and which signature it is, so that each can be kept once.

    ```python
    MailConverter().run(sources=["Inbox.mbox"])["documents"][0].meta["properties"]["from"]
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.mail import mail_records

        return mail_records(file, self._limits, lambda key: reading.keep.get(key, ()))
