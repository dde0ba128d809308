"""What the lessons import. Names load on first use; `__init__.pyi` lists them."""

import lazy_loader

from memorylab.vocabularies import make_available

make_available()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
