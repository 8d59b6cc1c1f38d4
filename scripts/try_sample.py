"""Sets everything up and asks a question about the sample notes: python scripts/try_sample.py [QUESTION]"""

import os
import sys

import environment

if __name__ == "__main__":
    environment.prepare()
    # The sample gets a brain of its own, so that it never turns up among a person's real notes.
    os.environ["BRAIN_HOME"] = str(environment.FOLDER / "sample-brain")
    question = " ".join(sys.argv[1:]) or "What do tyres cost for the van?"
    print(f"{question}\n", flush=True)
    sys.exit(environment.run("-m", "brain", "ask", question, "--from", "data/sample"))
