"""What a client may not do, tried on the throwaway servers that these tests start."""

import psycopg
import pytest
import redis

from memorylab import servers
from memorylab.servers import server


@pytest.mark.parametrize(
    "command",
    [
        "CONFIG GET requirepass",
        "CONFIG SET maxmemory 0",
        "ACL SETUSER client +@all",
        "SHUTDOWN NOSAVE",
        "SAVE",
        "MODULE LIST",
        "REPLICAOF NO ONE",
        "CLIENT KILL USER default",
        "CLIENT PAUSE 1",
        "EVAL return 0",
        "SCRIPT LOAD return",
    ],
)
def test_redis_refuses_all_but_data_commands(redis_url, command):
    with pytest.raises(redis.exceptions.NoPermissionError):
        redis.Redis.from_url(redis_url).execute_command(*command.split())


def test_redis_refuses_a_client_with_no_password(redis_url):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url("unix://" + redis_url.split("@")[1]).ping()


def test_redis_refuses_writes_when_full(redis_url):
    client = redis.Redis.from_url(redis_url)
    with pytest.raises(redis.exceptions.OutOfMemoryError):
        for key in range(20):
            client.setrange(str(key), 10 * 2**20, "x")


@pytest.mark.parametrize(
    "statement",
    [
        "COPY (SELECT 1) TO PROGRAM 'true'",
        "COPY (SELECT 1) TO '{file}'",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT lo_import('PG_VERSION')",
        "SELECT * FROM pg_authid",
        "SET ROLE admin",
        "CREATE ROLE friend",
        "CREATE DATABASE mine",
        "CREATE SCHEMA mine",
        "CREATE FUNCTION f() RETURNS int AS 'nothing' LANGUAGE c",
        "ALTER SYSTEM SET work_mem = '1GB'",
        "SET temp_file_limit = -1",
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'admin'",
    ],
)
def test_postgres_refuses_all_but_work_in_the_clients_schema(postgres_url, statement, tmp_path):
    with (
        psycopg.connect(postgres_url, autocommit=True) as client,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        client.execute(statement.format(file=tmp_path / "out"))


@pytest.mark.parametrize("name", ["postgres"], indirect=True)
def test_postgres_keeps_no_lock_setting_or_object_for_the_next_client(name):
    with servers.workspace(name) as url:
        untidy = psycopg.connect(url)
        untidy.execute("CREATE TABLE t (a int); SELECT lo_create(0), pg_advisory_lock(1)")
        untidy.execute("CREATE FUNCTION f() RETURNS int AS 'SELECT 1' LANGUAGE sql")
        untidy.execute("ALTER ROLE client SET work_mem = '7MB'")
        untidy.commit()
        untidy.execute("LOCK TABLE t; ALTER ROLE client PASSWORD 'mine'")
    with servers.workspace(name) as url, psycopg.connect(url) as client:
        found = client.execute(
            "SELECT to_regclass('t'), to_regproc('f'), pg_try_advisory_lock(1),"
            " current_setting('work_mem'), (SELECT count(*) FROM pg_largeobject_metadata)"
        )
        assert found.fetchone() == (None, None, True, "4MB", 0)


def test_postgres_ends_a_long_statement_even_with_the_timeout_off(postgres_url, monkeypatch):
    with monkeypatch.context() as patch, psycopg.connect(postgres_url, autocommit=True) as client:
        assert client.execute("SHOW statement_timeout").fetchone() == ("10s",)
        patch.setattr(server, "STATEMENT_SECONDS", 0)
        client.execute("SET statement_timeout = 0")
        with pytest.raises(psycopg.errors.AdminShutdown):
            client.execute("SELECT pg_sleep(30)")


def test_settings_for_another_database_do_not_redirect_a_client(postgres_url, monkeypatch):
    monkeypatch.setenv("PGHOSTADDR", "not an address")
    monkeypatch.setenv("PGOPTIONS", "-c search_path=elsewhere")
    with psycopg.connect(postgres_url) as client:
        assert client.execute("SELECT current_schema").fetchone() == ("public",)
