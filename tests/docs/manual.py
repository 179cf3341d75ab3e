"""Checks the README and docs/ against the program, and the schema against valid scenes.

- An indented `$ COMMAND` is run, and must print the lines under it; `...` stands for any lines.
- Any other indented `spritescope ...` must be well formed, though its files need not exist.
- A YAML block is opened. If it starts with `# NAME.yaml`, later examples find it under that name.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
import yaml

SOURCE_ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("SPRITESCOPE", "spritescope")).resolve()
SCHEMA = jsonschema.Draft7Validator(json.loads((SOURCE_ROOT / "docs/scene.schema.json").read_text()))
BLOCK = re.compile(r"^```(\w*)\n((?s:.*?))^```$|((?:^    .*\n)+)", re.M)
results = []


def record_result(location, error):
    results.append(not error)
    if error:
        print(f"FAIL {location}: {error}")


def run_shell(command, directory):
    path = f"{directory}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(command, shell=True, cwd=directory, env={**os.environ, "PATH": path},
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")


def get_schema_error(scene):
    error = jsonschema.exceptions.best_match(SCHEMA.iter_errors(scene))
    return error and f"{list(error.absolute_path)}: {error.message}"


def lowercase_keys(value):
    """The program accepts keys case-insensitively; the schema accepts only lower case."""
    if isinstance(value, dict):
        return {str(key).lower(): lowercase_keys(item) for key, item in value.items()}
    return [*map(lowercase_keys, value)] if isinstance(value, list) else value


def get_transcript_error(command, expected_lines, directory):
    result = run_shell(command, directory)
    output = result.stdout + result.stderr
    pattern = "".join("(?:.*\n)*" if line == "..." else re.escape(line) + "\n"
                      for line in expected_lines)
    return not re.fullmatch(pattern, output) and f"`{command}` printed:\n{output}"


def get_usage_error(line, directory):
    command = re.sub(r"\s+#.*", "", line)
    return re.search(r"spritescope: (unknown option|unexpected|--\S+ (takes|is not)|\S+ is missing).*",
                     run_shell(command, directory).stderr)


def get_open_error(command, directory):
    result = run_shell(command, directory)
    return result.returncode > 1 and result.stderr


def get_yaml_error(text, directory):
    name_match = re.match(r"# (\S+\.yaml)\n", text)
    file = Path(directory, name_match[1] if name_match else "example.yaml")
    file.write_text(text)
    document = yaml.safe_load(text)
    if "ignore" in document:
        return get_open_error(f"spritescope check tour --rules {file.name}", directory)
    if "jobs" in document:
        return None
    if "masters" in document:
        return get_schema_error({"atoms": document["masters"]})
    if "agi:" in text:  # it would need a game
        return get_schema_error(document)
    if document.keys() <= {"filters", "particles"}:
        atoms = "".join(f"  - {line}\n" for line in text.splitlines())
        file.write_text(text := f"atoms:\n{atoms}")
    return (get_open_error(f"spritescope list {file.name}", directory)
            or get_schema_error(yaml.safe_load(text)))


def check_indented(location, block, directory):
    lines = [line[4:] for line in block.splitlines()]
    if lines[0].startswith('{"spritescope"'):
        Path(directory, "example.jsonl").write_text("\n".join(lines) + "\n")
        record_result(location, get_open_error("spritescope list example.jsonl", directory))
    elif lines[0].startswith("$ "):
        for part in re.split(r"^\$ ", "\n".join(lines), flags=re.M)[1:]:
            command, *expected_lines = part.splitlines()
            record_result(location, get_transcript_error(command, expected_lines, directory))
    else:
        for line in lines:
            if re.match(r"(\./)?spritescope [^[]*$", line):
                record_result(location, get_usage_error(line, directory))


def check_examples(page):
    text = page.read_text()
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "spritescope").symlink_to(PROGRAM)
        Path(directory, "fixtures").symlink_to(SOURCE_ROOT / "fixtures")
        for block in BLOCK.finditer(text):
            location = f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}"
            if block[1] == "yaml":
                record_result(location, get_yaml_error(block[2], directory))
            elif block[1] == "json":
                record_result(location, not json.loads(block[2]) and "it is empty")
            elif block[3]:
                check_indented(location, block[3], directory)


def get_anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def check_links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        exists = target.exists() and (not anchor or anchor in get_anchors(target))
        record_result(page.name, not exists and f"broken link: {path}#{anchor}")


def check_schema():
    SCHEMA.check_schema(SCHEMA.schema)
    with tempfile.TemporaryDirectory() as temp_directory:
        for sprite in "keeper", "seal", "ghost", "fish":
            command = f"'{PROGRAM}' export tour {sprite} -o {sprite}.yaml"
            record_result(sprite, get_open_error(command, temp_directory))
        for directory in SOURCE_ROOT / "fixtures", SOURCE_ROOT / "tests/cases", Path(temp_directory):
            for file in sorted([*directory.rglob("*.yaml"), *directory.rglob("*.json")]):
                # Some cases are scenes that must be rejected.
                if not get_open_error(f"'{PROGRAM}' list '{file}'", temp_directory):
                    read = json.loads if file.suffix == ".json" else yaml.safe_load
                    scene = lowercase_keys(read(file.read_bytes()))
                    record_result(file.name, get_schema_error(scene))
    for invalid_scene in [
                  "{atom: []}", "{atoms: [{layr: 3}]}", "{atoms: [{alpha: 300}]}",
                  "{atoms: [{overlays: [{x: 3}]}]}", "{screen: {anchor: middle}}",
                  "{events: [{set: {hero: {colour: red}}}]}", "{atoms: [{filters: {size: 2}}]}",
                  "{icons: {lamp: {states: {lit: {pixel: []}}}}}"]:
        record_result(invalid_scene,
                      not get_schema_error(yaml.safe_load(invalid_scene)) and "the schema accepts it")


def main():
    readme = SOURCE_ROOT / "README.md"
    pages = sorted(SOURCE_ROOT.glob("docs/*.md"))
    for page in [readme, SOURCE_ROOT / "CHANGELOG.md", SOURCE_ROOT / "CONTRIBUTING.md", *pages]:
        check_examples(page)
        check_links(page)
    for page in pages:
        record_result(page.name,
                      f"(docs/{page.name})" not in readme.read_text() and "not in the README")
    check_schema()
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
