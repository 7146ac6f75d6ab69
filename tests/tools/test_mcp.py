import asyncio
import threading

from mcp import Client

from grep_agent import Session
from grep_agent.mcp_server import build_server
from grep_agent.tools.toolbox import own_schemas
from library import Shelf


def talk(server, conversation):
    async def run():
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(run())


def test_a_client_gets_the_loops_definitions_and_sees_new_files(texts):
    async def conversation(client):
        tools = (await client.list_tools()).tools
        (texts / "new.txt").write_text("A zebra.")
        calls = [("grep", {"pattern": "zebra"}), ("ask", {"question": "Who?"})]
        return tools, [await client.call_tool(*call) for call in calls]

    tools, (found, asked) = talk(build_server(Shelf(texts)), conversation)
    assert [t.input_schema for t in tools] == [s["function"]["parameters"] for s in own_schemas()]
    assert found.content[0].text.endswith("new.txt:1, ch. 1 §1\nA zebra.")
    assert asked.is_error


def test_ask_answers_declines_and_reports_a_fault(texts, server):
    steps = []

    async def note(*progress):
        steps.append(progress)

    async def conversation(client):
        results = []
        for replies in (["Tapin [1]", "yes"], ["NOT FOUND"], [(401, {"error": "no"})]):
            server.script(*replies)
            question = {"question": "Who is the cook?"}
            results.append(await client.call_tool("ask", question, progress_callback=note))
        return results

    with Session(texts, url=server.url) as session:
        answered, declined, failed = talk(build_server(session.shelf, None, session), conversation)
    assert answered.content[0].text.startswith("Tapin\n")
    assert "voyage.txt:11\nThe cook was called Tapin." in answered.content[0].text
    assert "The nearest passages" in declined.content[0].text
    assert (answered.is_error, declined.is_error, failed.is_error) == (False, False, True)
    assert steps


def test_a_client_that_gives_up_stops_the_question(texts):
    started, stopped = threading.Event(), threading.Event()

    class Waiting:
        def ask(self, question, *, cancel, **options):
            started.set()
            if cancel.wait(20):
                stopped.set()

    async def conversation(client):
        call = asyncio.create_task(client.call_tool("ask", {"question": "Who?"}))
        await asyncio.to_thread(started.wait, 20)
        call.cancel()
        return await asyncio.to_thread(stopped.wait, 20)

    assert talk(build_server(Shelf(texts), None, Waiting()), conversation)
