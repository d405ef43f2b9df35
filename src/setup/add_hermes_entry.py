"""Adds mcp_servers.grocy with Hermes's own writer, if that leaves all else as it was.

Runs in Hermes's Python. Arguments: the configuration's path, and the entry as JSON.
Prints its outcome; unless that is "added", the file is untouched.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import hermes_cli  # noqa: F401 (it fails in a Python that is not Hermes's)

try:
    import hermes_yaml as yaml
except ImportError:
    import yaml


def write(path: Path, entry: dict[str, Any]) -> None:
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted
    from utils import atomic_roundtrip_yaml_update

    # Unquoted, a profile called "no" would come back as false.
    quoted = {"command": Quoted(entry["command"]), "args": [Quoted(argument) for argument in entry["args"]]}
    atomic_roundtrip_yaml_update(path, "mcp_servers.grocy", quoted)


def comments(text: str) -> list[str]:
    return sorted(comment.strip() for comment in re.findall(r"(?:^|\s)#.*", text, re.MULTILINE))


def is_harmless(before: str, entry: dict[str, Any]) -> bool:
    """Tries the write on a copy."""
    settings = yaml.safe_load(before) or {}
    servers = settings.get("mcp_servers") or {}
    if not isinstance(servers, dict) or "grocy" in servers:
        return False
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "config.yaml"
        copy.write_text(before, encoding="utf-8")
        write(copy, entry)
        after = copy.read_text(encoding="utf-8")
    expected = {**settings, "mcp_servers": {**servers, "grocy": entry}}
    return yaml.safe_load(after) == expected and comments(after) == comments(before)


def add(path: Path, entry: dict[str, Any]) -> str:
    try:
        if not is_harmless(path.read_text(encoding="utf-8") if path.exists() else "", entry):
            return "unsafe"
        write(path, entry)
    except ImportError:
        return "no_writer"
    except OSError:
        return "unwritable"
    except Exception:  # The writer's parser refuses some files that Hermes reads.
        return "unsafe"
    return "added"


print("outcome:", add(Path(sys.argv[1]), json.loads(sys.argv[2])))
