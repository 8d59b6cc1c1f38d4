"""The catalog's schema. Its version is SQLite's `user_version`: the number of migrations applied.

A released migration never changes. To alter the schema, append one.
"""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE sources (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            location TEXT NOT NULL UNIQUE,
            options TEXT NOT NULL DEFAULT '{}',
            state TEXT NOT NULL DEFAULT '{}',
            synced TEXT
        )""",
        # A source's copy of a document. With no revision it is a tombstone: the source saw the document deleted.
        """CREATE TABLE copies (
            id TEXT NOT NULL,
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            precedence INTEGER NOT NULL,
            attached_to TEXT,
            revision TEXT,
            modified TEXT,
            state TEXT NOT NULL DEFAULT '{}',
            meta TEXT,
            text TEXT,
            PRIMARY KEY (id, source_id)
        )""",
        "CREATE INDEX copies_by_source ON copies (source_id, attached_to)",
        # The copy of highest precedence counts, then the newest source's. Attachments follow their page.
        """CREATE VIEW documents AS
            SELECT * FROM copies AS this
            WHERE revision IS NOT NULL AND NOT EXISTS (
                SELECT 1 FROM copies AS other
                WHERE other.id = coalesce(this.attached_to, this.id)
                AND (other.precedence, other.source_id) > (this.precedence, this.source_id)
            )""",
        """CREATE TABLE problems (
            source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
            kind TEXT NOT NULL,
            item TEXT NOT NULL,
            reason TEXT NOT NULL
        )""",
        # What the store holds. A row is written only after the store has the chunks.
        """CREATE TABLE indexed (
            id TEXT PRIMARY KEY,
            revision TEXT,
            chunks INTEGER NOT NULL,
            has_vectors INTEGER NOT NULL
        )""",
        """CREATE TABLE chunk_hashes (
            document_id TEXT NOT NULL,
            hash TEXT NOT NULL,
            PRIMARY KEY (document_id, hash)
        ) WITHOUT ROWID""",
        # Little-endian 32-bit floats.
        """CREATE TABLE vectors (
            hash TEXT NOT NULL,
            model TEXT NOT NULL,
            vector BLOB NOT NULL,
            PRIMARY KEY (hash, model)
        )""",
        # What was made of a file, by the SHA-256 of its bytes: the whole result, or one slow step on the way.
        """CREATE TABLE conversions (
            digest TEXT NOT NULL,
            step TEXT NOT NULL,
            has_text INTEGER NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (digest, step)
        )""",
        # `body` is a `Turn` as JSON, and `working` what the next turn and a purge need to know of it.
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation TEXT NOT NULL,
            body TEXT NOT NULL,
            working TEXT NOT NULL
        )""",
        "CREATE INDEX turns_by_conversation ON turns (conversation)",
        # A proposed or made change to a file in the home folder, with its bytes before and after; null is no file.
        """CREATE TABLE changes (
            id TEXT PRIMARY KEY,
            action TEXT NOT NULL,
            status TEXT NOT NULL,
            subject TEXT NOT NULL,
            file TEXT,
            before BLOB,
            after BLOB,
            detail TEXT NOT NULL,
            conversation TEXT,
            created TEXT NOT NULL,
            sequence INTEGER
        )""",
    ),
    ("CREATE INDEX copies_by_path ON copies (source_id, json_extract(state, '$.path'))",),
    (
        # What was worked out from a copy. Saving the copy again replaces its row, and so deletes these.
        """CREATE TABLE derived (
            id TEXT NOT NULL,
            source_id INTEGER NOT NULL,
            kind TEXT NOT NULL,
            version TEXT NOT NULL,
            value BLOB NOT NULL,
            PRIMARY KEY (id, source_id, kind),
            FOREIGN KEY (id, source_id) REFERENCES copies ON DELETE CASCADE ON UPDATE CASCADE
        )""",
        # Random and not counted, so that a restored catalog cannot reach the same number with other documents.
        "CREATE TABLE generation (documents INTEGER NOT NULL, indexed INTEGER NOT NULL)",
        "INSERT INTO generation VALUES (random(), random())",
        *(
            f"""CREATE TRIGGER {table}_{event.split()[0].lower()} AFTER {event} ON {table}
                BEGIN UPDATE generation SET {column} = random(); END"""
            for table, column, update in (
                ("copies", "documents", "UPDATE OF id, source_id, precedence, revision, modified, meta, text"),
                ("indexed", "indexed", "UPDATE"),
            )
            for event in ("INSERT", "DELETE", update)
        ),
    ),
)
