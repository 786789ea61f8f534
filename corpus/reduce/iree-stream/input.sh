#!/usr/bin/env bash
exec "$(dirname "$0")/../iree-flow/input.sh" stream
