"""The operations that take or give a file. It travels in the request or the reply, and no caller names a path."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, BinaryIO
from urllib.parse import quote

from fastapi import APIRouter, Body, Query, Request, Response, UploadFile
from fastapi.responses import StreamingResponse

from hbrain.domain.library_results import ExportFormat, RestoreResult
from hbrain.domain.results import AddResult
from hbrain.domain.rule_results import Review
from hbrain.errors import InputError, NotFoundError
from hbrain.memory.originals import Original
from hbrain.server.dispatcher import Dispatcher
from hbrain.server.operation import operation
from hbrain.server.operations import Id, Wait, touched
from hbrain.server.routes import SpaceName, described, json_response
from hbrain.server.served import ServedMemory

_BYTES = "application/octet-stream"
_DOWNLOAD: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {_BYTES: {}}}}}


@operation("editor", creates=True, documents=touched)
def add(memory: ServedMemory, *, files: list[UploadFile], wait: bool, encoding: str | None) -> AddResult:
    """Upload files. A file's name is its id and that of its job, and the same name again is an update.

    It answers 202 once the files are safely queued. Follow each with `job`, or all with `jobs`.
    """
    names = list(map(_name, files))
    return memory.add_files(zip(names, (file.file for file in files), strict=True), wait=wait, encoding=encoding)


@operation("reader")
def review(memory: ServedMemory, *, file: UploadFile) -> Review:
    """Check a file, such as a contract, clause by clause against the space's rules. It is not added."""
    return memory.review_bytes(file.file.read(), _name(file))


@operation("reader")
def original(memory: ServedMemory, *, id: str) -> Original:
    """Download a document's file as it was added."""
    if found := memory.original(id):
        return found
    raise NotFoundError(f"{id!r} was added as text, so it has no file")


@operation("owner")
def export(memory: ServedMemory, *, format: ExportFormat) -> BinaryIO:
    """Download the space: an archive for `restore`, GraphML, or a ZIP of CSV or Markdown files."""
    with _scratch() as path:
        memory.export(path, format)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        return path.open("rb")  # its name goes with the folder, and its bytes when it is closed


@operation("owner", creates=True)
def restore(memory: ServedMemory, *, file: UploadFile) -> RestoreResult:
    """Fill a new or empty space from an archive. All of it arrives, or nothing."""
    with _scratch() as path:
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        return memory.restore(path)


def add_file_routes(router: APIRouter, dispatcher: Dispatcher) -> None:
    @router.post(**described(add), operation_id="add", status_code=202, responses={200: {"model": AddResult}})
    async def _add(
        request: Request,
        response: Response,
        space: SpaceName,
        files: list[UploadFile],
        wait: Wait = False,
        encoding: Annotated[str | None, Query(pattern=r"^[\w.-]{1,40}$")] = None,
    ) -> AddResult:
        arguments = {"files": files, "wait": wait, "encoding": encoding}
        result = await dispatcher.run(add, request.state.caller, space, arguments)
        follow = f"job?id={quote(ids[0], safe='')}" if len(ids := touched(result)) == 1 else "jobs"
        response.headers["Location"] = f"/api/v1/spaces/{quote(space, safe='')}/{follow}"
        response.status_code = 200 if wait else 202
        return result

    @router.post(**described(review), operation_id="review", response_model=Review)
    async def _review(request: Request, space: SpaceName, file: UploadFile) -> Response:
        return json_response(await dispatcher.run(review, request.state.caller, space, {"file": file}))

    @router.post(**described(restore), operation_id="restore")
    async def _restore(request: Request, space: SpaceName, file: UploadFile) -> RestoreResult:
        return await dispatcher.run(restore, request.state.caller, space, {"file": file})

    @router.get(**described(original), operation_id="original", **_DOWNLOAD)
    async def _original(request: Request, space: SpaceName, id: Id) -> Response:
        name, data = await dispatcher.run(original, request.state.caller, space, {"id": id})
        return Response(data, headers=_attachment(name), media_type=_BYTES)

    @router.get(**described(export), operation_id="get_export", **_DOWNLOAD)
    async def _export(request: Request, space: SpaceName, format: ExportFormat = "archive") -> Response:
        file = await dispatcher.run(export, request.state.caller, space, {"format": format})
        name = f"{space}.{format}" if format == "graphml" else f"{space}.{format}.zip"
        return StreamingResponse(_chunks(file), headers=_attachment(name), media_type=_BYTES)

    @router.post(**described(export), operation_id="export", **_DOWNLOAD)
    async def _post_export(
        request: Request, space: SpaceName, format: Annotated[ExportFormat, Body(embed=True)] = "archive"
    ) -> Response:
        return await _export(request, space, format)


def _name(file: UploadFile) -> str:
    if not file.filename or "\0" in file.filename:
        raise InputError("Each file needs a name, whose suffix gives its format")
    return file.filename


def _attachment(name: str) -> dict[str, str]:
    """A browser saves it, and never runs it as a page of this site."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(1 << 20), b"")


@contextmanager
def _scratch() -> Iterator[Path]:
    """A private place for one file, which no message to the caller may name."""
    with TemporaryDirectory(prefix="hbrain-", ignore_cleanup_errors=True) as folder:
        path = Path(folder).resolve() / "space"
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), "The file").removesuffix(" with --space")) from error
