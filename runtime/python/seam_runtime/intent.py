"""Whether an exception is a mistake or a refusal. When in doubt, it is a refusal."""

import opcode
import re
from types import FrameType, TracebackType

from . import dates, frames, ownership

RAISE = opcode.opmap["RAISE_VARARGS"]
# Where a coroutine or generator waits, in one Python or another.
WAITS = {opcode.opmap.get(name) for name in ("YIELD_VALUE", "YIELD_FROM", "SEND", "RESUME", "CLEANUP_THROW",
                                             "JUMP_BACKWARD_NO_INTERRUPT")}

# Only these very classes: a library derives its own in order to refuse.
MISTAKES = (KeyError, IndexError, TypeError, AttributeError, ZeroDivisionError, OverflowError, NameError,
            UnboundLocalError)

# Python's own operations. The parsers of dates, addresses and so on raise ValueError to validate.
BUILT_IN_VALUE_ERROR = re.compile(
    r"invalid literal for int|could not convert string to float|cannot convert float|Exceeds the limit"
    r"|(not enough|too many) values to unpack|.*not in (list|tuple|deque)$|substring not found|(min|max)\(\) "
    r"|math domain error|expected a (positive|nonnegative) input|range\(\) arg|slice step|negative (shift )?count"
    r"|chr\(\) arg|empty separator|zip\(\) argument|Unknown format code|bytes? must be in range", re.DOTALL)
# Protobuf's words for a number that its field cannot hold, a misspelt field, and an enum's unknown number.
PROTOBUF_VALUE_ERROR = re.compile(r"Value out of range: |Protocol message \S+ has no |Enum \S+ has no name defined")
CHANGED = re.compile(r"(changed( size)?|mutated) during iteration")

STATEMENT = re.compile(r"\s*(select\s.*\sfrom|(insert|replace)\s.*into|update\s.*\sset|delete\s+from|with\s.*\sas)\s",
                       re.IGNORECASE | re.DOTALL)
SQL_ARGUMENT = re.compile(r"(^|_)(sql|where|clause|condition|statement)(_|$)")
BAD_STATEMENT = re.compile(r"syntax error|no such column|unrecognized token|unterminated string|malformed MATCH"
                           r"|unknown special query|incomplete input|bindings? |one statement at a time")
MISUSED_DATABASE = re.compile(r"Cannot operate on a closed|SQLite objects created in a thread")

DEEP = 50


def steps_of(error: BaseException) -> list[TracebackType]:
    """Outermost first."""
    steps, step = [], error.__traceback__
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def is_raise(step: TracebackType) -> bool:
    """Cython's frames have no lines and no telling bytecode, so what comes from them may be meant."""
    code = step.tb_frame.f_code
    return code.co_filename.endswith((".pyx", ".pxi")) or code.co_code[step.tb_lasti] == RAISE


def is_handed_over(error: BaseException, origin: TracebackType) -> bool:
    """It did not arise where its traceback ends: it was given to a future or to `throw`, or is from another process."""
    code = origin.tb_frame.f_code
    return (code.co_code[origin.tb_lasti] in WAITS or code.co_name == "__get_result"
            or type(error.__cause__).__name__.endswith("RemoteTraceback"))


def wrote_statement(own: list[FrameType]) -> bool:
    """False for a tool that runs its caller's SQL, whose errors are the answer."""
    codes = [frame.f_code for frame in own]
    if any(SQL_ARGUMENT.search(name) for name in codes[0].co_varnames[: codes[0].co_argcount]):
        return False
    values = [value for code in codes for value in code.co_consts]
    values += [frame.f_globals.get(name) for frame in own for name in frame.f_code.co_names]
    return any(type(value) is str and STATEMENT.match(value) for value in values)


def is_mistake(error: BaseException) -> bool:
    kind, steps = type(error), steps_of(error)
    own = [step.tb_frame for step in steps if frames.is_own(step.tb_frame)]
    if not own or is_handed_over(error, steps[-1]):
        return False
    origin = steps[-1]
    path, in_own_code = origin.tb_frame.f_code.co_filename, frames.is_own(origin.tb_frame)
    if kind is ValueError and PROTOBUF_VALUE_ERROR.match(str(error)):
        return not (in_own_code and is_raise(origin))
    if is_raise(origin):
        if in_own_code:
            return kind is AssertionError and frames.is_assert(path, origin.tb_lineno)
        if kind is AttributeError and origin.tb_frame.f_code.co_name == "__getattr__":
            return frames.is_own(steps[-2].tb_frame)  # a misspelt field of a library's model
        # The parts of the standard library that are in Python raise what those in C would.
        return kind in (TypeError, IndexError, ZeroDivisionError) and ownership.is_standard(path)
    if kind in MISTAKES or issubclass(kind, ZeroDivisionError):
        return True
    if kind is RecursionError:
        return len(own) > DEEP
    if not in_own_code:
        return False
    if kind.__module__ == "sqlite3":
        if MISUSED_DATABASE.match(str(error)):
            return True
        return BAD_STATEMENT.search(str(error)) is not None and wrote_statement(own)
    if kind is StopIteration:
        return True  # `next` without a default; a `__next__` is never asked about
    if kind is ValueError:
        return BUILT_IN_VALUE_ERROR.match(str(error)) is not None or dates.is_miscalculated(error, origin)
    return kind is RuntimeError and CHANGED.search(str(error)) is not None


def is_grpc_refusal(error: BaseException) -> bool:
    """A `raise` of the user's, or one of gRPC's own, as for `abort` and for a call that was cancelled."""
    steps = steps_of(error)
    if not any(frames.is_own(step.tb_frame) for step in steps):
        return True
    origin = steps[-1]
    if frames.is_own(origin.tb_frame) and is_raise(origin):
        return True
    # These come of asking an empty stream for its first message.
    return (not isinstance(error, StopIteration | StopAsyncIteration)
            and "grpc" in (frames.package_of(origin.tb_frame), type(error).__module__.partition(".")[0]))


def mistake_in(error: BaseException, depth: int = 0) -> BaseException | None:
    """Looks into a group, and into what a library has wrapped around an exception of the user's code."""
    if is_mistake(error):
        return error
    steps = steps_of(error)
    if depth == DEEP or not steps or (frames.is_own(steps[-1].tb_frame) and is_raise(steps[-1])):
        return None
    is_group = any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__)
    parts = getattr(error, "exceptions", ()) if is_group else [error.__cause__] if error.__cause__ else []
    return next(filter(None, (mistake_in(part, depth + 1) for part in parts)), None)
