"""Game versions, as tuples that compare in order of release."""

Version = tuple[int, ...]

# The first version of each resource format, with the format's major and minor number.
FORMATS: dict[Version, tuple[int, int]] = {
    (1, 16): (5, 0),
    (1, 16, 2): (6, 0),
    (1, 17): (7, 0),
    (1, 18): (8, 0),
    (1, 19): (9, 0),
    (1, 19, 3): (12, 0),
    (1, 19, 4): (13, 0),
    (1, 20): (15, 0),
    (1, 20, 2): (18, 0),
    (1, 20, 3): (22, 0),
    (1, 20, 5): (32, 0),
    (1, 21): (34, 0),
    (1, 21, 2): (42, 0),
    (1, 21, 4): (46, 0),
    (1, 21, 5): (55, 0),
    (1, 21, 6): (63, 0),
    (1, 21, 7): (64, 0),
    (1, 21, 9): (69, 0),
    (1, 21, 11): (75, 0),
    (26, 1): (84, 0),
    (26, 2): (88, 0),
    (26, 3): (97, 1),
    (26, 4): (104, 0),
}


def game_version(text: str) -> Version:
    version = tuple(int(part) for part in text.split("."))
    if not min(FORMATS) <= version[:2] <= max(FORMATS):
        raise ValueError(text)
    return version


def resource_format(version: Version) -> tuple[int, int]:
    return FORMATS[max(first for first in FORMATS if first <= version)]


def far_depth(version: Version) -> float:
    return 0.0 if version >= (26, 2) else 1.0
