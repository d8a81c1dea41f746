"""Chooses a media type by the Accept header, for which FastAPI has nothing."""

import re


def choose(accept: str, formats: list[list[str]]) -> str | None:
    """Each of formats lists one format's media types, the usual one first."""
    ranges: dict[str, tuple[float, int]] = {}
    for position, item in enumerate((accept.strip() or "*/*").lower().split(",")):
        quality = re.search(r";\s*q=(\d(\.\d*)?)", item)
        ranges.setdefault(item.partition(";")[0].strip(), (float(quality[1]) if quality else 1, position))

    best, best_rank = None, (0.0, 1, 0)
    for media_types in formats:
        for media_type in media_types:
            wildcards = [media_type.partition("/")[0] + "/*", "*/*"] if media_type == media_types[0] else []
            for vagueness, name in enumerate([media_type, *wildcards]):
                if name in ranges:
                    rank = (ranges[name][0], -vagueness, -ranges[name][1])
                    if rank > best_rank:
                        best, best_rank = media_type, rank
                    break
    return best
