"""Scripted endpoints for the other providers' real SDKs. A reply is made by `says` or `calls`."""

import json
import re
import struct
import zlib

import boto3
from pydantic_ai.models.bedrock import BedrockConverseModel
from pydantic_ai.models.cohere import CohereModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.google_interactions import GoogleInteractionsModel
from pydantic_ai.models.groq import GroqModel
from pydantic_ai.models.huggingface import HuggingFaceModel
from pydantic_ai.models.mistral import MistralModel
from pydantic_ai.providers.bedrock import BedrockProvider
from pydantic_ai.providers.cohere import CohereProvider
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.groq import GroqProvider
from pydantic_ai.providers.huggingface import HuggingFaceProvider
from pydantic_ai.providers.mistral import MistralProvider

from tests.support.provider import OpenAI, Provider, says


class Mistral(OpenAI):
    PATH = "/v1/chat/completions"

    @property
    def model(self):
        provider = MistralProvider(base_url=self.url, api_key="none")
        return MistralModel("mistral-large-latest", provider=provider)

    def flaw(self, request):
        ids = [call["id"] for m in request["messages"] for call in m.get("tool_calls") or ()]
        return None if all(re.fullmatch("[a-zA-Z0-9]{9}", id) for id in ids) else "a call's id"

    def events(self, reply, request):
        # Its SDK wants a name in every piece of a call.
        events = super().events(reply, request)
        return [e.replace('"function": {"arg', '"function": {"name": "", "arg') for e in events]


class Groq(OpenAI):
    PATH = "/openai/v1/chat/completions"

    @property
    def model(self):
        return GroqModel("scripted", provider=GroqProvider(base_url=self.url, api_key="none"))


class HuggingFace(OpenAI):
    PATH = "/v1/chat/completions"

    @property
    def model(self):
        provider = HuggingFaceProvider(base_url=self.url, api_key="none")
        return HuggingFaceModel("scripted", provider=provider)


class _Translated(Provider):
    """Takes replies in OpenAI's form, and gives their text in another."""

    STOP = "stop"

    def text(self, text):
        return says(text, self.STOP)

    def flaw(self, request):
        return None


class Cohere(_Translated):
    PATH, STOP = "/v2/chat", "COMPLETE"

    @property
    def model(self):
        return CohereModel("scripted", provider=CohereProvider(base_url=self.url, api_key="none"))

    def whole(self, reply):
        content = [{"type": "text", "text": reply["message"]["content"]}]
        return reply | {"id": "c", "message": {"role": "assistant", "content": content}}

    def events(self, reply, request):
        def piece(kind, **content):
            return {"type": kind, "index": 0, "delta": {"message": {"content": content}}}

        events = [
            {"type": "message-start", "id": "c", "delta": {"message": {"role": "assistant"}}},
            piece("content-start", type="text", text=""),
            piece("content-delta", text=reply["message"]["content"]),
            {"type": "message-end", "delta": {"finish_reason": reply["finish_reason"]}},
        ]
        return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


class Google(_Translated):
    PATH, STOP = "/v1beta/models/", "STOP"

    @property
    def model(self):
        provider = GoogleProvider(base_url=self.url, api_key="none")
        return GoogleModel("gemini-scripted", provider=provider)

    def streams(self, path, request):
        return "streamGenerateContent" in path

    def whole(self, reply):
        candidate = {"finishReason": reply["finish_reason"]}
        if text := reply["message"]["content"]:
            candidate["content"] = {"role": "model", "parts": [{"text": text}]}
        return {"candidates": [candidate], "modelVersion": "gemini-scripted"}

    def events(self, reply, request):
        chunks = reply | {"finish_reason": None}, says(None, reply["finish_reason"])
        return [f"data: {json.dumps(self.whole(chunk))}\n\n" for chunk in chunks]


class GoogleInteractions(_Translated):
    """Gives only errors."""

    PATH = "/"

    @property
    def model(self):
        provider = GoogleProvider(base_url=self.url, api_key="none")
        return GoogleInteractionsModel("gemini-scripted", provider=provider)


class Bedrock(_Translated):
    PATH, STOP = "/model/", "end_turn"
    USAGE = {"inputTokens": 10, "outputTokens": 2, "totalTokens": 12}  # noqa: RUF012

    @property
    def model(self):
        keys = {"aws_access_key_id": "none", "aws_secret_access_key": "none"}
        session = boto3.Session(region_name="us-east-1", **keys)
        client = session.client("bedrock-runtime", endpoint_url=self.url)
        return BedrockConverseModel("scripted", provider=BedrockProvider(bedrock_client=client))

    def handle(self, method, path, headers, body):
        answer = super().handle(method, path, headers, body)
        if isinstance(answer, list):
            return 200, b"".join(answer), {"content-type": "application/vnd.amazon.eventstream"}
        return answer

    def streams(self, path, request):
        return path.endswith("converse-stream")

    def whole(self, reply):
        message = {"role": "assistant", "content": [{"text": reply["message"]["content"] or ""}]}
        stop = reply["finish_reason"]
        return {"output": {"message": message}, "stopReason": stop, "usage": self.USAGE}

    def events(self, reply, request):
        delta = {"text": reply["message"]["content"] or ""}
        return [
            _frame("messageStart", role="assistant"),
            _frame("contentBlockDelta", contentBlockIndex=0, delta=delta),
            _frame("messageStop", stopReason=reply["finish_reason"]),
            _frame("metadata", usage=self.USAGE),
        ]


def _frame(kind, **payload):
    """A message of AWS's event stream."""
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in [(b":message-type", b"event"), (b":event-type", kind.encode())]
    )
    body = json.dumps(payload).encode()
    frame = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + body
    return frame + struct.pack(">I", zlib.crc32(frame))
