"""Checks and grades a course's notebooks. Names load on first use; `__init__.pyi` lists them."""

import sys

import lazy_loader

# Under nbgrader and other libraries, jsonschema would spend a second on this optional grammar for IRIs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
