"""Puts `brain serve` under load, on a copy of some notes, and prints what it measures.

    python scripts/service_load.py NOTES CASES [--answers 500] [--minutes 10] [--home INDEXED_HOME]

CASES is a file for `brain eval answers`. A scripted server stands in for the language model. Linux or macOS.
"""

import argparse
import json
import os
import random
import shutil
import socket
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import httpx
import psutil
from compare_speed import REPLY, ScriptedOllama

from brain_evals.cases import read_cases
from brain_evals.processes import measure, served

CLIENTS, LEAVERS, WARM_UP = 20, 40, 50
FREE_AFTER_SECONDS = 30


def client_of(home: Path) -> httpx.Client:
    url, token = json.loads((home / "serve.json").read_bytes())["url"], (home / "serve.token").read_text("ascii")
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=300)


def seconds_of(client: httpx.Client, query: str) -> float:
    began = time.perf_counter()
    client.post("/v1/search", json={"query": query}).raise_for_status()
    return time.perf_counter() - began


def growth(client: httpx.Client, service: psutil.Process, questions: list[str], answers: int) -> None:
    sizes, written = {}, 0
    for number, question in enumerate(islice(cycle(questions), WARM_UP + answers * 2), 1):
        written += bool(client.post("/v1/ask", json={"question": question}).json()["model"]) and number > WARM_UP
        if number >= WARM_UP and (written % 100 == 0 or written == answers):
            sizes.setdefault(written, f"{service.memory_info().rss / 1e6:.0f} MB")
        if written == answers:
            break
    print(f"Memory by the count of answers that a model has written, after {WARM_UP} questions to warm up: {sizes}")


def leaving(client: httpx.Client, ollama: ScriptedOllama, question: str) -> None:
    usual, hung_up = statistics.median(seconds_of(client, question) for _ in range(5)), []
    ollama.pieces, address = [lambda: hung_up.append(ollama.wait_for_hang_up())], client.base_url
    body = json.dumps({"question": question})
    head = f"Host: {address.netloc.decode()}\r\nAuthorization: {client.headers['Authorization']}"
    with ExitStack() as stack:
        for _ in range(LEAVERS):
            connection = stack.enter_context(socket.create_connection((address.host, address.port)))
            connection.sendall(f"POST /v1/ask HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        during = max(seconds_of(client, question) for _ in range(20))
    after = seconds_of(client, question)
    time.sleep(2)
    ollama.pieces = [REPLY]
    print(
        f"{LEAVERS} clients ask a silent model and leave. A search takes {usual:.3f} s before, at most {during:.3f} s "
        f"meanwhile and {after:.3f} s after. Requests to the model: {len(hung_up)}, of which closed: {sum(hung_up)}"
    )


def soak(home: Path, notes: Path, questions: list[str], minutes: float) -> None:
    end, times, outcomes = time.monotonic() + minutes * 60, defaultdict(list), Counter()
    files, mutex = sorted(notes.rglob("*.md")), threading.Lock()

    def request(client: httpx.Client, kind: str, text: str) -> str:
        chat = {"model": "brain", "messages": [{"role": "user", "content": text}], "stream": True}
        path, body = {
            "search": ("/v1/search", {"query": text}),
            "ask": ("/v1/ask", {"question": text}),
            "chat": ("/v1/chat/completions", chat),
        }[kind]
        began = time.perf_counter()
        try:
            reply = client.post(path, json=body).raise_for_status().text
            outcome = "error" if kind == "chat" and not reply.endswith("[DONE]\n\n") else "ok"
        except httpx.HTTPError as error:
            reply, outcome = "", f"error: {error!r:.100}"
        with mutex:
            times[kind].append(time.perf_counter() - began)
            outcomes[outcome] += 1
        return reply

    def use(seed: int) -> None:
        chance = random.Random(seed)
        with client_of(home) as client:
            while time.monotonic() < end:
                request(client, chance.choice(["search"] * 8 + ["ask", "chat"]), chance.choice(questions))

    def change() -> None:
        chance, number = random.Random(0), 0
        with client_of(home) as client:
            while time.monotonic() < end:
                file, number = chance.choice(files), number + 1
                if file.exists() and number % 3 == 0:
                    file.unlink() if number % 2 else file.rename(file.with_name(f"moved {number}.md"))
                else:
                    word, file = f"changedword{number}x", file if number % 2 else file.with_name(f"new {number}.md")
                    with file.open("a", encoding="utf-8") as opened:
                        opened.write(f"\n\nIt mentions {word}.\n")
                    reply = json.loads(request(client, "search", word) or "{}")
                    is_found = any(word in hit["text"] for hit in reply.get("results", ()))
                    is_told = any("out of date" in notice for notice in reply.get("notices", ()))
                    outcomes[f"save {'found at once' if is_found else 'told of' if is_told else 'MISSED'}"] += 1
                time.sleep(1)

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        for job in [pool.submit(change), *(pool.submit(use, seed) for seed in range(CLIENTS))]:
            job.result()
    print(f"{CLIENTS} clients for {minutes:g} minutes, while a note changes every second or two: {dict(outcomes)}")
    for kind, seconds in times.items():
        print(f"  {kind}: {len(seconds):,}, median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def at_rest(service: psutil.Process) -> None:
    loaded = service.memory_info().rss / 1e6
    time.sleep(FREE_AFTER_SECONDS + 10)
    before = sum(service.cpu_times()[:2])
    time.sleep(30)
    share = (sum(service.cpu_times()[:2]) - before) / 30
    print(f"At rest: {share:.1%} of a core, and {service.memory_info().rss / 1e6:.0f} MB, down from {loaded:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--answers", type=int, default=500)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--home", type=Path, help="a brain that has these notes, whose vectors are then copied")
    options = parser.parse_args()
    questions = [case.question for case in read_cases(options.cases).cases]
    with tempfile.TemporaryDirectory() as folder, ScriptedOllama() as ollama:
        notes, home = shutil.copytree(options.notes, Path(folder, "notes")), Path(folder, "home")
        if options.home:
            shutil.copytree(options.home, home)
            measure(home, "brain", "index", notes)
            measure(home, "brain", "sources", "remove", options.notes.resolve())
        measure(home, "brain", "index", notes)
        ollama.pieces, os.environ["OLLAMA_HOST"] = [REPLY], ollama.url
        with (
            served(home, sys.executable, "--free-after", str(FREE_AFTER_SECONDS / 60)) as id,
            client_of(home) as client,
        ):
            growth(client, psutil.Process(id), questions, options.answers)
            leaving(client, ollama, questions[0])
            soak(home, notes, questions, options.minutes)
            at_rest(psutil.Process(id))


if __name__ == "__main__":
    main()
