"""The lessons' live pictures. Names load on first use; `__init__.pyi` lists them."""

import lazy_loader

from memorylab.paths import SOLUTIONS

# The pictures that only one lesson shows are kept in that lesson's folder.
__path__ += map(str, sorted(SOLUTIONS.glob("*/widgets")))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
