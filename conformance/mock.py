"""A stand-in for the model APIs, which keeps every request."""

import json
import threading
import uuid
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
# The tools to call, each as a name and an input, in reply to a request in Anthropic's or OpenAI's format.
Script = Callable[[Json], list[tuple[str, Json]]]


def no_calls(_request: Json) -> list[tuple[str, Json]]:
    return []


class MockApi(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests: list[Json] = []
        self.script: Script = no_calls
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: MockApi

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        self.send_error(404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        self.server.requests.append(request)
        if "count_tokens" in self.path:
            self.reply({"input_tokens": 1})
        elif "/messages" in self.path and request.get("stream"):
            self.stream(anthropic_events(request, self.server.script(request)))
        elif "/messages" in self.path:
            self.reply(anthropic_message(request) | {"content": [DONE], "stop_reason": "end_turn"})
        elif "/responses" in self.path:
            self.stream(openai_events(self.server.script(request)))
        elif "streamGenerateContent" in self.path:
            self.stream([GEMINI_REPLY])
        elif "generateContent" in self.path:
            self.reply(GEMINI_REPLY)
        else:
            self.send_error(404)

    def reply(self, body: Json) -> None:
        self.send("application/json", json.dumps(body))

    def stream(self, events: list[Json]) -> None:
        names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
        text = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        self.send("text/event-stream", text)

    def send(self, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


DONE: Json = {"type": "text", "text": "done"}
GEMINI_REPLY: Json = {
    "candidates": [{"content": {"role": "model", "parts": [{"text": "done"}]}, "finishReason": "STOP"}]
}


def openai_events(calls: list[tuple[str, Json]]) -> list[Json]:
    """A tool in a namespace is named as `namespace.tool`."""
    events: list[Json] = [{"type": "response.created", "response": {"id": "1"}}]
    for name, arguments in calls:
        namespace, _, tool = name.rpartition(".")
        item = {"type": "function_call", "call_id": uuid.uuid4().hex, "name": tool, "arguments": json.dumps(arguments)}
        events.append({"type": "response.output_item.done", "item": item | {"namespace": namespace or None}})
    return [*events, {"type": "response.completed", "response": {"id": "1"}}]


def anthropic_message(request: Json) -> Json:
    usage = {"input_tokens": 1, "output_tokens": 1}
    identity = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": request.get("model")}
    return identity | {"content": [], "stop_reason": None, "usage": usage}


def anthropic_events(request: Json, calls: list[tuple[str, Json]]) -> list[Json]:
    blocks: list[tuple[Json, Json]] = [
        (
            {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
        )
        for name, arguments in calls
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "done"})]
    events: list[Json] = [{"type": "message_start", "message": anthropic_message(request)}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"stop_reason": "tool_use" if calls else "end_turn"}
    return [
        *events,
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]
