#!/usr/bin/env python3
"""Time every command and format on setups of several shapes, beside the peers that are installed.

    benchmark.py OCDOCTOR [SHAPE...]

Prints Markdown tables of the median time and the peak memory. Needs hyperfine and GNU time.
The peers are agnix and skillsaw on PATH, and `opencode debug config` if OPENCODE_V1 is set.
Everything runs in a throw-away home, without a network.
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import make_setup
import sandbox

BASELINE = "check --offline"
COMMANDS = [
    BASELINE,
    *(f"check --offline --format {name}" for name in ("json", "short", "github", "sarif")),
    *["check --offline --opencode 2", "check --project", "check --staged", "check --offline --fix --dry-run"],
    *["check --offline --report", "show", "show --format json", "explain", "explain --format json"],
    *["explain tool3 x --force", "explain --format json tool3 x --force", "diff", "diff --format json"],
    *["diff --format markdown", "diff --versions", "migrate --dry-run", "migrate --dry-run --format json"],
    *["add permission deny 'tool3 -f *' --dry-run", "init --dry-run --provider none"],
]
# What `check --staged` asks of git: the index, then the setup's files.
GIT_ALONE = (
    "git ls-files --stage -z > /dev/null;"
    "git ls-files --stage .opencode opencode.json | cut -c8-47 | git cat-file --batch"
)

Figure = tuple[float, float]
"""Milliseconds and MiB."""


def confined(root: Path, *line: str) -> None:
    env = sandbox.QUIET | {"HOME": str(root / "home"), "PATH": os.environ["PATH"], "OLLAMA_HOST": "127.0.0.1:1"}
    unshare = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    subprocess.run([*unshare, *line], cwd=root / "project", env=env, capture_output=True, check=False)


def measure(root: Path, commands: dict[str, str], rounds: int, runs: int) -> dict[str, Figure]:
    """The commands take turns, so that a slow spell of the machine hits them all."""
    results, times = root / "results", {title: list[float]() for title in commands}
    for _ in range(rounds):
        confined(
            root, "hyperfine", "-Ni", "--warmup=1", f"--runs={runs}", f"--export-json={results}", *commands.values()
        )
        for title, result in zip(commands, json.loads(results.read_text())["results"], strict=True):
            times[title] += result["times"]
    found = {}
    for title, command in commands.items():
        confined(root, "time", "-qf", "%M", "-o", str(results), *shlex.split(command))
        found[title] = statistics.median(times[title]) * 1000, int(results.read_text()) / 1024
    return found


def figures(executable: str, shape: str) -> dict[str, Figure]:
    commands = {command: f"{shlex.quote(executable)} {command}" for command in COMMANDS}
    commands["git's part of check --staged"] = f"sh -c {shlex.quote(GIT_ALONE)}"
    peers = {f"{name} .": f"{name} ." for name in ("agnix", "skillsaw") if shutil.which(name)}
    if "OPENCODE_V1" in os.environ:
        # It comes last, since it writes files.
        peers["opencode debug config"] = f"{shlex.quote(sandbox.binary(sandbox.V1))} debug config"
    # A peer that takes seconds is run only a few times.
    if shape in ("small", "catalogue") and "agnix ." in peers:
        commands["agnix ."] = peers.pop("agnix .")
    with tempfile.TemporaryDirectory(prefix="benchmark-") as name:
        root = Path(name)
        make_setup.write(shape, root)
        git = ["git", "-C", str(root / "project"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "setup"], ["gc", "-q"]):
            subprocess.run([*git, *arguments], check=True)
        os.sync()
        found = measure(root, commands, rounds={"small": 10, "huge": 1}.get(shape, 2), runs=3)
        return found if shape == "huge" else found | measure(root, peers, rounds=1, runs=2)


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= set(make_setup.SHAPES):
        raise SystemExit(__doc__)
    table = {shape: figures(os.path.abspath(arguments[0]), shape) for shape in arguments[1:] or make_setup.SHAPES}
    print(f"| ms (MiB) | {' | '.join(table)} |\n|---|{'--:|' * len(table)}")
    for command in max(table.values(), key=len):
        cells = (f"{own[command][0]:.1f} ({own[command][1]:.0f})" if command in own else "" for own in table.values())
        print(f"| `{command}` | {' | '.join(cells)} |")
    print("\n| Shape | Times faster than the fastest peer | Share of that peer's memory |\n|---|--:|--:|")
    for shape, own in table.items():
        peers = [figure for command, figure in own.items() if command.split()[0] in ("agnix", "skillsaw", "opencode")]
        if peers:
            print(f"| {shape} | {min(peers)[0] / own[BASELINE][0]:.1f} | {own[BASELINE][1] / min(peers)[1]:.0%} |")


if __name__ == "__main__":
    main(sys.argv[1:])
