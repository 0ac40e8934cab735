"""The original files of a space in PostgreSQL: in an S3 bucket if the settings name one, and else in a table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from obstore.exceptions import BaseError
from obstore.store import S3Store
from sqlalchemy import delete, select, update
from sqlalchemy.dialects.postgresql import insert

from hbrain.domain.batching import batches
from hbrain.errors import StoreError
from hbrain.settings.storage import S3Settings
from hbrain.store.database import Database
from hbrain.store.failures import UnavailableError
from hbrain.store.team_schema import identity, originals


class TeamBlobs:
    """A process with other settings than the rest would mislay originals, or miss them in a scrub. It is refused."""

    def __init__(self, database: Database, space: int, s3: S3Settings) -> None:
        self._database, self._bucket = database, s3.bucket
        self._shelf = _Bucket(s3, f"{database.folder.name}/{space}") if s3.bucket else _Table(database, space)

    def put(self, key: str, data: bytes) -> None:
        settled = self._is_settled()
        self._shelf.put(key, data)
        if not settled:
            with self._database.writing() as connection:
                connection.execute(update(identity).where(identity.c.bucket.is_(None)).values(bucket=self._bucket))
            self._is_settled()  # another process may have been first

    def get(self, key: str) -> bytes:
        self._is_settled()
        if (data := self._shelf.get(key)) is None:
            raise StoreError(f"The original {key} is missing from {_place(self._bucket)}")
        return data

    def keep_only(self, keys: set[str]) -> None:
        if self._is_settled():
            for batch in batches(self._shelf.keys() - keys):
                self._shelf.delete(batch)

    def _is_settled(self) -> bool:
        with self._database.reading() as connection:
            bucket = connection.scalar(select(identity.c.bucket))
        if bucket not in (None, self._bucket):
            raise UnavailableError(
                f"This store keeps its originals in {_place(bucket)}, and not in {_place(self._bucket)}. "
                "Give every process the same storage.s3 settings"
            )
        return bucket is not None


class _Table:
    def __init__(self, database: Database, space: int) -> None:
        self._database, self._space, self._own = database, space, originals.c.space == space

    def put(self, key: str, data: bytes) -> None:
        with self._database.writing() as connection:
            connection.execute(insert(originals).values(space=self._space, key=key, data=data).on_conflict_do_nothing())

    def get(self, key: str) -> bytes | None:
        with self._database.reading() as connection:
            data: bytes | None = connection.scalar(select(originals.c.data).where(self._own, originals.c.key == key))
        return data

    def keys(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(select(originals.c.key).where(self._own)))

    def delete(self, keys: list[str]) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(originals).where(self._own, originals.c.key.in_(keys)))


class _Bucket:
    def __init__(self, settings: S3Settings, prefix: str) -> None:
        self._name = f"The bucket {settings.bucket} at {settings.endpoint}"
        with self._reaching():
            self._store = S3Store(
                settings.bucket,
                prefix=prefix,
                endpoint=settings.endpoint.rstrip("/"),
                region=settings.region,
                access_key_id=settings.access_key,
                secret_access_key=settings.secret_key.get_secret_value(),
                client_options={"allow_http": settings.endpoint.startswith("http:"), "timeout": timedelta(minutes=5)},
                retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=30)},
            )

    def put(self, key: str, data: bytes) -> None:
        with self._reaching():
            self._store.put(key, data, use_multipart=False)  # the parts of a killed upload would escape every scrub

    def get(self, key: str) -> bytes | None:
        with self._reaching():
            try:
                return bytes(self._store.get(key).bytes())
            except FileNotFoundError:
                return None

    def keys(self) -> set[str]:
        with self._reaching():
            return {entry["path"] for page in self._store.list(chunk_size=1000) for entry in page}

    def delete(self, keys: list[str]) -> None:
        with self._reaching():
            self._store.delete(keys)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            said = re.search("<Message>(.*?)</Message>", str(error))
            reason = said[1] if said else str(error).partition("\n")[0].rpartition(" - ")[2]
            raise UnavailableError(f"{self._name} cannot be used: {reason}") from error


def _place(bucket: str) -> str:
    return f"the bucket {bucket}" if bucket else "its database"
