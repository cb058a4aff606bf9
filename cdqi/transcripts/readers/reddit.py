"""Threaded comments: Reddit's API, Pushshift's dumps and ConvoKit's utterances."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from cdqi.spreadsheets import cell_text
from cdqi.text import delimited_grid, find_header, with_own_names
from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import tidy, tidy_paragraphs
from cdqi.wording import counted

LAYOUT = load_layout("reddit")
GONE = ("", "[deleted]", "[removed]")
MAX_DETAIL_CHARACTERS = 60

_Record = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Post:
    id: str
    parent: str
    time: datetime | None
    record: _Record


def recognises(document: Document) -> bool:
    if not document.json_values:
        return find_header(document.opening, LAYOUT.columns["required"]) is not None
    return any(map(_is_reddit, islice(_records(document.json_values), 20)))


def recognises_convokit(document: Document) -> bool:
    return any(map(_is_utterance, islice(_records(document.json_values), 20)))


def read(document: Document) -> list[Draft]:
    threads: dict[str, dict[str, _Post]] = {}
    unloaded: dict[str, int] = {}
    thread = ""
    for number, record in enumerate(_rows(document) or _records(document.json_values)):
        if "count" in record and "children" in record:  # "load more comments"
            unloaded[thread] = unloaded.get(thread, 0) + max(1, int(_number(record["count"]) or 0))
        elif _is_reddit(record) or _is_utterance(record):
            own = _id(record, "id", "name") or f"line {number}"
            thread = _id(record, "link_id", "conversation_id", "root") or own
            parent = _id(record, "parent_id", "reply-to", "reply_to")
            # A comment can have the same id as a submission. Overlapping dumps repeat comments.
            key = f"{own} {'title' in record}"
            threads.setdefault(thread, {}).setdefault(
                key, _Post(own, parent, _time(record), record)
            )

    drafts = []
    for thread, posts in threads.items():
        draft = _read_thread(list(posts.values()))
        draft.discussion = thread if len(threads) > 1 else ""
        if missing := unloaded.get(thread):
            draft.warnings.append(
                f"The thread is incomplete: at least {counted(missing, 'comment')} behind 'load "
                "more' links are not in the file. Download it with all comments expanded."
            )
        drafts.append(draft)
    return drafts


def _read_thread(posts: list[_Post]) -> Draft:
    draft = Draft()
    timed = [(post.time, post) for post in posts if post.time]
    if len(timed) == len(posts):
        timed.sort(key=lambda pair: (pair[0], bool(pair[1].parent)))
        posts = [post for _, post in timed]
        draft.metadata["date"] = timed[0][0].date().isoformat()
    elif any("author" in post.record for post in posts):
        draft.warnings.append(
            "Some comments have no time, so all are in the file's order. Check that order."
        )

    deleted = 0
    for post in posts:
        record = post.record
        for key in ("title", "subreddit"):
            if value := tidy(html.unescape(cell_text(record.get(key)))):
                draft.metadata.setdefault(key, value)
        parts = (cell_text(record.get(key)) for key in ("title", "selftext", "body", "text"))
        if not (said := _own_words("\n\n".join(x for x in parts if x not in GONE), draft)):
            continue
        name = _author(record)
        if name in GONE:
            deleted += 1
            name = f"[deleted {deleted}]"
        is_moderator = record.get("distinguished") in ("moderator", "admin")
        role = "bot" if name == "AutoModerator" else "moderator" if is_moderator else None
        draft.start_turn(Speaker(name, role, details=_details(post)), said)
    return draft


def _own_words(markdown: str, draft: Draft) -> str:
    """The text without what it quotes, which counts as left out, and without link addresses."""
    text = html.unescape(markdown).replace("&#x200B;", "").replace("\r\n", "\n")
    if ">" in text:
        draft.skip(" ".join(LAYOUT["quotation"].findall(text)))
        text = LAYOUT["quotation"].sub("", text)
    return tidy_paragraphs(LAYOUT["link"].sub(r"\1", text) if "](" in text else text)


def _details(post: _Post) -> dict[str, str]:
    record = post.record
    details = {
        "id": post.id,
        "reply_to": post.parent,
        "time": post.time.isoformat() if post.time else "",
        "score": cell_text(record.get("score")),
    }
    if "subreddit" not in record and isinstance(meta := record.get("meta"), dict):
        plain = {k: cell_text(x) for k, x in meta.items() if not isinstance(x, dict | list)}
        details |= {tidy(k): x for k, x in plain.items() if len(x) <= MAX_DETAIL_CHARACTERS}
    return {key: tidy(value) for key, value in details.items() if value}


def _records(values: Sequence[Any]) -> Iterator[_Record]:
    """Every post in the values, through the API's wrappers and nested replies."""
    waiting = list(reversed(values))
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            meta = value.get("meta")
            yield {**meta, **value} if isinstance(meta, dict) and "subreddit" in meta else value
            waiting += (value[k] for k in ("replies", "comments", "children", "data") if k in value)


def _rows(document: Document) -> list[_Record]:
    if document.json_values:
        return []
    grid = delimited_grid(document.text, document.name, LAYOUT.columns["required"])
    columns = with_own_names(LAYOUT.columns["required"] | LAYOUT.columns["optional"])
    return [row.cells for row in grid.rows(grid.positions(columns))]


def _is_reddit(record: _Record) -> bool:
    # Some dumps drop the key of a deleted author.
    if ("body" in record and "link_id" in record) or ("title" in record and "selftext" in record):
        return True
    return "author" not in record and "subreddit" in record and _is_utterance(record)


def _is_utterance(record: _Record) -> bool:
    return (
        "text" in record
        and ("reply-to" in record or "reply_to" in record)
        and ("conversation_id" in record or "root" in record)
        and ("speaker" in record or "user" in record)
    )


def _author(record: _Record) -> str:
    return tidy(cell_text(record.get("author") or record.get("speaker") or record.get("user")))


def _id(record: _Record, *keys: str) -> str:
    found = next((record[key] for key in keys if record.get(key) not in (None, "")), None)
    return re.sub(r"^t[13]_", "", tidy(cell_text(found)))


def _number(value: object) -> float | None:
    text = cell_text(value)
    return float(text) if re.fullmatch(r"\d{1,14}(\.\d+)?", text) else None


def _time(record: _Record) -> datetime | None:
    value = record.get("created_utc") or record.get("timestamp")
    try:
        if (seconds := _number(value)) is not None:
            return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
        stated = datetime.fromisoformat(cell_text(value))
        return stated.astimezone(UTC) if stated.tzinfo else stated.replace(tzinfo=UTC)
    except ValueError, OverflowError:
        return None
