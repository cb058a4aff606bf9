"""Numbers as they are put in messages."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def duration(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")


def figure(value: float | None, digits: int = 2) -> str:
    return "undefined" if value is None else f"{round(value, digits) + 0:.{digits}f}"


def span(interval: tuple[float, float] | None) -> str:
    return "none" if interval is None else " to ".join(map(figure, interval))


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.2f}"
