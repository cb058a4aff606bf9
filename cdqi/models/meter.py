"""The running count of requests, tokens and dollars, and the budget that caps them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition

from cdqi.errors import AwaitingBatch, InputError, Paused
from cdqi.models.interface import Usage


def add_usage(first: Usage, second: Usage) -> Usage:
    pairs = zip(vars(first).values(), vars(second).values(), strict=True)
    return Usage(*(a + b for a, b in pairs))


@dataclass
class Bill:
    """What one attempt came to, filled in by whoever makes it."""

    sent: bool = True
    usage: Usage | None = None  # None: the server never said, so it may have charged anything
    cost: float | None = None


class Meter:
    """Shared by all the models of a run, from any thread."""

    def __init__(self, budget: float | None = None) -> None:
        if budget is not None and not 0 <= budget < math.inf:
            raise InputError(f"{budget} is not a budget. Give an amount in US dollars, 0 or more.")
        self.budget = budget
        self.requests = 0
        self.usage = Usage()
        self.cost = 0.0
        # The most that attempts with no reported usage, such as timeouts, can have cost.
        self.unconfirmed = 0.0
        self.unpriced: tuple[str, ...] = ()
        self.is_carried = False  # whether this run continues one that paused for batches
        self._earlier = 0.0  # spent by those runs
        self.committed: dict[str, float] = {}  # the worst case of each uncollected batch
        self._held: list[float] = []
        self._settled = Condition()

    @property
    def used(self) -> float:
        """Of the budget, apart from what is set aside for requests that are still out."""
        return self._earlier + self.cost + self.unconfirmed

    def room(self) -> float:
        with self._settled:
            return self._left() - sum(self._held)

    def carry(self, spent: float) -> None:
        """The budget began before this run, and this much of it is spent by now."""
        with self._settled:
            self.is_carried = True
            self._earlier = max(self._earlier, spent - self.cost)

    def commit(self, batch: str, worst_case: float) -> None:
        with self._settled:
            self.committed[batch] = worst_case

    def release(self, batch: str) -> None:
        with self._settled:
            self.committed.pop(batch, None)

    def record(self, model: str, usage: Usage, cost: float | None) -> None:
        """Count one finished attempt. A cost of None means that the price is unknown."""
        with self._settled:
            self.requests += 1
            self.usage = add_usage(self.usage, usage)
            if cost is not None:
                self.cost += cost
            elif model not in self.unpriced:
                self.unpriced += (model,)

    @contextmanager
    def attempt(self, model: str, worst_case: float | None) -> Iterator[Bill]:
        """Hold `worst_case` dollars of the budget while one attempt is out, then count it."""
        held = self._hold(model, worst_case)
        bill = Bill()
        try:
            yield bill
        finally:
            with self._settled:
                self._held.remove(held)
                if bill.sent and bill.usage is not None:
                    self.record(model, bill.usage, bill.cost)
                elif bill.sent:
                    self.record(model, Usage(), None if worst_case is None else 0.0)
                    self.unconfirmed += held
                self._settled.notify_all()

    def priced(self, model: str, worst_case: float | None) -> float:
        """What to set aside for one attempt."""
        if self.budget is not None and worst_case is None:
            raise InputError(
                f"No price is known for {model}, so a budget cannot be kept. "
                "Give its price in study.toml, or run with --yes in place of --budget."
            )
        return worst_case or 0.0

    def out_of_money(self, model: str, amount: float) -> Paused:
        doubt = f" (and up to ${self.unconfirmed:.2f} unconfirmed)" if self.unconfirmed else ""
        facts = (
            f"Paused to stay within the budget of ${self.budget:g}: "
            f"${self._earlier + self.cost:.2f} is spent{doubt}, and the next request to {model} "
            f"could cost ${amount:.2g}."
        )
        if committed := sum(self.committed.values()):
            return AwaitingBatch(
                f"{facts} Up to ${committed:.2f} is set aside for batches. Run the same command "
                "again later to collect them."
            )
        return Paused(f"{facts} Run the command again with a further --budget to continue.")

    def _left(self) -> float:
        budget = math.inf if self.budget is None else self.budget
        return budget - self.used - sum(self.committed.values())

    def _hold(self, model: str, worst_case: float | None) -> float:
        amount = self.priced(model, worst_case)
        with self._settled:
            while amount and amount > self.room():
                if amount > self._left():
                    raise self.out_of_money(model, amount)
                # Attempts mostly cost far less than was held for them, so room may yet come.
                self._settled.wait()
            self._held.append(amount)
        return amount
