#!/usr/bin/env python3
"""Migrate each case on which 1.x starts, and ask the real 2.x about the result.

    prove_migration.py [--keep-1x] OCDOCTOR {setups,requests} CASE.json|FOLDER...

setups: 2.x must log no warning about a file that was written, and list the same models, agents,
skills and commands, unless the report names the difference.
requests: 2.x must decide as 1.x did on the original files, unless the report names that kind of difference.

Exits 1 if anything differs without being named. Needs what the recorders need.
"""

from __future__ import annotations

import argparse
import base64
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cases
import record_permissions
import record_setups
import sandbox

Json = dict[str, Any]
Result = tuple[Counter[str], list[str]]

V2_NAMES = {"bash": "shell", "task": "subagent"}
SAFE_REFUSALS = ("through a symlink", "not valid UTF-8")
STRICTNESS = ["allow", "ask", "deny"]


def content(path: Path, root: Path) -> Any:
    if path.is_symlink():
        return {"symlink": os.readlink(path).replace(str(root), cases.ROOT_MARK)}
    if path.is_dir():
        return None
    try:
        return path.read_bytes().decode().replace(str(root), cases.ROOT_MARK)
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(path.read_bytes()).decode()}


def migrated(command: list[str], case: cases.Case) -> tuple[cases.Case, Json]:
    """The case with its files as `migrate` leaves them, and the report. A second run must change nothing."""
    with cases.laid_out(case) as root:
        reports = []
        for _ in range(2):
            done = sandbox.run(case, root, [*command, "--yes", "--format", "json"])
            if done.returncode != 0:
                raise RuntimeError(done.stderr.strip())
            reports.append(cases.portable(json.loads(done.stdout), root))
        if reports[1]["files"]:
            raise RuntimeError(f"a second run changes {[file['title'] for file in reports[1]['files']]}")
        paths = (path for path in sorted(root.rglob("*")) if not {".git", "ocdoctor"} & set(path.parts))
        files = {str(path.relative_to(root)): content(path, root) for path in paths if path != root / "tmp"}
    return case | {"files": files}, reports[0]


def setup(command: list[str], case: cases.Case) -> Result:
    before = case.get("recorded", {}).get(sandbox.V1, {})
    if not before.get("starts"):
        return Counter(), []
    new, report = migrated(command, case)
    after = record_setups.record(new, sandbox.V2)
    if not after["starts"]:
        return Counter(setups=1), [f"2.x does not start: {after['error']}"]
    written = {file["path"] for file in report["files"]}
    faults = [f"2.x warns: {w}" for w in after["warnings"] if written & {w.get("source"), w.get("path")}]
    named = {(entry["kind"], entry["name"]) for entry in report["remaining"]["listings"]}
    declared = json.dumps(case["files"])
    differing = [
        (kind, name)
        for kind in ("model", "agent", "skill", "command")
        for name in set(before[f"{kind}s"]) ^ set(after[f"{kind}s"])
        # The two versions ship different catalogues.
        if kind != "model" or f'\\"{name.split("/", 1)[1]}\\"' in declared
    ]
    faults += [f"the {kind} {name} differs unnamed" for kind, name in differing if (kind, name) not in named]
    return Counter(
        {"setups": 1, "listing the same": not differing, "differences named": bool(differing) and not faults}
    ), faults


def kind_named(report: Json, case: cases.Case, request: Json, old: str, new: Json) -> str | None:
    """The kind under which the report names a request's difference."""
    tool, agent = V2_NAMES.get(request["tool"], request["tool"]), request.get("agent", "build")
    permits_more = new["decision"] is not None and STRICTNESS.index(new["decision"]) < STRICTNESS.index(old)
    unscannable = "not scannable" in new.get("why", "")
    tools = {tool, "external_directory"} if tool in ("shell", "read", "edit") else {tool}
    for kind in ("permissions", "defaults"):
        for change in [] if unscannable else report["remaining"][kind]:
            if change["tool"] in tools and agent in change["agents"] and change["permits_more"] == permits_more:
                return "a remaining rule" if kind == "permissions" else "opencode's own defaults"
    if any(entry["name"] in (agent, request["input"]) for entry in report["remaining"]["listings"]):
        return "a renamed or missing agent or skill"
    is_path, text = tool in ("read", "edit"), request["input"]
    touches = {
        "shell-outside-folders": (tool == "shell" or is_path)
        and bool(re.search(r"(^|[\s\"'=])(/|~|\.\.|<root>)", text)),
        "shell-splitting": tool == "shell" and bool(re.search(r"[^\w\s./=*-]|^(cd|popd|pushd)\b", text)),
        "subfolder": is_path and case.get("cwd", "project") != "project",
    }
    if unscannable:
        touches = {"unscannable-commands": True}
    return next((limit["kind"] for limit in report["limits"] if touches.get(limit["kind"])), None)


def requests(command: list[str], case: cases.Case) -> Result:
    asked = [request for request in case.get("requests", []) if request["recorded"][sandbox.V1]["decision"]]
    if not asked:
        return Counter(), []
    new, report = migrated(command, case)
    seen = record_permissions.observe(new, 2, [record_permissions.tool_call(request, 2) for request in asked])
    counts: Counter[str] = Counter()
    faults = []
    for request, observed in zip(asked, seen, strict=True):
        old, untouched = (request["recorded"][version]["decision"] for version in sandbox.VERSIONS)
        verdict = record_permissions.verdict(request, observed)
        now = verdict["decision"]
        counts.update({"requests": 1, "kept without migration": old == untouched, "kept with migration": old == now})
        if old != now:
            kind = kind_named(report, case, request, old, verdict)
            counts[f"named: {kind}" if kind else "unnamed"] += 1
            if not kind:
                faults.append(
                    f"{request.get('agent', 'build')} {request['tool']} {request['input']!r}: {old}, now {now}"
                )
    return counts, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep-1x", action="store_true")
    parser.add_argument("executable", type=os.path.abspath, metavar="OCDOCTOR")
    parser.add_argument("what", choices=("setups", "requests"))
    parser.add_argument("paths", nargs="+", type=Path, metavar="CASE.json|FOLDER")
    arguments = parser.parse_args()
    command = [arguments.executable, "migrate", *(["--keep-1x"] if arguments.keep_1x else [])]
    if arguments.what == "requests":
        record_permissions.prove_stub(2)

    def prove(path: Path) -> Result:
        try:
            return (setup if arguments.what == "setups" else requests)(command, cases.load(path))
        except (RuntimeError, subprocess.SubprocessError) as error:
            if any(why in str(error) for why in SAFE_REFUSALS):
                return Counter({"refused to write": 1}), []
            return Counter(failed=1), [str(error)]

    files, total, failed = cases.listed(arguments.paths), Counter[str](), False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path, (counts, faults) in zip(files, pool.map(prove, files), strict=True):
            total.update(counts)
            failed |= bool(faults)
            for fault in faults:
                print(f"{path.stem}: {fault}", flush=True)
    print(", ".join(f"{name}: {int(count)}" for name, count in total.items()))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
