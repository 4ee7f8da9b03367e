"""Each `tool_` function is called once. A line that ends in `# escapes: CLASS` is to be logged, and no other."""

import asyncio
import collections.abc
import contextlib
import datetime
import inspect
import json
import multiprocessing
import os
import sqlite3
import sys
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor

import toolkit

NOTHING, EMPTY = None, {}
db = sqlite3.connect(":memory:", check_same_thread=False)
db.execute("CREATE TABLE notes (id PRIMARY KEY)")


def tool_key():
    return EMPTY["a"]  # escapes: KeyError


def tool_attribute():
    return NOTHING.name  # escapes: AttributeError


def tool_field():
    return toolkit.Model().name  # escapes: AttributeError


def tool_number():
    return int("x")  # escapes: ValueError


def tool_assertion():
    assert EMPTY, "there is one"  # escapes: AssertionError


def tool_serializer():
    return json.dumps({1})  # escapes: TypeError


def tool_statement():
    return db.execute("SELECT id FROM notes WHERE id = '" + "o'clock" + "'")  # escapes: sqlite3.OperationalError


def tool_closed_database():
    closed = sqlite3.connect(":memory:")
    closed.close()
    return closed.execute("SELECT 1")  # escapes: sqlite3.ProgrammingError


def tool_next_month(day=datetime.date(2020, 12, 1)):
    return datetime.date(day.year, day.month + 1, 1)  # escapes: ValueError


def tool_anniversary(day=datetime.date(2020, 2, 29), years=1):
    year = day.year + years
    return day.replace(year=year).isoformat()  # escapes: ValueError


def share(count):
    return 1 / count  # escapes: ZeroDivisionError


def tool_through_a_callback():
    return sorted([1, 0], key=lambda count: share(count))


@contextlib.contextmanager
def transaction():
    yield


def tool_raised_again():
    try:
        with transaction():
            return list(EMPTY)[0]  # escapes: IndexError
    except IndexError:
        raise


@transaction()
def tool_decorated():
    return NOTHING[0]  # escapes: TypeError


async def tool_first():
    return next(key for key in EMPTY)  # escapes: StopIteration


async def sum_later():
    return 1 + NOTHING  # escapes: TypeError


async def tool_through_a_task():
    await asyncio.gather(sum_later())


def tool_refusal():
    raise KeyError("no such note")


def tool_refusal_by_assertion():
    raise AssertionError("no")


def tool_refusal_by_throw():
    letters = (letter for letter in "ab")
    next(letters)
    letters.throw(KeyError("no such note"))


async def tool_refusal_by_a_future():
    future = asyncio.Future()
    asyncio.get_running_loop().call_soon(future.set_exception, KeyError("no such note"))
    await future


async def tool_refusal_by_a_finished_future():
    future = asyncio.Future()
    future.set_exception(KeyError("no such note"))
    await future


def tool_refusal_by_a_future_of_threads():
    future = Future()
    future.set_exception(TypeError("no"))
    future.result()


async def tool_refusal_from_a_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        future = asyncio.wrap_future(pool.submit(tool_refusal))
        await asyncio.wait([future])
        future.result()


def fail():
    return EMPTY["b"]


async def fail_later():
    fail()


def tool_translation():
    try:
        fail()
    except KeyError as error:
        raise ValueError("no such note") from error


@contextlib.contextmanager
def translated():
    try:
        yield
    except KeyError:
        raise ValueError("no such note") from None


@translated()
def tool_translation_by_a_decorator():
    fail()


def tool_validation():
    toolkit.validate(1)


def tool_date():
    return datetime.date.fromisoformat("x")


def tool_date_from_numbers(month=13):
    return datetime.date(2020, month - 0, 1)


def tool_date_partly_computed(day=datetime.date(2020, 1, 1), month=13):
    return day.replace(year=day.year + 1, month=month)


def tool_date_parsed_first(text="2020-02-30", day=datetime.date(2020, 1, 1)):
    return datetime.date.fromisoformat(text).replace(year=day.year + 1)


def tool_json():
    return json.loads("{")


def tool_missing_file():
    return os.stat("missing")


def tool_duplicate():
    db.execute("INSERT INTO notes VALUES (1), (1)")


def tool_callers_statement(query="SELEKT"):
    db.execute(query)


def tool_stop():
    with contextlib.suppress(StopIteration):
        next(iter(()))


def tool_suppressed():
    with contextlib.suppress(KeyError):
        sorted([1], key=lambda _: fail())


def tool_retried():
    with contextlib.suppress(KeyError):
        toolkit.retry(fail)


def tool_expected_by_a_library():
    toolkit.lookup(fail)


def tool_handled_from_a_pool():
    with ThreadPoolExecutor() as pool:
        pool.submit(fail).exception()


async def tool_handled_from_tasks():
    await asyncio.gather(fail_later(), asyncio.wait_for(fail_later(), 60), return_exceptions=True)


async def tool_handled_from_a_thread():
    with contextlib.suppress(KeyError):
        await asyncio.to_thread(fail)


class Record(collections.UserDict):
    def __getitem__(self, key):
        return self.data[key]

    def __getattr__(self, name):
        return getattr(NOTHING, name)


class Reader:
    def __iter__(self):
        return self

    def __next__(self):
        return self.read()

    def read(self):
        return next(iter(()))


def tool_protocols():
    collections.abc.Mapping.get(Record(), "a")
    hasattr(Record(), "a")
    toolkit.drain(Reader())


async def serve(tools):
    for tool in tools:
        await asyncio.create_task(toolkit.answer_later(tool, in_thread=sys.argv[1] == "threads"))


tools = [value for name, value in globals().items() if name.startswith("tool_")]
if sys.argv[1] == "plain":
    for tool in tools:
        if inspect.iscoroutinefunction(tool):
            asyncio.run(toolkit.answer_later(tool))
        else:
            toolkit.answer(tool)
else:
    asyncio.run(serve(tools))
