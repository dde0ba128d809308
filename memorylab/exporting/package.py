"""Writes the package: the memory, the modules that it needs, a README and tests."""

import hashlib
import shutil
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from jinja2 import StrictUndefined, Template
from packaging.utils import canonicalize_name

from autograder.environment import requirements
from autograder.language import _
from memorylab.errors import BadInput
from memorylab.exporting.answer import learners_module
from memorylab.exporting.modules import PACKAGE, gathered
from memorylab.installing import COURSE
from memorylab.vocabularies import BUNDLED

_TEMPLATE = Path(__file__).with_name("template")
_SOURCE = f"src/{PACKAGE}/"
# tiktoken names a cached vocabulary after its address.
_VOCABULARY = hashlib.sha1(
    b"https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"
).hexdigest()


def write_package(directory: Path, notebook: Path | None = None) -> None:
    """Write the course's memory, or the one in `notebook`, into a new or empty directory."""
    if directory.exists() and any(directory.iterdir()):
        raise BadInput(_(t"{directory} is not empty. Name a new folder."))
    start = _rendered(_SOURCE, own=bool(notebook))
    if notebook:
        start["memory.py"] = learners_module(notebook)
    modules, libraries = gathered(start)
    course = distribution(COURSE)
    files = _rendered(
        "",
        own=bool(notebook),
        dependencies=_dependencies(libraries),
        python=course.metadata["Requires-Python"],
    )
    files |= {_SOURCE + path: source for path, source in modules.items()}
    files["LICENSE"] = course.read_text("licenses/LICENSE") or ""
    for path, text in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text, encoding="utf-8", newline="\n")
    vocabularies = directory / _SOURCE / "data" / BUNDLED.name
    vocabularies.mkdir(parents=True)
    shutil.copyfile(BUNDLED / _VOCABULARY, vocabularies / _VOCABULARY)


def _rendered(folder: str, **values: object) -> dict[str, str]:
    """The template's files in `folder`, by path within it. One that comes out blank is dropped."""
    files = {}
    for path in sorted((_TEMPLATE / folder).rglob("*.jinja")):
        template = Template(
            path.read_text("utf-8"),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        if text := template.render(values):
            files[path.relative_to(_TEMPLATE / folder).with_suffix("").as_posix()] = text
    return files


def _dependencies(libraries: set[str]) -> list[str]:
    """What to install to import these, in the versions that the course asks for."""
    ours = {canonicalize_name(r.name): str(r) for r in requirements(COURSE)}
    providers = packages_distributions()
    if missing := libraries - providers.keys():
        library = min(missing)
        raise BadInput(_(t"The memory imports {library}, which is not an installed package."))
    names = {canonicalize_name(providers[library][0]) for library in libraries}
    return sorted(ours.get(name, name) for name in names)
