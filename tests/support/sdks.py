"""One payment through each real SDK, with its own retries off. All are aimed at loopback."""

import asyncio
import socket
import urllib.request
from contextlib import contextmanager

import aiohttp
import anthropic
import boto3
import botocore.config
import httpx
import httpx2
import openai
import requests
import stripe
import urllib3

from interlock.agents.failures.http import StatusError
from tests.support.http import DROP, Server


@contextmanager
def refusing():
    """The URL of a port that is taken and does not listen."""
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{taken.getsockname()[1]}"


class Target(Server):
    """Gives `answers` in turn, then 200. `posts` has the Idempotency-Key of each POST."""

    def __init__(self, *answers):
        self.answers, self.posts = list(answers), []

    def handle(self, method, path, headers, body):
        if method == "POST":
            self.posts.append(headers.get("idempotency-key"))
        answer = self.answers.pop(0) if self.answers else 200
        if answer is DROP:
            return DROP
        status, *more = answer if isinstance(answer, tuple) else (answer,)
        reply = {"error": {"message": "No."}} if status >= 400 else {"id": "re_1"}
        return status, reply, *more


def aws(service, url, attempts=1):
    # With credentials and a region given, boto looks nothing up in instance metadata.
    config = botocore.config.Config(retries={"total_max_attempts": attempts, "mode": "standard"})
    return boto3.client(
        service,
        endpoint_url=url,
        region_name="us-east-1",
        aws_access_key_id="dummy",
        aws_secret_access_key="dummy",
        config=config,
    )


def refunds(url, retries=0, **options):
    client = stripe.StripeClient(
        "sk_test_dummy", base_addresses={"api": url}, max_network_retries=retries, **options
    )
    return client.v1.refunds


async def aiohttp_post(url):
    async with aiohttp.ClientSession() as session, session.post(url, json={}) as response:
        return response


async def _aiohttp(url):
    (await aiohttp_post(url)).raise_for_status()


async def _httpx_async(url):
    async with httpx.AsyncClient(verify=False) as client:
        (await client.post(url, json={})).raise_for_status()


async def _stripe_async(url):
    http = stripe.AIOHTTPClient()
    try:
        await refunds(url, http_client=http).create_async({"charge": "ch_1"})
    finally:
        await http.close_async()


def _urllib3(url):
    response = urllib3.request("POST", url, json={}, retries=0)
    if response.status >= 400:  # it has no error of its own for a status
        raise StatusError(response)


def _model_sdk(client):
    def post(url):
        http = httpx2.Client(verify=False)
        with client(base_url=url, api_key="dummy", max_retries=0, http_client=http) as sdk:
            sdk.post("/pay", cast_to=object, body={})

    return post


# Each raises its SDK's own error for a failure. Loading certificates is slow, hence `verify`.
SDKS = {
    "httpx": lambda url: httpx.post(url, json={}, verify=False).raise_for_status(),
    "httpx async": _httpx_async,
    "httpx2": lambda url: httpx2.post(url, json={}, verify=False).raise_for_status(),
    "requests": lambda url: requests.post(url, json={}).raise_for_status(),
    "urllib": lambda url: urllib.request.urlopen(url, b"{}"),
    "urllib3": _urllib3,
    "aiohttp": _aiohttp,
    "stripe": lambda url: refunds(url).create({"charge": "ch_1"}),
    "stripe async": _stripe_async,
    "boto3": lambda url: aws("lambda", url).invoke(FunctionName="pay"),
    "openai": _model_sdk(openai.OpenAI),
    "anthropic": _model_sdk(anthropic.Anthropic),
}


async def error_of(function, *arguments):
    """What a function raises. A sync one runs in a thread, as a tool does."""
    try:
        if asyncio.iscoroutinefunction(function):
            await function(*arguments)
        else:
            await asyncio.to_thread(function, *arguments)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")
