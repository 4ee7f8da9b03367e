"""A JSON-RPC server with one planted bug: taking from an empty shelf ends the process."""

import json
import sys

# What run.sh passes. A shell that split or expanded them on the way would stop every start.
ARGUMENTS = ["two  words", "", "*", "$HOME", "it's \"é\"", "--time=1"]


def answer(shelf, method, params):
    if method not in ("put", "take"):
        return {"error": {"code": -32601, "message": "no such method"}}
    if params not in (None, [], {}):
        return {"error": {"code": -32602, "message": "there are no parameters"}}
    if method == "take":
        shelf.pop()
    elif len(shelf) == 3:
        return {"error": {"code": 1, "message": "the shelf is full"}}
    else:
        shelf.append("book")
    return {"result": len(shelf)}


def main():
    if sys.argv[1:] != ARGUMENTS:
        sys.exit(f"the arguments arrived as {sys.argv[1:]}")
    shelf = []
    for line in sys.stdin:
        request = json.loads(line)
        reply = answer(shelf, request["method"], request.get("params"))
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


main()
