"""Anthropic's Messages API."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from goldleaf.runs.adapter import FailureKind, Reply, Task, Usage, option
from goldleaf_vendors.common.documents import PDF, attachments
from goldleaf_vendors.common.http import Response
from goldleaf_vendors.common.llm import LanguageModel, prompt, stopped
from goldleaf_vendors.common.replies import count, dig, malformed, parse_answer, string, without_none
from goldleaf_vendors.common.schema.rewrites import Rewrite, check_limits, closed_shape, json_schema

API_VERSION = "2026-10-21"
STOPS = {
    "max_tokens": FailureKind.CUT_OFF,
    "model_context_window_exceeded": FailureKind.CUT_OFF,
    "refusal": FailureKind.REFUSED,
}
INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


@dataclass(frozen=True)
class Anthropic(LanguageModel):
    """Claude, through Anthropic's own API."""

    keys = ("ANTHROPIC_API_KEY",)
    default_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"

    model: str = option("claude-opus-5", "The model's name.")
    max_output_tokens: int = option(64_000, "The longest answer, thinking included.")

    def headers(self, key: str) -> dict[str, str]:
        return {**super().headers(key), "anthropic-version": API_VERSION}

    def judge(self, response: Response) -> FailureKind | None:
        if response.status != 400:
            return None
        if response.mentions("credit balance|usage limit|max_tokens: |temperature"):
            return FailureKind.ACCOUNT
        return FailureKind.UNSUPPORTED if response.mentions("prompt is too long|PDF pages") else None

    def enforceable(self, schema: dict[str, Any]) -> Rewrite:
        shape = closed_shape(schema)
        parts = list(shape.walk())
        check_limits(
            optional_fields=(sum(len(part.properties) - len(part.required) for part in parts), 24),
            nullable_or_union_fields=(sum(len(part.types) + part.nullable > 1 for part in parts), 16),
        )
        return Rewrite(json_schema(shape, closed=True), shape)

    def submit(self, task: Task) -> Reply:
        files = [
            {
                "type": "document" if file.media_type == PDF else "image",
                "source": {"type": "base64", "media_type": file.media_type, "data": file.base64},
            }
            for file in attachments(task.document)
        ]
        plain = {
            "model": self.model,
            "max_tokens": self.max_output_tokens,
            "temperature": self.temperature,
            "messages": [{"role": "user", "content": [*files, {"type": "text", "text": prompt(task)}]}],
            # A long answer outlasts an idle connection.
            "stream": True,
        }
        enforced = plain | {"output_config": {"format": {"type": "json_schema", "schema": task.sent_schema}}}
        body, note = self.post_with_fallback(task, "/v1/messages", enforced, plain)
        if isinstance(body, str):
            body = _message_from_events(body) or body
        return Reply(body | note if isinstance(body, dict) else body)

    def usage(self, body: dict[str, Any]) -> Usage:
        usage = body.get("usage")
        inputs = count(*(dig(usage, name) for name in INPUTS))
        return self.priced(inputs, count(dig(usage, "output_tokens")), body.get("model"))

    def result(self, task: Task, body: dict[str, Any]) -> Any:
        if body.get("error"):
            billing = dig(body, "error", "type") == "billing_error"
            raise stopped(FailureKind.ACCOUNT if billing else FailureKind.FAILED, body["error"])
        if not isinstance(body.get("content"), list):
            raise malformed("is not a message")
        reason = string(body.get("stop_reason"))
        if not reason:
            raise stopped(FailureKind.CUT_OFF, "the stream ended early")
        if reason != "end_turn":
            raise stopped(
                STOPS.get(reason, FailureKind.FAILED), [reason, dig(body, "stop_details", "explanation")]
            )
        blocks = [block for block in body["content"] if dig(block, "type") == "text"]
        return parse_answer("".join(string(block.get("text")) for block in blocks))


def _message_from_events(stream: str) -> dict[str, Any]:
    """The message that a stream of server-sent events spells out, as far as it got."""
    message: dict[str, Any] = {}
    usage: dict[str, Any] = {}
    pieces: dict[str, list[str]] = {"thinking": [], "text": []}
    # Not splitlines, which also splits at characters that JSON strings may hold.
    for line in stream.split("\n"):
        event = None
        if line.startswith("data:"):
            with suppress(ValueError):
                event = json.loads(line.removeprefix("data:"))
        match event:
            case {"type": "message_start", "message": dict(fields)} | {
                "type": "message_delta",
                "delta": dict(fields),
            }:
                message |= fields
                if isinstance(used := dig(event, "usage") or fields.get("usage"), dict):
                    usage |= without_none(used)
            case {"content_block": dict(block)} | {"type": "content_block_delta", "delta": dict(block)}:
                for kind, texts in pieces.items():
                    texts.append(string(block.get(kind)))
            case {"type": "error", "error": error}:
                message["error"] = error
    content = [{"type": kind, kind: "".join(texts)} for kind, texts in pieces.items() if any(texts)]
    return message and message | {"content": content, "usage": usage}
