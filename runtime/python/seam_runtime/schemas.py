"""The MCP SDK has jsonschema check a tool's schema anew at each call, which takes several times as
long as all the rest. A schema that has passed will pass again."""

import marshal
import sys
from types import MethodType
from typing import Any

MOST_REMEMBERED = 1024

passed: set[tuple[type, bytes]] = set()


def remember_checks(validator: Any) -> None:
    plain = validator.check_schema.__func__

    def check_schema(cls: type, schema: Any, *more: Any, **named: Any) -> None:
        try:
            key = cls, marshal.dumps(schema, 2)  # the last version that gives equal values equal bytes
        except ValueError:
            key = None
        if more or named or key not in passed:
            plain(cls, schema, *more, **named)
        if key and not (more or named) and len(passed) < MOST_REMEMBERED:
            passed.add(key)

    validator.check_schema = classmethod(check_schema)


def install_if_loaded() -> None:
    if "mcp" in sys.modules and hasattr(package := sys.modules.get("jsonschema"), "validate"):
        for draft in ("Draft7Validator", "Draft202012Validator"):
            validator = getattr(package, draft, None)
            check = getattr(validator, "check_schema", None)
            if isinstance(check, MethodType) and check.__module__ == "jsonschema.validators":
                remember_checks(validator)
