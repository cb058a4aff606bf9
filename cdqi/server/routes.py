"""The three things that the server answers: the document, a page, and an upload."""

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from cdqi.errors import CdqiError, InputError
from cdqi.report.pages.document import policy
from cdqi.server.uploads import MOST_MEGABYTES, Uploads

_MOST_BYTES = MOST_MEGABYTES * 10**6


def application(
    document: Callable[[], str], study_page: Callable[[str], str | None], uploads: Uploads
) -> Starlette:
    headers = {
        "Content-Security-Policy": f"{policy(served=True)}; frame-ancestors 'none'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }

    def message(text: str, status: int) -> Response:
        return PlainTextResponse(text.encode(errors="replace"), status, headers)

    def home(_: Request) -> Response:
        return HTMLResponse(document(), headers=headers)

    def page(request: Request) -> Response:
        name = request.query_params.get("name", "")
        found = (uploads.page if name.partition("/")[0] == "upload" else study_page)(name)
        if found is None:
            return message("There is no such page. An upload lasts until the server stops.", 404)
        return HTMLResponse(found, headers=headers)

    async def upload(request: Request) -> Response:
        too_large = message(f"An upload may have {MOST_MEGABYTES} MB. Use `cdqi dynamics`.", 413)
        if int(request.headers.get("content-length", 0)) > _MOST_BYTES:
            return too_large
        content = bytearray()
        async for chunk in request.stream():
            content += chunk
            if len(content) > _MOST_BYTES:
                return too_large
        name = request.query_params.get("name", "")
        return message(await run_in_threadpool(uploads.add, name, bytes(content)), 201)

    def failure(_: Request, error: Exception) -> Response:
        return message(str(error), 400 if isinstance(error, InputError) else 500)

    routes = [Route("/", home), Route("/page", page), Route("/upload", upload, methods=["POST"])]
    return Starlette(routes=routes, exception_handlers={CdqiError: failure})
