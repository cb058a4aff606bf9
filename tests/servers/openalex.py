"""OpenAlex's /works endpoint on loopback, after its documentation. The works are invented."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

_PARAMETERS = {"search", "filter", "select", "sort", "page", "per_page", "cursor", "api_key"}
_FILTERS = {
    "has_abstract": lambda work, v: bool(work["abstract_inverted_index"]) == (v == "true"),
    "is_retracted": lambda work, v: work["is_retracted"] == (v == "true"),
    "from_publication_date": lambda work, v: work["publication_date"] >= v,
}


def work(number, title, abstract, year=2010, authors=("Author One",), **others):
    index = {}
    for position, word in enumerate((abstract or "").split()):
        index.setdefault(word, []).append(position)
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.5555/{number}",
        "display_name": title,
        "publication_year": year,
        "publication_date": f"{year}-01-01",
        "authorships": [{"author": {"display_name": name}} for name in authors],
        "primary_location": {"source": {"display_name": "Invented Review"}},
        "open_access": {"is_oa": False, "oa_url": None},
        "cited_by_count": number,
        "is_retracted": False,
        "abstract_inverted_index": dict(sorted(index.items())) or None,
    } | others


@contextmanager
def serve_openalex(works):
    """`faults` holds statuses, or bodies, to answer with first."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.works, server.faults, server.queries = works, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.queries.append(query)
        if self.server.faults:
            fault = self.server.faults.pop(0)
            return (
                self._send(fault, {"error": "fault"})
                if isinstance(fault, int)
                else self._send(200, fault)
            )
        if address.path != "/works":
            return self._send(404, {"error": "Not found"})
        filters = dict(each.split(":", 1) for each in query.get("filter", "").split(",") if each)
        size, fields = int(query.get("per_page", 25)), query["select"].split(",")
        unknown = query.keys() - _PARAMETERS or filters.keys() - _FILTERS.keys()
        if unknown or not 1 <= size <= 100 or set(fields) - work(0, "", "").keys():
            return self._send(400, {"error": "Invalid query", "message": f"Unknown: {unknown}"})
        found = [
            {field: each[field] for field in fields}
            for each in self.server.works
            if all(word in json.dumps(each).lower() for word in query["search"].lower().split())
            and all(_FILTERS[name](each, value) for name, value in filters.items())
        ]
        meta = {"count": len(found), "page": 1, "per_page": size}
        return self._send(200, {"meta": meta, "results": found[:size], "group_by": []})

    def _send(self, status, body):
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        if status == 429:
            self.send_header("retry-after", "40000")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
