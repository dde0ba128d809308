"""A workspace is empty, private, and gone afterwards; a server's failure is never the client's."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import psycopg
import pytest
import redis

from autograder.errors import BadInput, Unavailable
from memorylab import servers
from memorylab.servers import monitor, programs, server, workspaces

REFUSED = (redis.ConnectionError, psycopg.OperationalError)


class Client:
    """The same few actions on either server."""

    def __init__(self, url):
        self.on_postgres = url.startswith("postgres")
        if self.on_postgres:
            self.connection = psycopg.connect(url, autocommit=True)
        else:
            self.connection = redis.Redis.from_url(url)
            self.connection.ping()

    def make(self, thing):
        if self.on_postgres:
            self.connection.execute(f"CREATE TABLE {thing} (id serial PRIMARY KEY)")
        else:
            self.connection.set(thing, 1)

    def things(self):
        if self.on_postgres:
            rows = self.connection.execute(
                "SELECT tablename FROM pg_tables WHERE schemaname='public'"
            )
            return [name for (name,) in rows]
        return [key.decode() for key in self.connection.scan_iter()]


def started(name):
    """The server that the next workspace will use."""
    with servers.workspace(name):
        pass
    return workspaces._idle[name][-1]


def kill(running):
    processes = running.processes()
    processes[0].kill()
    running.folder.supervisor.wait(10)
    psutil.wait_procs(processes, timeout=0.3)


def test_one_server_serves_client_after_client_and_keeps_nothing(name):
    first = started(name)
    with servers.workspace(name) as old_url:
        old = Client(old_url)
        old.make("orders")
        assert old.things() == ["orders"]
    with servers.workspace(name) as url:
        assert Client(url).things() == []
        with pytest.raises(REFUSED):
            old.things()
        with pytest.raises(REFUSED):
            Client(old_url)
    assert started(name) is first


def test_workspaces_open_together_cannot_see_each_other(name):
    with servers.workspace(name) as one, servers.workspace(name) as other:
        Client(one).make("orders")
        assert Client(other).things() == []


def test_the_clients_password_does_not_open_the_administrators_account(name):
    admin = {"redis": "default", "postgres": "admin"}[name]
    with servers.workspace(name) as url, pytest.raises(REFUSED, match="password"):
        Client(url.replace("client:", f"{admin}:"))


def test_an_error_in_the_block_passes_through_and_still_wipes(name):
    with pytest.raises(KeyError), servers.workspace(name) as url:
        Client(url).make("orders")
        raise KeyError
    with servers.workspace(name) as url:
        assert Client(url).things() == []


def test_a_server_listens_on_its_socket_alone_and_not_as_root(name):
    running = started(name)
    process = running.processes()[0]
    assert process.net_connections("inet") == []
    assert process.uids().effective != 0
    assert running.folder.path.stat().st_mode & 0o007 == 0
    assert servers.socket_folder().stat().st_mode & 0o007 == 0
    assert running.admin_password not in " ".join(process.cmdline())
    for entry in servers.socket_folder().iterdir():
        assert entry.is_socket() or entry.suffix == ".lock"


def test_without_unix_sockets_it_listens_on_loopback_behind_a_password(
    name, own_server, monkeypatch
):
    monkeypatch.setattr(server, "UNIX_SOCKETS", False)
    running = started(name)
    listening = [c for c in running.processes()[0].net_connections() if c.status == "LISTEN"]
    assert [tuple(c.laddr) for c in listening] == [("127.0.0.1", running.port)]
    with servers.workspace(name) as url:
        assert Client(url).things() == []
        with pytest.raises(REFUSED, match="password"):
            Client(url.replace("client:", "client:wrong"))


def test_a_death_during_use_is_reported_and_the_next_client_gets_a_new_server(name):
    running = started(name)
    with pytest.raises(Unavailable, match="stopped while in use"), servers.workspace(name):
        kill(running)
    with servers.workspace(name) as url:
        assert Client(url).things() == []


def test_a_death_between_clients_goes_unnoticed(name):
    kill(started(name))
    with servers.workspace(name) as url:
        assert Client(url).things() == []


@pytest.mark.parametrize("name", ["redis"], indirect=True)
def test_a_full_disk_is_the_servers_failure(name, monkeypatch):
    monkeypatch.setattr(workspaces.shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(Unavailable, match="out of disk"), servers.workspace(name):
        pass


@pytest.mark.parametrize(
    ("name", "limit"), [("redis", "MEMORY_BYTES"), ("postgres", "DISK_BYTES")], indirect=["name"]
)
def test_a_client_past_a_limit_is_cut_off_and_bears_the_blame(name, limit, monkeypatch):
    running = started(name)
    in_use = running.memory_bytes() if name == "redis" else running.disk_bytes()
    monkeypatch.setattr(monitor, limit, in_use + 10 * 2**20)
    with servers.workspace(name) as url:
        client = Client(url)
        with pytest.raises(REFUSED):
            if name == "redis":
                client.connection.mset({str(n): "x" * 2**20 for n in range(25)})
            else:
                client.connection.execute(
                    "CREATE TABLE big AS SELECT repeat('x', 1000) FROM generate_series(1, 25000)"
                )
            for _ in range(200):
                client.things()
                time.sleep(0.05)
    assert not running.folder.path.exists()


@pytest.mark.parametrize("name", ["redis"], indirect=True)
def test_a_redis_that_stops_answering_is_replaced(name, own_server, monkeypatch):
    monkeypatch.setattr(server, "STATEMENT_SECONDS", 1)
    running = started(name)
    with servers.workspace(name):
        running.processes()[0].suspend()  # as one endless command would hold it
        running.folder.supervisor.wait(20)
    assert started(name) is not running


def test_missing_programs_are_named_with_the_way_to_get_them(own_server, monkeypatch, capsys):
    monkeypatch.setattr(programs, "_search_path", list)
    assert "conda install -c conda-forge redis-server" in servers.missing("redis")
    assert not servers.ready("redis", "postgres")
    assert "apt install postgresql" in capsys.readouterr().out
    with pytest.raises(Unavailable, match="brew install"), servers.workspace("postgres"):
        pass


def test_a_program_that_cannot_start_says_why(own_server, monkeypatch, tmp_path):
    broken = tmp_path / "redis-server"
    broken.write_text("#!/no/such/shell\n")
    broken.chmod(0o755)
    monkeypatch.setattr(programs, "_search_path", lambda: [tmp_path])
    with (
        pytest.raises(Unavailable, match=r"not start \(.*redis-server"),
        servers.workspace("redis"),
    ):
        pass


def test_postgres_is_found_off_the_path_newest_first(monkeypatch, tmp_path):
    for version in ("9", "17"):
        (tmp_path / version / "bin").mkdir(parents=True)
        for program in ("postgres", "initdb"):
            (tmp_path / version / "bin" / program).touch(0o755)
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    monkeypatch.setattr(sys, "prefix", os.fspath(tmp_path))
    monkeypatch.setattr(programs, "_VERSIONED_FOLDERS", {tmp_path: "*/bin"})
    assert programs.program_folder("postgres") == tmp_path / "17" / "bin"


def test_an_unknown_server_is_bad_input():
    with pytest.raises(BadInput, match="redis or postgres"), servers.workspace("mongo"):
        pass


def test_importing_the_package_loads_no_client_library():
    code = "import sys, memorylab.servers; print({'redis', 'psycopg', 'psutil'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_settings_that_cannot_be_written_leave_no_folder(name, own_server, monkeypatch):
    folders = []

    def disk_is_full(self, *_):
        folders.append(self.folder.path)
        raise OSError("No space left on device")

    monkeypatch.setattr(server.Server, "write", disk_is_full)
    with pytest.raises(Unavailable, match="No space left"), servers.workspace(name):
        pass
    assert not folders[0].exists()
