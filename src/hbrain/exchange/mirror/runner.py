"""A script that runs Ladybug in a process of its own, where a crash harms nobody and a long query can be stopped.

Arguments: the database's path, `read` or `write`, and the parent's process id. Each line of input is a JSON pair of a
statement and its parameters. The output is the last statement's result, or else the first error.
"""

import json
import os
import sys
import threading
import time

_BUFFER_BYTES = 1 << 30
_ADDRESS_SPACE = 1 << 38  # the default, 8 TB, is more than some containers allow


def main(path: str, mode: str, parent: str) -> None:
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    import ladybug

    reply: dict[str, object] = {}
    with (
        ladybug.Database(
            path, read_only=mode == "read", buffer_pool_size=_BUFFER_BYTES, max_db_size=_ADDRESS_SPACE
        ) as database,
        ladybug.Connection(database) as connection,
    ):
        try:
            for line in sys.stdin.buffer:
                statement, parameters = json.loads(line)
                # Unlike `execute` alone, preparing refuses a second statement after a semicolon.
                result = connection.execute(ladybug.PreparedStatement(connection, statement, parameters), parameters)
                assert not isinstance(result, list)
                reply = {"columns": result.get_column_names(), "rows": result.get_all()}
        except RuntimeError as error:
            reply = {"error": str(error)}
    print(json.dumps(reply, default=str))


def _end_with(parent: int) -> None:
    """A killed parent's lock on the files is free, so this process must not go on writing to them."""
    while os.name != "posix" or os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
