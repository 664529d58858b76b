"""Only the holder of the address gets in, and only to the listed videos."""

import psutil
import pytest

from reviews import TOKEN, served
from runs import command


def test_every_address_needs_the_token(tab):
    rules = list(tab.client.application.url_map.iter_rules())
    values = {"number": 0, "index": 0, "name": tab.items[0]["id"], "filename": "main.js"}
    assert len(rules) > 10
    for rule in rules:
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        method = "POST" if "POST" in rule.methods else "GET"
        for stranger in path.replace(TOKEN, "guess"), path.replace(f"/{TOKEN}", ""):
            assert tab.client.open(stranger, method=method).status_code == 403
    assert tab.client.get("/?token=gü").status_code == 403
    assert tab.client.get(f"/?token={TOKEN}").status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # through a tunnel
        ({"Host": "elsewhere.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_must_be_its_own(tab, headers, status):
    assert tab.get("state", headers=headers).status_code == status


def test_only_the_listed_videos_are_served(tab, study):
    part = tab.get("videos/0/file", headers={"Range": "bytes=0-99"})
    assert part.data == (study / "a.mp4").read_bytes()[:100]
    assert part.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in part.headers["Content-Security-Policy"]
    for address in "videos/2/file", "videos/-1/file", "videos/found.csv", "page/../server.py":
        assert tab.get(address).status_code in (404, 422)


def test_the_command_listens_on_loopback_and_lets_no_second_one_write(study):
    with served(study, "found.csv", "--output", "reviewed.csv") as review:
        (listening,) = psutil.Process(review.pid).net_connections()[:1]
        assert listening.laddr.ip == "127.0.0.1"
        second = "review", "found.csv", "--no-browser", "--output"
        assert "Another review" in command(study, *second, "reviewed.csv", ok=False).text
        taken = command(study, *second, "other.csv", "--port", listening.laddr.port, ok=False)
        assert "is taken" in taken.text


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("found.csv", "found.csv", "will not be written"),
        ("nowhere", "reviewed.csv", "There is no file or folder nowhere"),
        (".", "reviewed.csv", "Name an output outside that folder"),
    ],
)
def test_bad_input_is_told(study, source, output, message):
    assert message in command(study, "review", source, "--output", output, ok=False).text
