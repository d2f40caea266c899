#!/usr/bin/env python3
"""Talks to the example language server as a client would. usage: server.py COMMAND..."""
import json
import subprocess
import sys
import unittest
from typing import Any

COMMAND = sys.argv[1:]
URI = "file:///my%20work/a.hlo"
TEXT = '%a = parameter(), metadata="\\é📦\t", layuot=x : tensor<2xf32>\r\n%b = negate(%a)\r\n'
RANGE = {"start": {"line": 0, "character": 36}, "end": {"line": 0, "character": 42}}
DOCUMENT = {"textDocument": {"uri": URI}}
OPEN = {"method": "textDocument/didOpen",
        "params": {"textDocument": {"uri": URI, "version": 4, "text": TEXT}}}


def frame(message: dict[str, Any]) -> bytes:
    body = json.dumps(message).replace("/", "\\/").encode()  # as Neovim writes it
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def talk(capabilities: dict[str, Any], *messages: dict[str, Any]) -> list[Any]:
    """Returns what the server sends between its answers to initialize and shutdown."""
    session = [{"id": 0, "method": "initialize", "params": {"capabilities": capabilities}},
               *messages, {"id": "last", "method": "shutdown"}, {"method": "exit"}]
    rest = subprocess.check_output(COMMAND, input=b"".join(map(frame, session)), timeout=60)
    replies = []
    while rest:
        header, rest = rest.split(b"\r\n\r\n", 1)
        size = int(header.removeprefix(b"Content-Length: "))
        replies.append(json.loads(rest[:size]))
        rest = rest[size:]
    return replies[1:-1]


class Server(unittest.TestCase):
    def test_it_publishes_and_clears(self) -> None:
        opened, closed = talk({}, OPEN, {"method": "textDocument/didClose", "params": DOCUMENT})
        self.assertEqual([each["range"] for each in opened["params"]["diagnostics"]], [RANGE])
        self.assertEqual(closed["params"], {"uri": URI, "diagnostics": []})

    def test_an_action_is_tied_to_the_version(self) -> None:
        capabilities = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
        context = {"diagnostics": talk(capabilities, OPEN)[0]["params"]["diagnostics"]}
        [reply] = talk(capabilities, {"id": 1, "method": "textDocument/codeAction",
                                      "params": DOCUMENT | {"context": context}})
        self.assertEqual(reply["result"][0]["edit"]["documentChanges"],
                         [{"textDocument": {"uri": URI, "version": 4},
                           "edits": [{"range": RANGE, "newText": "layout"}]}])

    def test_a_client_that_pulls_gets_no_publish(self) -> None:
        [reply] = talk({"textDocument": {"diagnostic": {}}}, OPEN,
                       {"id": 1, "method": "textDocument/diagnostic", "params": DOCUMENT})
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
