"""An ADK agent whose sessions and memory are in Recado.

python agent.py SESSION "Me mostre tênis pretos"
"""

import asyncio
import contextlib
import os
import sys

from google.adk.agents import LlmAgent
from google.adk.errors.already_exists_error import AlreadyExistsError
from google.adk.runners import Runner
from google.adk.tools.load_memory_tool import load_memory_tool
from google.genai.types import Content, Part
from recado_adk import RecadoMemoryService, RecadoSessionService

APP, USER = "sapataria", "ana"


def search_products(query: str) -> dict[str, object]:
    """Searches the catalogue."""
    return {"query": query, "products": [{"name": "Tênis Relâmpago", "insole": "cortiça"}]}


agent = LlmAgent(
    name="seller",
    model="gemini-3.8-flash",
    instruction="You help the customers of a shoe shop.",
    tools=[search_products, load_memory_tool],
)
sessions = RecadoSessionService(key=os.environ.get("RECADO_API_KEY"))
memory = RecadoMemoryService(key=os.environ.get("RECADO_API_KEY"))
runner = Runner(app_name=APP, agent=agent, session_service=sessions, memory_service=memory)


async def main(session_id: str, text: str) -> None:
    with contextlib.suppress(AlreadyExistsError):
        await sessions.create_session(app_name=APP, user_id=USER, session_id=session_id)

    message = Content(role="user", parts=[Part(text=text)])
    async for event in runner.run_async(user_id=USER, session_id=session_id, new_message=message):
        if event.is_final_response() and event.content and event.content.parts:
            print(event.content.parts[0].text)

    # Recado archives an idle session by itself. This does it now.
    if session := await sessions.get_session(app_name=APP, user_id=USER, session_id=session_id):
        await memory.add_session_to_memory(session)


asyncio.run(main(sys.argv[1], sys.argv[2]))
