import contextlib

import pytest
from client import CELL_LINE, Client, Robot
from processes import node_command, own_domain, running


@pytest.fixture
def stack():
    """Each test claims a ROS domain of its own, so tests can run side by side."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(own_domain())
        yield stack


@pytest.fixture
def log(tmp_path):
    """The file that takes the output of everything that a test starts."""
    file = tmp_path / "log"
    file.touch()
    yield file
    print(file.read_text())
    assert "panicked" not in file.read_text()


@pytest.fixture
def run(log, stack):
    return lambda *command: stack.enter_context(running(command, stack.enter_context(log.open("ab"))))


@pytest.fixture
def start(run):
    def start(*arguments, executable="shortcut_node", **parameters):
        settings = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        return run(*node_command(executable, *arguments, *settings))

    return start


@pytest.fixture
def client(stack):
    return stack.enter_context(Client())


@pytest.fixture
def connect(stack):
    return lambda **arguments: stack.enter_context(Robot(**arguments))


@pytest.fixture
def robot(start, connect):
    start(**CELL_LINE)
    return connect()
