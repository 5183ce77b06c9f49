import asyncio
import io
import queue

import pytest

from p2p_sequence.console.lines import CUT, MAX_LINE, Lines


async def read_all(data, chunk):
    source = io.BytesIO(data)
    lines = Lines(lambda: source.read(chunk), interactive=False)
    found = []
    while (line := await lines.read()) is not None:
        found.append(line)
    return found


@pytest.mark.parametrize("chunk", [1, 2, 3, 4096])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
async def test_lines_survive_any_ending_encoding_and_chunking(ending, encoding, chunk):
    lines = ["7♥ d6", "", "no final newline"]
    assert await read_all(ending.join(lines).encode(encoding), chunk) == lines


async def test_a_huge_line_is_cut_and_counts_as_one():
    assert await read_all(b"x" * 1_000_000 + b"\nd6\n", 4096) == ["x" * MAX_LINE + CUT, "d6"]


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
async def test_the_limit_is_counted_in_characters_and_without_the_ending(ending):
    longest = "♥" * MAX_LINE
    assert await read_all(f"{longest}{ending}".encode(), 4096) == [longest]
    assert await read_all(f"{longest}♥{ending}".encode(), 4096) == [longest + CUT]


async def test_undecodable_bytes_spoil_only_their_own_line():
    assert await read_all(b"bl\xe5\nd6\n", 4096) == ["bl\ufffd", "d6"]


async def test_the_end_of_input_is_final_though_a_terminal_could_give_more():
    typed = [b"d6", b"", b"e5\n"]
    lines = Lines(lambda: typed.pop(0), interactive=True)
    assert [await lines.read() for _ in range(3)] == ["d6", None, None]


def test_a_cancelled_read_leaves_its_line_for_the_next_even_in_another_loop():
    typed = queue.Queue()
    lines = Lines(typed.get, interactive=True)

    async def give_up():
        reading = asyncio.ensure_future(lines.read())
        await asyncio.sleep(0)
        reading.cancel()

    asyncio.run(give_up())
    typed.put(b"d6\n")
    assert asyncio.run(lines.read()) == "d6"
