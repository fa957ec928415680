"""Google's Gemini API."""

import base64
from dataclasses import dataclass
from typing import Any

from goldleaf.runs.adapter import FailureKind, Reply, Task, Usage, option
from goldleaf_vendors.common.documents import attachments
from goldleaf_vendors.common.http import Response, segment
from goldleaf_vendors.common.llm import LanguageModel, prompt, stopped
from goldleaf_vendors.common.replies import count, dig, listed, parse_answer, string, without_none
from goldleaf_vendors.common.schema.rewrites import Rewrite, json_schema
from goldleaf_vendors.common.schema.shapes import read_shape

REFUSALS = ("SAFETY", "RECITATION", "SPII", "PROHIBITED_CONTENT", "BLOCKLIST", "LANGUAGE")
STOPS = {
    "MAX_TOKENS": FailureKind.CUT_OFF,
    # To go on would take further requests, each billed, with no bound on their number.
    "CONTINUATION": FailureKind.CUT_OFF,
    "MALFORMED_RESPONSE": FailureKind.MALFORMED,
    **dict.fromkeys(REFUSALS, FailureKind.REFUSED),
}


@dataclass(frozen=True)
class Gemini(LanguageModel):
    """Gemini, through Google's own API."""

    keys = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    default_url = "https://generativelanguage.googleapis.com"
    url_variable = "GOOGLE_GEMINI_BASE_URL"

    model: str = option("gemini-3.7-flash", "The model's name.")
    api_version: str = option("v1", "Preview models may need v1beta.")

    def headers(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    def judge(self, response: Response) -> FailureKind | None:
        error = str(dig(response.body, "error")).lower()
        signs = {
            400: ("api_key_invalid", "api key", "failed_precondition"),
            429: ("perday", "per day", "daily"),
        }
        return FailureKind.ACCOUNT if any(sign in error for sign in signs.get(response.status, ())) else None

    def enforceable(self, schema: dict[str, Any]) -> Rewrite:
        shape = read_shape(schema)
        return Rewrite(json_schema(shape), shape)

    def submit(self, task: Task) -> Reply:
        files = [
            {
                "inlineData": {
                    "mime_type": file.media_type,
                    "data": base64.urlsafe_b64encode(file.data).decode(),
                }
            }
            for file in attachments(task.document)
        ]
        settings = {"maxOutputTokens": self.max_output_tokens, "temperature": self.temperature}
        config = {"responseMimeType": "application/json", **without_none(settings)}
        contents = [{"role": "user", "parts": [*files, {"text": prompt(task)}]}]
        plain = {"contents": contents, "generationConfig": config}
        enforced = plain | {"generationConfig": config | {"responseJsonSchema": task.sent_schema}}
        model = segment(self.model.removeprefix("models/"))
        path = f"/{segment(self.api_version)}/models/{model}:generateContent"
        body, note = self.post_with_fallback(task, path, enforced, plain)
        return Reply(body | note if isinstance(body, dict) else body)

    def usage(self, body: dict[str, Any]) -> Usage:
        usage = body.get("usageMetadata")
        # Thoughts are counted apart from the answer, and billed like it.
        outputs = count(dig(usage, "candidatesTokenCount"), dig(usage, "thoughtsTokenCount"))
        return self.priced(count(dig(usage, "promptTokenCount")), outputs, body.get("modelVersion"))

    def result(self, task: Task, body: dict[str, Any]) -> Any:
        if body.get("error"):
            raise stopped(FailureKind.FAILED, body["error"])
        if blocked := dig(body, "promptFeedback", "blockReason"):
            raise stopped(FailureKind.REFUSED, blocked)
        candidate = dig(body, "candidates", 0)
        if (reason := string(dig(candidate, "finishReason"))) not in ("STOP", ""):
            raise stopped(STOPS.get(reason, FailureKind.FAILED), reason)
        parts = [part for part in listed(dig(candidate, "content", "parts")) if not dig(part, "thought")]
        return parse_answer("".join(string(dig(part, "text")) for part in parts))
