"""Subscribes with gql's defaults, over each of its transports, and prints the first event.

Usage: subscribe.py URL QUESTION_ID
"""

import asyncio
import json
import sys

from gql import Client, gql
from gql.transport.aiohttp_websockets import AIOHTTPWebsocketsTransport
from gql.transport.websockets import WebsocketsTransport

url, question = sys.argv[1:]


async def first_event(transport):
    async with Client(transport=transport) as session:
        request = gql(f'subscription {{ viewerCount(questionId: "{question}") }}')
        async for event in session.subscribe(request):
            return event


for transport in (WebsocketsTransport, AIOHTTPWebsocketsTransport):
    print(json.dumps(asyncio.run(first_event(transport(url=url)))))
