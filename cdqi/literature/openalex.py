"""Searching OpenAlex, the open catalogue of scholarly works."""

import os
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from cdqi.errors import CdqiError, InputError
from cdqi.literature.papers import Paper, content_id

DEFAULT_URL = "https://api.openalex.org"
MOST_RECORDS = 100  # one page

_TIMEOUT_SECONDS = 30
_BACKOFF_SECONDS = 1.0
_RETRIED = (403, 429, 500, 502, 503, 504)  # OpenAlex says "slow down" with 403 as well as 429
_KEY_REMEDY = "A free key from openalex.org/settings/api goes in OPENALEX_API_KEY."


@dataclass(frozen=True)
class Record:
    id: str  # OpenAlex's
    title: str
    authors: tuple[str, ...]
    year: int | None
    venue: str | None
    doi: str | None
    citations: int
    full_text: str | None  # where an open copy is
    abstract: str

    @property
    def reference(self) -> str:
        names = " and ".join(self.authors) if len(self.authors) < 3 else f"{self.authors[0]} et al."
        return f"{names or 'Anonymous'} ({self.year or 'undated'}), {self.title}"

    def as_paper(self) -> Paper:
        """Its abstract, which a quotation from it says that it is."""
        reference = f"Abstract of {self.reference}{f', {self.doi}' if self.doi else ''}"
        return Paper(content_id(self.id), reference, (self.abstract,), "paper", paged=False)


class _Named(BaseModel):
    display_name: str | None = None


class _Authorship(BaseModel):
    author: _Named | None = None


class _Location(BaseModel):
    source: _Named | None = None


class _OpenAccess(BaseModel):
    oa_url: str | None = None


class _Work(BaseModel):
    id: str
    doi: str | None = None
    display_name: str | None = None
    publication_year: int | None = None
    authorships: list[_Authorship] | None = None
    primary_location: _Location | None = None
    open_access: _OpenAccess | None = None
    cited_by_count: int | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None


class _Page(BaseModel):
    results: list[_Work]


def search_works(query: str, limit: int, since: int | None, url: str | None) -> list[Record]:
    """Works with an abstract that have not been retracted, the most relevant first."""
    if not query.strip():
        raise InputError("The search is empty. Give a few words, such as 'discourse quality'.")
    if not 1 <= limit <= MOST_RECORDS:
        raise InputError(f"--limit cannot be {limit}. Use 1 to {MOST_RECORDS}.")
    filters = ["has_abstract:true", "is_retracted:false"]
    if since is not None:
        filters.append(f"from_publication_date:{since:04}-01-01")
    parameters = {
        "search": query,
        "filter": ",".join(filters),
        "select": ",".join(_Work.model_fields),
        "per_page": str(limit),
    }
    url = (url or os.environ.get("OPENALEX_BASE_URL") or DEFAULT_URL).rstrip("/")
    if key := os.environ.get("OPENALEX_API_KEY", "").strip():
        parameters["api_key"] = key
    try:
        page = _Page.model_validate_json(_get(url, parameters))
    except ValidationError:
        raise CdqiError(f"{url} did not answer as OpenAlex does. Check the address.") from None
    return [record for record in map(_record, page.results) if record.abstract]


def _get(url: str, parameters: dict[str, str]) -> bytes:
    """No message carries the library's own, which would show the key in the request's address."""
    import requests
    from requests.adapters import HTTPAdapter
    from urllib3.util import Retry

    # Retry-After can be the rest of the day, once the day's allowance is spent.
    retry = Retry(
        total=3,
        status_forcelist=_RETRIED,
        backoff_factor=_BACKOFF_SECONDS,
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    try:
        with requests.Session() as session:
            for scheme in ("https://", "http://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            reply = session.get(f"{url}/works", params=parameters, timeout=_TIMEOUT_SECONDS)
    except ValueError:
        raise InputError(f"{url!r} is not a web address. Give one like {DEFAULT_URL}.") from None
    except requests.RequestException:
        raise CdqiError(f"{url} cannot be reached. Check the connection and try again.") from None
    if reply.ok:
        return reply.content
    if reply.status_code == 400:
        raise InputError(
            "OpenAlex cannot read this search. Check that its brackets and quotes are closed, "
            "and that AND, OR and NOT stand between words."
        )
    cause = {
        401: f"does not accept the request without a valid key. {_KEY_REMEDY}",
        403: f"refuses the request, or asks for a slower pace. {_KEY_REMEDY}",
        429: f"says that today's allowance of searches is used up. {_KEY_REMEDY}",
    }.get(reply.status_code, f"answered with error {reply.status_code}. Try again later.")
    raise CdqiError(f"{url} {cause}")


def _record(work: _Work) -> Record:
    authors = (each.author and each.author.display_name for each in work.authorships or ())
    source = work.primary_location and work.primary_location.source
    index = work.abstract_inverted_index or {}
    words = sorted((at, word) for word, positions in index.items() for at in positions)
    return Record(
        id=work.id,
        title=work.display_name or "Untitled",
        authors=tuple(name for name in authors if name),
        year=work.publication_year,
        venue=source.display_name if source else None,
        doi=work.doi,
        citations=work.cited_by_count or 0,
        full_text=work.open_access.oa_url if work.open_access else None,
        abstract=" ".join(word for _, word in words),
    )
