"""What a real model on llama.cpp adds to the rules on the labelled mail. It fails if a date becomes late."""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from benchmarks.accuracy import SENT, RulesAlone, mailbot, measure

LONGEST_ANSWER_TOKENS = 300  # a tiny model can repeat itself without end


@contextmanager
def llama_server(model, threads):
    """Gives its address once the model is loaded."""
    if not (program := shutil.which("llama-server")):
        sys.exit(
            "llama-server is not on the PATH: install llama.cpp, say with `conda install -c conda-forge llama.cpp`."
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"--model" if model.endswith(".gguf") else "--hf-repo": model, "--host": "127.0.0.1", "--port": port}
    options |= {"--threads": threads, "--parallel": 1, "--ctx-size": 8192, "--n-predict": LONGEST_ANSWER_TOKENS}
    command = [program, *(str(word) for option in options.items() for word in option)]
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            while not _is_ready(url := f"http://127.0.0.1:{port}"):
                if server.poll() is not None:
                    log.seek(0)
                    sys.exit(f"{''.join(log.readlines()[-8:])}llama-server could not load {model}.")
                time.sleep(0.5)
            yield url
        finally:
            server.terminate()


def _is_ready(url):
    with suppress(httpx2.HTTPError):
        return httpx2.get(f"{url}/health", trust_env=False).is_success
    return False


class WithModel(RulesAlone):
    """`explain` asks no model, so each mail that has a question is imported into a data folder of its own."""

    def __init__(self, url, name, seconds):
        self.settings, self.seconds_left = {"MAILBOT_LLM_BASE_URL": url, "MAILBOT_LLM_MODEL": name}, seconds
        self.usage, self.notes = Counter(), Counter()

    def explained(self, home, files):
        verdicts = super().explained(home, files)
        for verdict in (each for each in verdicts if each["gemini_prompt"]):
            with tempfile.TemporaryDirectory() as own:
                verdict["outcome"] = max((counts := self.import_(own, verdict["file"])["mails"]), key=counts.get)
                verdict["orders"] = json.loads(mailbot(own, "orders", "--json", "--today", SENT))
        return verdicts

    def import_(self, home, path):
        """Once the time is up the budget is nil, so the questions are still counted."""
        limit = {"MAILBOT_LLM_TIMEOUT": str(self.seconds_left)}
        start, limit = time.monotonic(), limit if self.seconds_left > 0 else {"MAILBOT_LLM_DAILY_CALLS": "0"}
        mailbot(home, "import", path, settings=self.settings | limit)
        self.seconds_left -= time.monotonic() - start
        status = json.loads(mailbot(home, "status", "--json", settings=self.settings))
        self.usage.update({name: status["model"][name] for name in ("calls", "output_tokens", "waiting")})
        self.notes.update(status["problems"] + status["notes"])
        return status


def _right(tally, name):
    return f"{sum(is_right for is_right, _ in tally.checks[name])} of {len(tally.checks[name])}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a .gguf file, or a Hugging Face repository that has one")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=240, help="for the model; later questions are left unasked")
    given = parser.parse_args()
    with llama_server(given.model, given.threads) as url:
        reader = WithModel(url, Path(given.model).name, given.seconds)
        before, after = measure(), measure(reader=reader)
    print(f"{'':<20}{'Rules alone':>16}{'With the model':>16}")
    for name in sorted(before.checks.keys() - {"type"}):  # no command shows the type of a stored mail
        print(f"{name:<20}{_right(before, name):>16}{_right(after, name):>16}")
    gained, lost = set(before.misses()) - set(after.misses()), set(after.misses()) - set(before.misses())
    for mark, misses in (("gained", gained), ("lost", lost)):
        for miss in sorted(misses):
            print(f"{mark}: {miss}")
    print("{calls} calls, {output_tokens} tokens written, {waiting} questions unanswered".format_map(reader.usage))
    print(f"{given.seconds - reader.seconds_left:.0f} seconds of imports")
    for note, times in reader.notes.items():
        print(f"{times} times: {note}")
    if not reader.usage["output_tokens"]:
        sys.exit("The model answered nothing, so this shows nothing.")
    if any(miss.startswith("never late") for miss in lost):
        sys.exit("The model made a date late.")


if __name__ == "__main__":
    main()
