#!/bin/sh
# Runs every acceptance case under this directory.
cases=$(dirname "$0")
exec python3 "$cases/run" "${SPRITESCOPE:-./spritescope}" "$cases"
