#!/usr/bin/env python3
"""Tests completion in bash and zsh, and the man pages as man renders them."""
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE_ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SPRITESCOPE", "spritescope")).resolve()
TIMEOUT_SECONDS = 60
# Each shell's command, and a line that loads the script and has Ctrl-T print description has been typed.
SHELLS = {
    "bash": (["bash", "--norc", "-i"],
             f". '{SOURCE_ROOT}/tui/shell/spritescope'; "
             """bind -x '"\\C-t": printf "<%s%s>" "=" "$READLINE_LINE"; READLINE_LINE='"""),
    "zsh": (["zsh", "-f", "-i"],
            f"fpath=('{SOURCE_ROOT}/tui/shell' $fpath); autoload -U compinit; compinit -u -D; "
            """print_buffer() { printf '<%s%s>' = "$BUFFER"; BUFFER= }; zle -N print_buffer; """
            "bindkey -e; bindkey '^T' print_buffer"),
}
COMPLETIONS = {
    "wh": "why ",
    "help rend": "help render ",
    "why to": "why tour ",
    "why ro": "why room\\ 1.yaml ",
    "why tour cat --ag": "why tour cat --against ",
    "list tour --ag": "list tour --ag",
    "why tour ro": "why tour ro",
    "diff tour ro": "diff tour room\\ 1.yaml ",
    "--frame 3 lis": "--frame 3 list ",
    "why --set a:icon.x=3 to": "why --set a:icon.x=3 tour ",
    "render tour --screen p": "render tour --screen priority ",
    "render tour --screen=p": "render tour --screen=priority ",
    "list x.demo --icons r": "list x.demo --icons resources/",
}
MAN_PAGES = {
    "spritescope.1": ["SYNOPSIS", "why SOURCE SPRITE", "--write-baseline", "next hidden sprite"],
    "spritescope-scene.5": ["on_attention", "KEEP_TOGETHER|RESET_COLOR", "ANIMATION_END_NOW"],
    "spritescope-session.5": ['{"fork": 5}', "YOUR OWN ENGINE"],
}
results = []


def check_equal(description, actual, expected):
    results.append(actual == expected)
    if actual != expected:
        print(f"FAIL {description}: actual {actual!r}, not {expected!r}")


def read_until(terminal, pattern):
    output = ""
    while not (match := re.search(pattern, output)):
        if not select.select([terminal], [], [], TIMEOUT_SECONDS)[0]:
            sys.exit(f"timed out; the shell printed: {output!r}")
        output += os.read(terminal, 4096).decode(errors="replace")
    return match


def check_completion(name, directory):
    command, setup = SHELLS[name]
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(directory)
        os.execvpe(command[0], command, {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
                                         "HOME": directory, "TERM": "xterm"})
    os.write(terminal, f"{setup}; PS1=rea''dy\n".encode())
    read_until(terminal, "ready")
    for input_text, expected in COMPLETIONS.items():
        os.write(terminal, f"spritescope {input_text}\t\x14".encode())
        check_equal(f"{name}: {input_text}", read_until(terminal, "<=spritescope (.*?)>")[1], expected)
    os.close(terminal)
    os.waitpid(child, 0)


def check_man_page(name, phrases):
    result = subprocess.run(["man", "--warnings", "-l", PROGRAM.parent / name], capture_output=True,
                           encoding="utf-8",
                           env={"PATH": os.environ["PATH"], "MANWIDTH": "130", "LC_ALL": "C.UTF-8"})
    check_equal(f"{name}: warnings", result.stderr, "")
    check_equal(f"{name}: missing", [phrase for phrase in phrases if phrase not in result.stdout], [])
    check_equal(f"{name}: Markdown", re.findall(r"\]\([a-z#].*|\*\*\w.*|\|---.*", result.stdout), [])


def is_installed(program):
    if not shutil.which(program):
        print(f"skipped {program}: it is not installed")
    return shutil.which(program)


def main():
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "room 1.yaml").touch()
        Path(directory, "resources").mkdir()
        for name in filter(is_installed, SHELLS):
            check_completion(name, directory)
    for name, phrases in MAN_PAGES.items() if is_installed("man") else ():
        check_man_page(name, phrases)
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
