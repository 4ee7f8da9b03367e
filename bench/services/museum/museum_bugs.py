"""The planted bugs, and which of them are switched on."""

NAMES = (
    "artist-prefix",
    "courier-unvalued",
    "empty-average",
    "extended-booking",
    "indexed-first",
    "lone-picture",
    "oversize-crate",
    "this-century",
    "unmetered-light",
    "vanished-gallery",
)

_active: set[str] = set()


def switch_on(names: list[str]) -> None:
    _active.update(NAMES if "all" in names else names)


def bug(name: str) -> bool:
    return name in _active
