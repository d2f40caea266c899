#!/usr/bin/env python3
"""Talks to the example language server as a client would. usage: server.py COMMAND..."""
import io
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import IO, Any

COMMAND = sys.argv[1:]
URI = "file:///my%20work/a.hlo"
TEXT = '%a = parameter(), metadata="\\é📦\t", layuot=x : tensor<2xf32>\r\n%b = negate(%a)\r\n'
RANGE = {"start": {"line": 0, "character": 36}, "end": {"line": 0, "character": 42}}
DOCUMENT = {"textDocument": {"uri": URI}}
OPEN = {"method": "textDocument/didOpen",
        "params": {"textDocument": {"uri": URI, "version": 4, "text": TEXT}}}
PULL = {"id": 1, "method": "textDocument/diagnostic", "params": DOCUMENT}
SAVE = {"method": "textDocument/didSave", "params": {"textDocument": {"uri": "file:///other.hlo"}}}
SHUTDOWN = {"id": "last", "method": "shutdown"}
EXIT = {"method": "exit"}


def frame(message: dict[str, Any]) -> bytes:
    body = json.dumps(message).replace("/", "\\/").encode()  # as Neovim writes it
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def receive(stream: IO[bytes]) -> Any:
    """Reads one message, or returns None at the end."""
    header = stream.readline()
    if not header:
        return None
    stream.readline()
    return json.loads(stream.read(int(header.removeprefix(b"Content-Length: "))))


def replies_to(sent: bytes) -> list[Any]:
    stream = io.BytesIO(subprocess.check_output(COMMAND, input=sent, timeout=60))
    replies = []
    while reply := receive(stream):
        replies.append(reply)
    return replies


def initialize(capabilities: dict[str, Any]) -> dict[str, Any]:
    return {"id": 0, "method": "initialize", "params": {"capabilities": capabilities}}


def talk(capabilities: dict[str, Any], *messages: dict[str, Any]) -> list[Any]:
    """Returns what the server sends between its answers to initialize and shutdown."""
    session = [initialize(capabilities), *messages, SHUTDOWN, EXIT]
    return replies_to(b"".join(map(frame, session)))[1:-1]


def ask_for_actions(diagnostics: list[Any]) -> dict[str, Any]:
    return {"id": 1, "method": "textDocument/codeAction",
            "params": DOCUMENT | {"context": {"diagnostics": diagnostics}}}


