"""Logging the exceptions that leave the user's code without their having meant it.

The entry must be there before the reply, and cannot be taken back. So when an exception leaves a
function, the frames above tell where it will end: it has escaped if a library that catches
everything comes before any code of the user's that could handle it."""

import os
import sys
import traceback
from collections.abc import Iterator
from itertools import islice, takewhile
from types import FrameType, FunctionType
from typing import Any

from . import frames, intent, ownership
from .shared import memory

# These answer no call: what they catch, they hand on to whoever waits, or print.
RELAYS = {"anyio", "asyncio", "concurrent", "contextlib", "multiprocessing", "seam_runtime", "threading", "trio"}

STACK_FRAMES = 20


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def suspended(task: Any) -> list[FrameType]:
    """Innermost first."""
    found: list[FrameType] = []
    coroutine = task.get_coro()
    while frame := getattr(coroutine, "cr_frame", None):
        found.insert(0, frame)
        coroutine = coroutine.cr_await
    return found


def current_task() -> Any:
    asyncio: Any = sys.modules.get("asyncio")
    return asyncio and asyncio._get_running_loop() and asyncio.current_task()


def within(task: Any, frame: FrameType) -> list[FrameType]:
    """The frame and its callers, up to the event loop."""
    stack = list(callers(frame))
    if not task:
        return stack
    root = getattr(task.get_coro(), "cr_frame", None)
    if root in stack:
        return stack[: stack.index(root) + 1]
    return list(takewhile(lambda caller: frames.package_of(caller) != "asyncio", stack))


def job_in(stack: list[FrameType]) -> tuple[object, Any]:
    """For a worker thread of anyio or of a pool, the function that it was given, and the arguments."""
    for frame in stack:
        if frame.f_code.co_name == "run" and frames.package_of(frame) in ("anyio", "concurrent"):
            # Before Python 3.14, a pool has them in an object.
            names = {**getattr(frame.f_locals.get("self"), "__dict__", {}), **frame.f_locals}
            return names.get("func", names.get("fn")), names.get("args", ())
    return None, ()


def tasks_in(stacks: list[list[FrameType]]) -> list[Any]:
    """The tasks of the event loops that those threads run. Each Python keeps its list of all in another place."""
    asyncio: Any = sys.modules.get("asyncio")
    values = [value for stack in stacks for frame in stack if frames.package_of(frame) == "asyncio"
              and frame.f_code.co_name in ("run", "run_forever") for value in frame.f_locals.values()]
    # uvloop's loop has no frames, but what started it has.
    values += [value._loop for value in values if type(value) is getattr(asyncio, "Runner", None)]
    loops = {value for value in values if issubclass(type(value), asyncio.AbstractEventLoop)}
    return [task for loop in loops for task in asyncio.all_tasks(loop)]


def waiting_for(stack: list[FrameType]) -> list[FrameType]:
    """For a worker thread of anyio or asyncio, the frames that await its job."""
    job, _ = job_in(stack)
    if job is None:
        return []
    # The task may not have come to rest yet.
    stacks = [list(callers(frame)) for frame in sys._current_frames().values()]
    stacks += map(suspended, tasks_in(stacks))
    for other in stacks:
        for at, frame in enumerate(other):
            if frame.f_code.co_name in ("to_thread", "run_sync_in_worker_thread") and any(
                    value is job for value in frame.f_locals.values()):
                return list(takewhile(lambda caller: caller.f_globals.get("__name__") != "asyncio.events", other[at:]))
    return []


def may_handle(frame: FrameType) -> bool:
    """A lambda can neither handle an exception nor notice it."""
    return frames.is_own(frame) and frame.f_code.co_name != "<lambda>"


def is_own_manager(frame: FrameType) -> bool:
    """Whether contextlib runs a context manager of the user's there, as a decorator."""
    if frames.package_of(frame) != "contextlib" or frame.f_code.co_name != "inner":
        return False
    manager = frame.f_locals.get("self")
    functions = vars(manager).get("func"), *(getattr(type(manager), name, None) for name in ("__exit__", "__aexit__"))
    return any(isinstance(each, FunctionType) and each.__code__.co_filename in ownership.instrumented
               for each in functions)


def is_validator(frame: FrameType, stack: list[FrameType]) -> bool:
    """Whether pydantic called it, or a lambda that did, for a value. It also calls the function whose
    arguments it has checked, as it does with each of FastMCP's tools."""
    for callee, caller in zip([frame, *stack], stack):
        if frames.package_of(caller).startswith("pydantic"):
            owner = caller.f_locals.get("self")
            name = {"TypeAdapter": "_type", "ValidateCallWrapper": "function"}.get(type(owner).__name__)
            function = name and getattr(owner, name, None)
            return getattr(function, "__code__", None) is not callee.f_code
        if caller.f_code.co_name != "<lambda>":
            break
    return False


