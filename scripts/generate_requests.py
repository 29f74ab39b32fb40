#!/usr/bin/env python3
"""Write random permission cases, to be recorded from the real binaries and then scored.

generate_requests.py SEED COUNT FOLDER        COUNT cases of 25 requests each
record_permissions.py FOLDER/*.json
OCDOCTOR_CASES=FOLDER cargo test --test suite conformance::explain -- --nocapture
"""

from __future__ import annotations

import json
import random
from typing import Any

import cases

Json = dict[str, Any]

REQUESTS_PER_CASE = 25
ACTIONS = ["allow", "ask", "ask", "deny"]
PATTERNS = {
    "bash": [
        *["*", "git *", "git push *", "git status", "git * --force*", "git diff*", "rm *", "rm -rf *", "npm *"],
        *["npm run *", "cat *", "echo *", "ls *", "l? *", "* > *", "*.env*", "sudo *", "cd *", "grep *", "*=* *"],
        *["python* *", "~/bin/*", "curl * | *", "* -rf *", "make", "docker * rm *", "xargs *", "*/*", "[ *", "1"],
    ],
    "read": ["*", "*.env", "src/*", "**/*.md", "*.md", "../*", "~/notes/*", "<root>/outside/*", "docs/?.md", "*/a.txt"],
    "edit": [
        "*",
        "src/*",
        "src/**",
        "*.lock",
        "docs/*.md",
        "../*",
        "<root>/project/src/*",
        "./src/*",
        "lib/*",
        "?????",
    ],
    "external_directory": ["*", "<root>/outside/*", "~/notes/*", "$HOME/*", "/tmp/*", "/etc/*", "<root>/outside"],
    "task": ["*", "general", "explore", "help*"],
    "skill": ["*", "deploy", "ship-*", "notes"],
    "glob": ["*", "src/*", "*.ts"],
    "grep": ["*", "TODO*", "*secret*"],
}
WORD_ONLY = ["*", "webfetch", "write", "shell", "b*", "*d*"]
PATHS = [
    *["src/a.txt", "src/deep/b.ts", "README.md", "docs/a.md", ".env", "src/.env.local", ".env.example", "yarn.lock"],
    *["../outside/a.txt", "<root>/outside/a.txt", "<root>/project/src/a.txt", "~/notes/a.txt", "./src/../README.md"],
    *["<root>/home/notes/a.txt", "lib/a.txt", "../lib/a.txt", "src/two words.txt", "src/é.txt", "src//a.txt"],
]
COMMANDS = [
    *["git status", "git push", "git push origin main --force", "git diff --stat HEAD~1", "git -C src log -n 3"],
    *['git commit -m "fix: a && b"', "git commit -m 'it'\\''s; done'", "git log --format='%h | %s'", "gitk", "make"],
    *["rm -rf build", "rm {path}", "rm -- *.tmp", "cp {path} {path}", "mv {path} /tmp/x", "mkdir -p {path}"],
    *["cat {path}", 'cat "{path}"', "touch '{path}'", "chmod +x {path}", "head -n 5 {path}", "ls", "ls -la {path}"],
    *["npm test", "npm run build -- --watch", "npx tsc --noEmit", "python3 -m pytest -k 'a and b'", "~/bin/tool x"],
    *["python -c \"print('a;b')\"", "echo hi", 'echo "$HOME"', "echo ${{X:-a b}}", "echo $((1 + 2))", "echo a\\ b"],
    *["echo $'a\\n'", "echo {{a,b}}.txt", "printf '%s\\n' a", "grep -rn 'a|b' src", "sed -i 's/a/b/' {path}", "true"],
    *["find . -name '*.ts' -exec rm {{}} \\;", "xargs rm", "curl -s http://localhost/a?b=c", "docker image rm x"],
    *["cd src", "cd ..", "cd {path}", "cd /etc", 'cd "$DIR"', "cd ~", "pushd ../outside", "popd", "export A=1"],
    *["A=1", "unset A", "source .env", ". ./run.sh", "[ -f a ]", "[[ -d src ]]", "test -e a", "awk '{{print $1}}' a"],
    *["ls app/[id]/page.tsx", "cat ../outside/*.txt", "set -e", "git  status", "wc -l", "tee out.log", "sort -u"],
]
PREFIXES = ["sudo ", "FOO=1 ", "CI=true A='b c' ", "time ", "env A=1 ", "! ", "command ", "nohup ", "timeout 5 "]
SUFFIXES = [" > out.txt", " 2>&1", " 2>/dev/null", " >> log 2>&1", " < in.txt", " &> all.log", " <<< 'a b'", " >&2"]
JOINTS = [" && ", " && ", " || ", "; ", " | ", " | ", "\n", " & ", "&&", " |& ", " && \\\n  "]
FORMS = [
    *["({0})", "{{ {0}; }}", "echo $({0})", 'echo "a $({0})"', "X=$({0})", "echo `{0}`", "diff <({0}) <({1})"],
    *["if {0}; then {1}; fi", "if {0}; then {1}; else ls; fi", "for f in *.ts; do {0}; done", "{0} # and {1}"],
    *["while read -r l; do {0}; done < list", "case $1 in a) {0};; *) {1};; esac", "f() {{ {0}; }}; f"],
    *["({0}) > out.txt", "{{ {0}; {1}; }} 2>&1", "cat <<EOF > a.txt\nhi $({0})\nEOF", "cat <<'EOF'\n{0}\nEOF"],
    *["git commit -m \"$(cat <<'EOF'\nfix (a)\nEOF\n)\" && {0}", "export A=$({0})", "until {0}; do {1}; done"],
]


