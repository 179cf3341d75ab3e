"""Runs the GitHub workflow in docs/check.md on a small project.

Three things are replaced. The host substitutes for the container, each checkout is a local copy, and
`apt-get install` is simulated. CC and CFLAGS in the environment override those of the workflow; the
workflow's own compiler must still pass `configure`.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

APT_GET_STUB = """apt-get() {
    [ "$1" = update ] || command apt-get --simulate -qq "$@" >/dev/null
}
"""
PROJECT_FILES = {
    "game.dme": '#include "missing.dm"\n',
    "maps/room.dmm": '"a" = (/turf,/area)\n(1,1,1) = {"\na\n"}\n',
    "spritescope-baseline.json": '{"spritescope-baseline": 1, "sources": {}}\n',
}


def require(condition, message):
    if not condition:
        sys.exit(f"workflow: {message}")


def read_steps(source_directory):
    manual = (source_directory / "docs/check.md").read_text()
    workflow = yaml.safe_load(re.search(r"^```yaml\n(name:.*?)^```$", manual, re.M | re.S)[1])
    return workflow["jobs"]["check"]["steps"]


def check_packages(steps, source_directory):
    """The build cannot notice a missing package, since the host has more than the container."""
    bootstrap = (source_directory / "bootstrap").read_text()
    build_dependencies = re.search(r"^build_dependencies='(.*?)'", bootstrap, re.M | re.S)[1]
    expected = {line.split()[0] for line in build_dependencies.splitlines()}
    expected -= {"build-essential"}
    expected |= {"make"} | {step["env"]["CC"] for step in steps if "CC" in step.get("env", {})}
    missing = expected - set(steps[0]["run"].split())
    require(not missing, f"the first step does not install {sorted(missing)}")


def check_out(step, source_directory, workspace):
    if "with" not in step:
        for name, text in PROJECT_FILES.items():
            (workspace / name).parent.mkdir(exist_ok=True)
            (workspace / name).write_text(text)
        return
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=source_directory, text=True)
    for name in filter(None, names.split("\0")):
        copy = workspace / step["with"]["path"] / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source_directory / name, copy)


def run_step(step, workspace, overrides):
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("CC", "CFLAGS")}
    environment["GITHUB_STEP_SUMMARY"] = str(workspace / "summary.md")
    return subprocess.run(["bash", "-ec", APT_GET_STUB + step["run"]],
                          cwd=workspace / step.get("working-directory", ""),
                          env=environment | step.get("env", {}) | overrides,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def run_build_step(step, workspace, overrides):
    result = run_step(step, workspace, overrides)
    require(result.returncode == 0, f"{step['name']!r} failed:\n{result.stdout[-4000:]}")
    if "CC" in overrides and "CC" in step.get("env", {}):
        run_build_step(step | {"run": "./configure --no-create"}, workspace, {})


def run_check_step(step, workspace):
    result = run_step(step, workspace, {})
    require(result.returncode == 1, f"check exited with {result.returncode}:\n{result.stdout}")
    require("::error file=game.dme,line=1,title=missing-include::" in result.stdout,
            f"check printed no annotation for missing.dm:\n{result.stdout}")
    require("missing.dm" in (workspace / "summary.md").read_text(),
            "the step summary does not name missing.dm")


def main():
    require(len(sys.argv) == 2, "usage: workflow SOURCE_DIRECTORY, a Git work tree")
    source_directory = Path(sys.argv[1])
    overrides = {name: os.environ[name] for name in ("CC", "CFLAGS") if name in os.environ}
    steps = read_steps(source_directory)
    check_packages(steps, source_directory)
    with tempfile.TemporaryDirectory() as directory:
        workspace = Path(directory)
        for step in steps[:-1]:
            if "uses" in step:
                check_out(step, source_directory, workspace)
            else:
                run_build_step(step, workspace, overrides)
        run_check_step(steps[-1], workspace)
    print("The workflow in docs/check.md builds the program and checks a project.")


if __name__ == "__main__":
    main()
