#!/usr/bin/env python3
"""Write random setups from the two schemas, to be recorded from the real binaries and then scored.

generate_setups.py SEED COUNT FOLDER
record_setups.py FOLDER/*.json
OCDOCTOR_CASES=FOLDER cargo test --test suite -- --nocapture conformance::show conformance::check
"""

from __future__ import annotations

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cases

Json = dict[str, Any]

SCHEMAS = [cases.load(Path(__file__).parent.parent / f"schema/opencode-{major}.json") for major in (1, 2)]
CONFIGS = [
    *["home/.config/opencode/opencode.json", "home/.config/opencode/opencode.jsonc", "home/.opencode/opencode.json"],
    *["project/opencode.json", "project/opencode.jsonc", "project/.opencode/opencode.json"],
    *["project/src/opencode.json", "project/src/.opencode/opencode.json", "extra/opencode.json", "opencode.json"],
]
FOLDERS = [*["project/.opencode"] * 3, "project/src/.opencode", "home/.config/opencode", "home/.opencode", "extra"]
SKILL_FOLDERS = [*FOLDERS, "project/.claude", "project/src/.agents", "home/.claude", "home/.agents", ".agents"]
VARIABLES = {
    "OPENCODE_CONFIG": "<root>/extra/opencode.json",
    "OPENCODE_CONFIG_DIR": "<root>/extra",
    "OPENCODE_CONFIG_CONTENT": '{"agent": {"alpha": {"disable": true}}, "instructions": ["{env:WORD}"]}',
    "OPENCODE_DISABLE_PROJECT_CONFIG": "true",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "XDG_CONFIG_HOME": "<root>/extra",
    "WORD": "beta",
}
USUAL_KEYS = {"agent", "agents", "provider", "providers", "mcp", "command", "commands", "permission", "models"}
NAMES = ["alpha", "beta", "gamma"]
MODELS = ["alpha/beta", "alpha/gamma", "beta/alpha/x:7b", "alpha/beta#high"]
ADDRESS = "http://127.0.0.1:9/v1"
TEXTS = {
    "model": MODELS,
    "small_model": MODELS,
    "default_agent": ["build", "plan", "alpha"],
    "npm": ["@ai-sdk/openai-compatible", "@ai-sdk/anthropic"],
    "package": ["aisdk:@ai-sdk/openai-compatible", "./alpha"],
    "command": ["true"],
    "shell": ["/bin/sh"],
    "hostname": ["127.0.0.1"],
    "$schema": ["https://opencode.ai/config.json"],
    "interval": ["5 minutes", "1.5 hours", "5m"],
    "duration": ["30 seconds", "2 days"],
    "location_idle_timeout": ["10 minutes", "10m"],
    "timezone": ["UTC", "Europe/Paris"],
    **{key: [ADDRESS] for key in ("url", "urls", "baseURL", "api", "enterpriseUrl")},
}
PATTERNED = ["#12ab34", "20%", "2025-01", "5m", "alpha", *MODELS]
WRONG: list[Any] = [None, True, False, 0, -1, 1.5, 7, "", "text", "true", [], ["text"], [1], {}, {"text": "text"}]
# The ways in which people write a text in front matter, good and bad.
YAML_TEXTS = [
    *["Use when asked", "Use when: asked", '"Use when: asked"', "'It''s used'", "Use it # often", "Use C# here", ""],
    *[">\n  Use when\n  asked", "|-\n  Use: when\n\n  asked", "Use when\n  asked", "Use when\n  asked: twice"],
    *["\n  Use when asked", "\n  - one\n  - two", "[one, two]", "[one] two", "{one}", "*Use* it", "&a Use", "!Use it"],
    *["`Use` it", "% of it", "- Use it", "? Use", "Use it:", '"Use" it', '"Use\n  it"', '"Use \\d"', "Use “it” – é"],
    *["12", "1.0", "0x1F", "1_000", "1e3", "12:30", "2025-01-01", "true", "True", "yes", "~", "null"],
    *[".inf", "!!str 12"],
]


