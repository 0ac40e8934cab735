"""STUB."""

from pydantic import BaseModel


class MirrorStatus(BaseModel):
    pass
