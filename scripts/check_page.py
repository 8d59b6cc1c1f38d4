"""Fails unless this Python's `brain ui` serves its views and answers a question. The sample must be indexed."""

import json
import re
import subprocess
import sys
import time

import httpx

FILES = ("/static/style.css", "/static/page.js", "/static/map.js", "/map/scripts/bokeh.min.js")

if __name__ == "__main__":
    # With -I the checkout is not on the path, so it is the installed package that runs.
    command = [sys.executable, "-I", "-m", "brain", "ui", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as page:
        try:
            entrance = json.loads(page.stdout.readline())["url"]
            with httpx.Client(base_url=entrance.partition("/?")[0], trust_env=False, timeout=120) as client:
                client.get(entrance)
                for path in ("/", "/search?q=tyres", "/sources", "/map/points", *FILES):
                    client.get(path).raise_for_status()
                waiting = client.post("/chat", data={"message": "What do tyres cost for the van?"}).json()["go"]
                job = re.search(r'data-live="(/jobs/\w+)"', client.get(waiting).text)[1]
                while not (reply := client.get(job).json()).get("done"):
                    time.sleep(0.3)
                if "640 euros" not in client.get(reply["go"]).text:
                    sys.exit("The page did not answer the question.")
        finally:
            page.terminate()
