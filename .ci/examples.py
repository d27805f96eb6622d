"""Run the examples of the README and the docs in the working folder, with the `unisel` on PATH.

Every sh and python block is run, unless a comment above it says otherwise:
<!-- not run: why -->, <!-- saved as NAME --> or <!-- left running -->. A page may start with
<!-- run by a test -->, with the test's name.
"""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"(?:<!-- (.*?) -->\n)?```(\w+)\n((?s:.*?))```")
# What the examples suppose that the reader has.
PREPARATION = r"""
unisel voice script --count 100 > prompts.txt
cp prompts.txt book.txt
unisel say --lines prompts.txt --out-dir recordings --voice lj
n=0; while read -r line; do
    printf '%s\n' "$line" > "$(printf 'recordings/%04d.txt' $n)"; n=$((n + 1))
done < prompts.txt
tail -n 20 prompts.txt > last.txt
unisel say --lines last.txt --out-dir their-speech --convert john
cp recordings/0000.wav in.wav
mkdir bin; printf '#!/bin/sh\ncat > /dev/null\n' > bin/aplay; chmod +x bin/aplay
"""
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def run_page(page: Path) -> int:
    count, text = 0, page.read_text(encoding="utf-8")
    if text.startswith("<!-- run by "):
        return count
    with ExitStack() as servers:
        for note, language, code in BLOCK.findall(text):
            if note.startswith("saved as "):
                Path(note.removeprefix("saved as ")).write_text(code, encoding="utf-8")
            elif note == "left running":
                server = subprocess.Popen(code.split(), stderr=subprocess.PIPE, text=True)
                servers.enter_context(server)
                servers.callback(server.terminate)
                if not any(line.startswith("Listening") for line in server.stderr):
                    sys.exit(f"{page.name}: this did not start:\n{code}")
            elif language in RUNNERS and not note.startswith("not run: "):
                run(RUNNERS[language], code, page.name)
                count += 1
    return count


def run(runner: list[str], code: str, where: str) -> None:
    done = subprocess.run([*runner, code], capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"{where}: this failed:\n{code}\n{done.stderr.decode(errors='replace')}")


if __name__ == "__main__":
    os.environ["PATH"] = f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}"
    run(RUNNERS["sh"], PREPARATION, "the preparation")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        print(f"{path.name}: {run_page(path)} examples ran", flush=True)
