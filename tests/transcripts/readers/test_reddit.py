"""The threads and their authors are invented."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.transcripts.documents import Document
from cdqi.transcripts.readers import reddit
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.refusals import Companion


def comment(id_, author, body, time, thread="t3_a", **more):
    return {
        "id": id_,
        "author": author,
        "body": body,
        "created_utc": time,
        "link_id": thread,
    } | more


def lines(*records):
    return "\n".join(map(json.dumps, records))


def listing(*things):
    return {"kind": "Listing", "data": {"children": [{"data": thing} for thing in things]}}


def said(transcript):
    return [(turn.speaker, turn.text) for turn in transcript.turns]


def test_an_api_thread_is_ordered_by_time_and_flagged_if_incomplete(read):
    post = {"id": "a", "author": "op", "title": "Q &amp; A", "selftext": "Why?", "created_utc": 1}
    reply = comment("c", "cy", "Late.", 30, parent_id="t1_b", replies="")
    comments = listing(
        comment("b", "ana", "First.", 10, replies=listing(reply)),
        comment("d", "ben", "Second.", "20"),
        {"count": 7, "children": ["x"]},
    )
    thread = read(json.dumps([listing(post), comments]))
    assert said(thread) == [
        ("op", "Q & A\nWhy?"), ("ana", "First."), ("ben", "Second."), ("cy", "Late."),
    ]  # fmt: skip
    assert thread.turns[-1].details["reply_to"] == "b"
    assert (thread.format, thread.metadata) == ("reddit", {"date": "1970-01-01", "title": "Q & A"})
    assert "at least 7 comments" in thread.warnings[0]


def test_deleted_authors_differ_and_quotations_belong_to_nobody(read):
    thread = read(
        lines(
            comment(
                "b",
                "[deleted]",
                "&gt; You said\r\nthis.\r\n\r\nSee [it](http://a.example/x_(y)).",
                1,
            ),
            comment("c", "[deleted]", "[removed]", 2),
            comment("d", "[deleted]", ">_< 3 > 2", 3),
            comment("d", "[deleted]", ">_< 3 > 2", 3),
            comment("e", "ana", ">> old\n> Only a quotation.", 4),
        )
    )
    assert said(thread) == [("[deleted 1]", "See it."), ("[deleted 2]", ">_< 3 > 2")]
    assert thread.left_out > 0


def test_a_comment_without_an_author_key_is_a_deleted_accounts(read):
    orphan = comment("d", "", "Why not?", 2)
    del orphan["author"]
    turns = read(lines(comment("c", "ana", "No.", 1), orphan)).turns
    assert [(x.speaker, x.text) for x in turns] == [("ana", "No."), ("[deleted 1]", "Why not?")]


def test_a_dump_or_its_csv_gives_one_discussion_for_each_thread(tmp_path):
    records = [comment("b", "ana", "x", 2), comment("c", "ben", "y", 1, "t3_z")]
    records.append(comment("d", "cy", "z", 1))
    table = "\n".join(",".join(map(str, x)) for x in [records[0], *map(dict.values, records)])
    for content in (lines(*records), table):
        (path := tmp_path / "dump").write_text(content)
        assert [(x.id, said(x)) for x in read_transcripts(path)] == [
            ("dump:a", [("cy", "z"), ("ana", "x")]),
            ("dump:z", [("ben", "y")]),
        ]


def test_a_convokit_folder(tmp_path):
    common = {"conversation_id": "a", "reply-to": None, "timestamp": None}
    (path := tmp_path / "utterances.jsonl").write_text(
        lines(*({"id": x, "speaker": x, "text": "Hi.", "meta": {"side": 1}} | common for x in "ba"))
    )
    (only,) = read_transcripts(path)
    assert (only.format, said(only)) == ("convokit", [("b", "Hi."), ("a", "Hi.")])
    assert only.turns[0].details["side"] == "1"
    (speakers := tmp_path / "speakers.json").write_text("{}")
    with pytest.raises(Companion):
        read_transcripts(speakers)


BODY = st.lists(st.sampled_from(["yes", "a>b", "[x]", "同意", "Q&A"]), min_size=1).map(" ".join)


@given(st.lists(BODY, min_size=1), st.randoms())
def test_no_word_is_lost_or_repeated_in_any_order_of_the_file(bodies, chance):
    records = [comment(f"c{n}", "ana", f"> quoted\n\n{x}", n + 1) for n, x in enumerate(bodies)]
    chance.shuffle(records)
    (draft,) = reddit.read(Document("a", json_values=records))
    assert [turn.text for turn in draft.turns()] == bodies


@pytest.mark.parametrize(
    ("name", "posts"),
    [
        ("reddit_pushshift_jsonl/t3_193z.jsonl", 65),
        ("reddit_pushshift_jsonl/t3_1aig.jsonl", 123),
        ("reddit_pushshift_jsonl/t3_1c3x.jsonl", 153),
        ("reddit_pushshift_jsonl/t3_258j.jsonl", 97),
        ("reddit_pushshift_jsonl/t3_3q8f.jsonl", 92),
        ("reddit_api_json/AskReddit_6wmniq.json", 1 + 200),
        ("reddit_api_json/announcements_n49rw.json", 1 + 485),
        ("reddit_convokit/utterances.jsonl", 1519),
    ],
)
def test_every_real_post_with_words_of_its_own_is_a_turn(shared_data, name, posts):
    path = shared_data / "transcripts" / name
    bodies = []

    def note(record):
        bodies.extend(
            record[key] for key in ("body", "text", "title") if "id" in record and key in record
        )
        return record

    text = path.read_text()
    for value in text.splitlines() if path.suffix == ".jsonl" else [text]:
        json.loads(value, object_hook=note)
    wordless = sum(
        all(
            x.strip() in ("", "[deleted]", "[removed]") or x.startswith(("&gt;", ">"))
            for x in paragraphs
        )
        for paragraphs in (body.replace("\r", "").split("\n\n") for body in bodies)
    )
    assert len(bodies) == posts
    assert sum(len(thread.turns) for thread in read_transcripts(path)) == posts - wordless