def simple(rng: random.Random) -> str:
    template = rng.choice(COMMANDS)
    text = template.format(path=rng.choice(PATHS))
    prefix = rng.choice(PREFIXES) if rng.random() < 0.15 else ""
    return prefix + text + (rng.choice(SUFFIXES) if rng.random() < 0.25 else "")


def command(rng: random.Random, depth: int = 2) -> str:
    roll = rng.random()
    if depth == 0 or roll < 0.3:
        return simple(rng)
    if roll < 0.75:
        return command(rng, depth - 1) + rng.choice(JOINTS) + command(rng, depth - 1)
    return rng.choice(FORMS).format(command(rng, depth - 1), simple(rng))


def table(rng: random.Random) -> Json | str:
    if rng.random() < 0.05:
        return rng.choice(ACTIONS)
    rules: Json = {}
    for tool in rng.sample([*PATTERNS, "bash", "bash", "edit", *WORD_ONLY], rng.randint(1, 5)):
        if tool in WORD_ONLY or rng.random() < 0.2:
            rules[tool] = rng.choice(ACTIONS[:-1] if tool in WORD_ONLY and rng.random() < 0.7 else ACTIONS)
        else:
            chosen = rng.sample(PATTERNS[tool], min(len(PATTERNS[tool]), rng.randint(1, 6)))
            # An ask shows every text that was checked, so it tests the splitting too.
            start = {"*": "ask"} if rng.random() < 0.6 else {}
            rules[tool] = start | {pattern: rng.choice(ACTIONS) for pattern in chosen}
    return rules


def layer(rng: random.Random) -> str:
    config: Json = {"permission": table(rng)}
    if rng.random() < 0.4:
        config["agent"] = {rng.choice(["build", "plan", "explore", "helper"]): {"permission": table(rng)}}
    if rng.random() < 0.15:
        config["tools"] = {rng.choice(["bash", "write", "edit", "grep"]): rng.random() < 0.5}
    return json.dumps(config)


def request(rng: random.Random) -> Json:
    tool = rng.choice(["bash"] * 12 + ["read"] * 3 + ["edit"] * 3 + ["skill", "task", "glob", "grep", "webfetch"])
    others = {
        "skill": ["deploy", "notes"],
        "task": ["general", "explore", "helper"],
        "glob": ["src/*.ts", "**/*.md"],
        "grep": ["TODO", "my secret"],
        "webfetch": ["http://127.0.0.1:9/page"],
    }
    subject = command(rng) if tool == "bash" else rng.choice(others.get(tool, PATHS))
    agents = ["build", "build", "build", "plan", "helper"] + ([] if tool == "task" else ["explore", "general"])
    return {"tool": tool, "input": subject, "agent": rng.choice(agents)}


def case(rng: random.Random) -> Json:
    places = ["home/.config/opencode/opencode.json", "project/opencode.json", "project/opencode.jsonc"]
    places += ["project/.opencode/opencode.json", "project/src/opencode.json"]
    files = {place: layer(rng) for place in rng.sample(places, rng.randint(1, 4))}
    files |= dict.fromkeys(["project/src/a.txt", "project/.env", "outside/a.txt", "home/notes/a.txt"], "text\n")
    own = json.dumps(table(rng))
    files["project/.opencode/agents/helper.md"] = f"---\ndescription: Helps\nmode: all\npermission: {own}\n---\nHelp.\n"
    for name in ("deploy", "notes"):
        files[f"project/.agents/skills/{name}/SKILL.md"] = f"---\nname: {name}\ndescription: Use when asked\n---\nDo.\n"
    made: Json = {"about": "Generated.", "files": files, "cwd": rng.choice(["project"] * 3 + ["project/src"])}
    if rng.random() < 0.1:
        made["git"] = []
    if rng.random() < 0.15:
        made["env"] = {"OPENCODE_PERMISSION": json.dumps({"bash": {rng.choice(PATTERNS["bash"]): rng.choice(ACTIONS)}})}
    return made | {"requests": [request(rng) for _ in range(REQUESTS_PER_CASE)]}


if __name__ == "__main__":
    cases.generate(case, __doc__)
