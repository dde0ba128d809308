"""Private, throwaway Redis and PostgreSQL servers, started from the programs on this machine."""

from autograder.running.folders import socket_folder
from memorylab.servers.programs import NAMES, missing, ready
from memorylab.servers.workspaces import stop, workspace

__all__ = ["NAMES", "missing", "ready", "socket_folder", "stop", "workspace"]
