#!/bin/sh
# Runs manual.py with a Python that has the modules for it: the first on PATH may not be Debian's.
for python in python3 /usr/bin/python3; do
    "$python" -c 'import jsonschema, yaml' 2>/dev/null &&
        exec "$python" -B "$(dirname "$0")/manual.py"
done
echo 'skipped: no Python has jsonschema and yaml (in Debian: python3-jsonschema python3-yaml)'
exit 77
