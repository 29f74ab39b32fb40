"""Print the catalogue's provider ids and their credential variables, taken from the real binaries.

    python3 extract_providers.py > ../schema/providers.tsv

A line holds an id, the major versions that know it, and its variables, separated by tabs.
"""

from __future__ import annotations

import json
import re
from pathlib import Path

import sandbox

V1_ENTRY = re.compile(rb'\{id:"([^"]+)",env:(\[[^\]]*\])')
V2_ENTRY = re.compile(r'\},"id":"([^"]+)","name":"[^"]*",[^{}]*?"env":(\[[^\]]*\])')


def providers_v1() -> dict[str, list[str]]:
    data = Path(sandbox.binary(sandbox.V1)).read_bytes()
    return {name.decode(): json.loads(env) for name, env in V1_ENTRY.findall(data)}


def providers_v2() -> dict[str, list[str]]:
    """The snapshot is UTF-16 JSON, at either alignment."""
    data = Path(sandbox.binary(sandbox.V2)).read_bytes()
    texts = (data[start:].decode("utf-16-le", errors="ignore") for start in (0, 1))
    return {name: json.loads(env) for text in texts for name, env in V2_ENTRY.findall(text)}


def main() -> None:
    found = {"1": providers_v1(), "2": providers_v2()}
    if not all(found.values()):
        raise SystemExit("a binary holds its catalogue in a new form")
    for name, env in sorted((found["2"] | found["1"]).items()):
        majors = "".join(major for major, providers in found.items() if name in providers)
        print(name, majors, " ".join(env), sep="\t")


if __name__ == "__main__":
    main()
