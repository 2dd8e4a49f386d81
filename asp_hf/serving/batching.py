"""One model, many callers: the requests that wait together are run as one batch."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

# Callers who have just been answered ask again within moments. A batch waits for them while they keep coming.
_PAUSE, _LONGEST_WAIT = 0.004, 0.05


@dataclass(eq=False)
class Job:
    inputs: list[Any]
    parameters: dict[str, Any]
    is_abandoned: Callable[[], Awaitable[bool]]
    results: asyncio.Future[list[Any]] = field(default_factory=asyncio.Future)

    @property
    def question(self) -> str:
        """Equal dicts may differ in order, and the order of labels can change a result."""
        return repr(self.parameters)


class Batcher:
    """Runs a pipeline in a thread, one call at a time. A call holds all waiting jobs that have the same parameters."""

    def __init__(self, pipeline: Callable[..., list[Any]], most_jobs: int) -> None:
        self._pipeline, self._most_jobs = pipeline, most_jobs
        self._waiting: list[Job] = []
        self._worker: asyncio.Task[None] | None = None

    async def __call__(self, job: Job) -> list[Any]:
        """Raises `asyncio.QueueFull` at once if too many jobs wait."""
        if len(self._waiting) >= self._most_jobs:
            raise asyncio.QueueFull
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(job.results)

    async def _work(self) -> None:
        while self._waiting:
            await self._gather()
            question = self._waiting[0].question
            batch = [job for job in self._waiting if job.question == question]
            self._waiting = [job for job in self._waiting if job not in batch]
            for job in batch:
                if await job.is_abandoned():
                    job.results.set_exception(ConnectionAbortedError())
            if batch := [job for job in batch if not job.results.done()]:
                await self._run(batch)

    async def _gather(self) -> None:
        count, deadline = 0, time.monotonic() + _LONGEST_WAIT
        while count < len(self._waiting) and time.monotonic() < deadline:
            count = len(self._waiting)
            await asyncio.sleep(_PAUSE)

    async def _run(self, batch: list[Job]) -> None:
        inputs = [value for job in batch for value in job.inputs]
        try:
            results = await asyncio.to_thread(self._pipeline, inputs, **batch[0].parameters)
        except Exception as error:
            if len(batch) == 1:
                batch[0].results.set_exception(error)
            else:  # Find whose fault it is, so that no caller gets another's error, which may quote a text.
                await self._run(batch[: len(batch) // 2])
                await self._run(batch[len(batch) // 2 :])
            return
        for job in batch:
            job.results.set_result(results[: len(job.inputs)])
            del results[: len(job.inputs)]