class Server(unittest.TestCase):
    def test_it_publishes_and_clears(self) -> None:
        opened, closed = talk({}, OPEN, {"method": "textDocument/didClose", "params": DOCUMENT})
        self.assertEqual([each["range"] for each in opened["params"]["diagnostics"]], [RANGE])
        self.assertEqual(closed["params"], {"uri": URI, "diagnostics": []})

    def test_an_action_is_tied_to_the_version(self) -> None:
        capabilities = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
        request = ask_for_actions(talk(capabilities, OPEN)[0]["params"]["diagnostics"])
        _, reply = talk(capabilities, OPEN, request)
        self.assertEqual(reply["result"][0]["edit"]["documentChanges"],
                         [{"textDocument": {"uri": URI, "version": 4},
                           "edits": [{"range": RANGE, "newText": "layout"}]}])

    def test_an_action_for_an_old_version_is_refused(self) -> None:
        change = {"method": "textDocument/didChange",
                  "params": {"textDocument": {"uri": URI, "version": 5},
                             "contentChanges": [{"text": "\n" + TEXT}]}}
        clients: list[dict[str, Any]] = [
            {}, {"workspace": {"workspaceEdit": {"documentChanges": True}}},
            {"textDocument": {"diagnostic": {}}}]
        for client in clients:
            with self.subTest(client):
                old = talk(client, OPEN, PULL)[-1]["result"]["items"]
                new = talk(client, OPEN, change, PULL)[-1]["result"]["items"]
                *_, stale, fresh = talk(client, OPEN, change, *map(ask_for_actions, [old, new]))
                self.assertEqual(stale["result"], [])
                self.assertEqual(len(fresh["result"]), 1)

    def test_saving_an_included_file_checks_its_includer_again(self) -> None:
        with tempfile.TemporaryDirectory() as folder, subprocess.Popen(
                COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            def exchange(message: dict[str, Any]) -> Any:
                assert server.stdin and server.stdout
                server.stdin.write(frame(message))
                server.stdin.flush()
                return receive(server.stdout)

            header = Path(folder, "header.hlo")
            header.write_text("%b = negat()\n", "utf-8")
            uri = Path(folder, "main.hlo").as_uri()
            document = {"uri": uri, "version": 1, "text": 'include "header.hlo"\n'}
            capabilities = exchange(initialize({}))["result"]["capabilities"]
            self.assertTrue(capabilities["textDocumentSync"]["save"])
            opened = exchange({"method": "textDocument/didOpen", "params": {"textDocument": document}})
            self.assertIn("negat", opened["params"]["diagnostics"][0]["message"])
            header.write_text("", "utf-8")
            assert server.stdin
            server.stdin.write(frame({"method": "textDocument/didSave",
                                      "params": {"textDocument": {"uri": header.as_uri()}}}))
            # The shutdown makes the server answer even if the save did not.
            self.assertEqual(exchange(SHUTDOWN).get("params"), {"uri": uri, "diagnostics": []})
            server.communicate(frame(EXIT))

    def test_a_save_tells_a_client_that_pulls_to_pull_again(self) -> None:
        pulls: dict[str, Any] = {"textDocument": {"diagnostic": {}}}
        self.assertEqual(talk(pulls, OPEN, SAVE), [])
        refreshes = pulls | {"workspace": {"diagnostics": {"refreshSupport": True}}}
        first, second = talk(refreshes, OPEN, SAVE, {"id": 1, "result": None}, SAVE)
        self.assertEqual(first["method"], "workspace/diagnostic/refresh")
        self.assertNotEqual(first["id"], second["id"])

    def test_a_header_may_be_in_any_case(self) -> None:
        sent = frame(initialize({})).replace(b"Content-Length", b"content-length")
        sent += frame(SHUTDOWN).replace(b"Content-Length", b"Content-Type: x\r\nCONTENT-LENGTH")
        self.assertEqual([reply["id"] for reply in replies_to(sent + frame(EXIT))], [0, "last"])

    def test_nothing_is_done_after_shutdown(self) -> None:
        _, *refused = talk({}, SHUTDOWN, OPEN, PULL, initialize({}))
        self.assertEqual([reply["error"]["code"] for reply in refused], [-32600, -32600])

    def test_a_client_that_pulls_gets_no_publish(self) -> None:
        [reply] = talk({"textDocument": {"diagnostic": {}}}, OPEN, PULL)
        self.assertEqual([each["range"] for each in reply["result"]["items"]], [RANGE])

    def test_a_pull_for_no_file_is_an_error(self) -> None:
        [reply] = talk({"textDocument": {"diagnostic": {}}},
                       {"id": 1, "method": "textDocument/diagnostic",
                        "params": {"textDocument": {"uri": ""}}})
        self.assertEqual(reply["error"]["code"], -32803)

    def test_it_outlives_a_fatal_report_and_odd_messages(self) -> None:
        fatal = "%a = parameter() : tensor<1x2xi32>\n%b = custom_call(%a)\n"
        change = DOCUMENT | {"contentChanges": [{"text": ""}, {"text": fatal}]}
        changed, _, unknown = talk({}, {"method": "textDocument/didChange", "params": change},
                                   {"method": "textDocument/didOpen", "params": [1]},
                                   {"id": 1, "method": "textDocument/hover"})
        self.assertIn("failed to infer", changed["params"]["diagnostics"][0]["message"])
        self.assertEqual(unknown["error"]["code"], -32601)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
