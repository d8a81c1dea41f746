"""Keeps three significant digits of each response time. Locust's own rounding makes a fast reply 0 ms."""

import locust.stats


def three_digits(response_time: float) -> float:
    return float(f"{response_time:.3g}")


locust.stats.bucket_response_time = three_digits  # type: ignore[assignment]