def is_run_by_grpc_aio(task: Any, stack: list[FrameType]) -> bool:
    """It is compiled, but has a coroutine of its own in a task, and gives a handler that is not async to a pool."""
    if task:
        return getattr(task.get_coro(), "__qualname__", "") == "_handle_exceptions"
    return any(type(value).__name__ == "_SyncServicerContext" for value in job_in(stack)[1])


def is_run_by_grpc(frame: FrameType) -> bool:
    if "grpc" not in sys.modules:
        return False
    stack = list(callers(frame))
    return any(frames.package_of(caller) == "grpc" for caller in stack) or is_run_by_grpc_aio(current_task(), stack)


def has_escaped(error: BaseException, frame: FrameType) -> bool:
    task = current_task()
    stack = within(task, frame)
    stack = stack[1:] + waiting_for(stack)
    # To pydantic, these are how a validator refuses.
    if isinstance(error, ValueError | AssertionError) and is_validator(frame, stack):
        return False
    is_caught = is_beneath_own = False
    for callee, caller in zip([frame, *stack], stack):
        # Once the manager has had its turn, the callee is contextlib's `__exit__`.
        if may_handle(caller) or (is_own_manager(caller) and frames.package_of(callee) != "contextlib"):
            # A library that retries catches everything too, and gives up by raising it again.
            if not is_caught or frames.caught_as(caller, error):
                return False
            is_beneath_own = True
        elif frames.package_of(caller) not in RELAYS and (kind := frames.caught_as(caller, error)):
            if is_beneath_own or (not is_caught and kind not in (Exception, BaseException)):
                return False
            is_caught = True
    # pycapnp has no frames, being compiled, but it marks the task whose outcome is the reply.
    return is_caught or hasattr(task, "_fulfiller") or is_run_by_grpc_aio(task, stack)


def log(error: BaseException, is_caught: bool = False) -> None:
    step = [step for step in intent.steps_of(error) if frames.is_own(step.tb_frame)][-1]
    code, column = step.tb_frame.f_code, None
    if sys.version_info >= (3, 11):
        column = next(islice(code.co_positions(), step.tb_lasti // 2, None))[2]
    kind = type(error)
    name = kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"
    stack = "".join(traceback.format_exception(error, limit=-STACK_FRAMES, chain=False))
    memory.log_exception(step.tb_lineno or 0, 0 if column is None else column + 1, name, code.co_name, str(error),
                         os.path.abspath(code.co_filename), stack, is_caught=is_caught)


def log_if_unmeant(error: BaseException) -> None:
    if mistake := intent.mistake_in(error):
        log(mistake)


def consider(error: BaseException | None, frame: FrameType) -> None:
    """`error` is leaving `frame`, which is the user's."""
    if not isinstance(error, Exception) or (frame.f_back and may_handle(frame.f_back)):
        return
    if mistake := intent.mistake_in(error):
        if has_escaped(error, frame):
            log(mistake)
    # gRPC makes no refusal of a library's error, unless the handler has set a status.
    elif is_run_by_grpc(frame) and not intent.is_grpc_refusal(error) and has_escaped(error, frame):
        log(error, is_caught=True)


def consider_caught(error: BaseException | None, frame: FrameType, names_internal_error: bool) -> None:
    """`frame` catches everything. If it is a dispatcher's last resort, Seam sees that in the reply."""
    if not isinstance(error, Exception) or not (mistake := intent.mistake_in(error)):
        return
    own = [step for step in intent.steps_of(mistake) if frames.is_own(step.tb_frame)]
    # A comprehension is part of the function that has it.
    step = next((step for step in reversed(own) if not step.tb_frame.f_code.co_name.endswith(("comp>", "<genexpr>"))), None)
    if not step or (step.tb_frame is frame and not frames.is_dispatched(frame.f_code.co_filename, step.tb_lineno)):
        return
    # Beneath another catch-all, the reply may be that one's, and to a later refusal.
    above = (caller for caller in callers(frame.f_back)
             if frames.package_of(caller) not in RELAYS and not ownership.is_standard(caller.f_code.co_filename))
    if names_internal_error or not any(frames.caught_as(caller, error) for caller in above):
        log(mistake, is_caught=True)