@dataclass(frozen=True)
class Maker:
    """Values that fit a schema, apart from a share of mistakes."""

    rng: random.Random
    schema: Json
    mistakes: float

    def resolved(self, shape: Json) -> Json:
        while "$ref" in shape or "anyOf" in shape:
            name = shape.get("$ref", "").removeprefix("#/$defs/")
            shape = self.schema["$defs"][name] if name else self.rng.choice(shape["anyOf"])
        return shape

    def value(self, shape: Json, key: str) -> Any:
        rng, shape = self.rng, self.resolved(shape)
        if rng.random() < self.mistakes:
            return rng.choice(WRONG)
        if "enum" in shape:
            return rng.choice(shape["enum"])
        match shape.get("type"):
            case "object":
                return self.table(shape, 3)
            case "array":
                items = shape.get("prefixItems") or [shape.get("items", {})] * rng.randint(0, 2)
                return [self.value(item, key) for item in items]
            case "string" if "pattern" in shape:
                return rng.choice([text for text in PATTERNED if re.search(shape["pattern"], text)])
            case "string":
                return rng.choice(TEXTS.get(key, [*NAMES, "{env:WORD}"]))
            case "integer" | "number":
                return rng.choice([1, 2, 4096, 32768] + [0.5] * (shape["type"] == "number"))
            case "boolean":
                return rng.random() < 0.5
            case _:
                return rng.choice(WRONG)

    def table(self, shape: Json, size: int) -> Json:
        rng, listed, others = self.rng, shape.get("properties", {}), shape.get("additionalProperties", {})
        keys = [key for key in shape.get("required", []) if rng.random() >= self.mistakes]
        if listed:
            keys += rng.choices(list(listed), [5 if key in USUAL_KEYS else 1 for key in listed], k=rng.randint(0, size))
        if rng.random() < (0.3 if listed else 0.9) * (0.2 if others is False else 1):
            keys += rng.sample(NAMES, rng.randint(1, 2))
        return {key: self.value(listed.get(key, others or {}), key) for key in keys}

    def entry(self, tables: list[str]) -> Json:
        """An entry of whichever of the `tables` this version has."""
        listed = self.resolved(self.schema)["properties"]
        table = self.resolved(next(listed[name] for name in tables if name in listed))
        return self.table(self.resolved(table["additionalProperties"]), 4)


def makers(rng: random.Random) -> list[Maker]:
    mistakes = rng.choice([0, 0, 0.02, 0.1])
    return [Maker(rng, schema, mistakes) for schema in rng.choice([SCHEMAS[:1], SCHEMAS[:1], SCHEMAS[1:], SCHEMAS])]


def config(rng: random.Random) -> str:
    tables = [maker.table(maker.resolved(maker.schema), 9) for maker in makers(rng)]
    return json.dumps({key: value for table in tables for key, value in table.items()}, indent=2)


def markdown(rng: random.Random, keys: dict[str, str]) -> str:
    text = "---\n" + "".join(f"{key}: {value}\n" for key, value in keys.items()) + "---\nDo it.\n"
    return rng.choice([text] * 6 + [text.replace("\n", "\r\n"), "\ufeff" + text, text.replace("---\n", "--- \n")])


def definition(rng: random.Random, kind: str) -> str:
    entry = rng.choice(makers(rng)).entry([kind, f"{kind}s"])
    keys = {key: json.dumps(value) for key, value in entry.items() if key != "template"}
    return markdown(rng, keys | ({"description": rng.choice(YAML_TEXTS)} if rng.random() < 0.3 else {}))


def case(rng: random.Random) -> Json:
    files = {place: config(rng) for place in rng.sample(CONFIGS, rng.randint(1, 4))}
    for kind in rng.choices(["agent", "command"], k=rng.randint(0, 2)):
        files[f"{rng.choice(FOLDERS)}/{kind}s/{rng.choice(NAMES)}.md"] = definition(rng, kind)
    for number in range(6):
        keys = {"name": f"skill-{number}", "description": "Use when asked"}
        keys |= {key: rng.choice(YAML_TEXTS) for key in rng.sample(["description", "license", "when-to-use"], 2)}
        files[f"{rng.choice(SKILL_FOLDERS)}/skills/skill-{number}/SKILL.md"] = markdown(rng, keys)
    return {
        "about": "Generated.",
        "files": files,
        "env": {name: value for name, value in VARIABLES.items() if rng.random() < 0.12},
        "cwd": rng.choice(["project", "project/src"]),
        "git": rng.choice([["project"], ["project"], []]),
    }


if __name__ == "__main__":
    cases.generate(case, __doc__)
