"""The planted bugs that the command line has switched on."""

_names: set[str] = set()


def switch_on(names: list[str]) -> None:
    _names.update(names)


def bug(name: str) -> bool:
    return name in _names or "all" in _names
