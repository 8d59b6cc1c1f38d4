"""Fails unless this Python's `brain ui` serves its views and answers a question. The sample must be indexed."""

import re
import sys
import time

import httpx
from page_process import running_page

FILES = ("/static/style.css", "/static/page.js", "/static/map.js", "/map/scripts/bokeh.min.js")

if __name__ == "__main__":
    with (
        running_page() as entrance,
        httpx.Client(base_url=entrance.partition("/?")[0], trust_env=False, timeout=120) as client,
    ):
        client.get(entrance)
        for path in ("/", "/search?q=tyres", "/sources", "/map/points", *FILES):
            client.get(path).raise_for_status()
        waiting = client.post("/chat", data={"message": "What do tyres cost for the van?"}).json()["go"]
        job = re.search(r'data-live="(/jobs/\w+)"', client.get(waiting).text)[1]
        while not (reply := client.get(job).json()).get("done"):
            time.sleep(0.3)
        if "640 euros" not in client.get(reply["go"]).text:
            sys.exit("The page did not answer the question.")
