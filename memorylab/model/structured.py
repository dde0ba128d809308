"""Structured output: the formats that the API refuses, and the practice model's reply in JSON."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from autograder.language import _
from memorylab.messages import text_of
from memorylab.model.facts import KIND_NAMES, Found, facts_in
from memorylab.model.refusals import Refusal

type Schema = dict[str, Any]

_NOT_IN_STRICT = ("allOf", "oneOf", "not", "if", "dependentRequired", "dependentSchemas")
_DEEPEST = 10


class CannotFill(Exception):
    """Its text is the model's refusal."""

    def __init__(self, field: str) -> None:
        super().__init__(
            f"I cannot fill in '{field}'. I am a small practice program: I only copy a name, a "
            "city, a coffee, a way to pay or a delivery day from the last user message."
        )


def wants_json(body: dict[str, Any]) -> bool:
    return (body.get("response_format") or {}).get("type") in ("json_object", "json_schema")


def check_format(body: dict[str, Any]) -> None:
    """Raise the `Refusal` that the request's `response_format` earns, if any."""
    match body.get("response_format"):
        case None | {"type": "text"}:
            pass
        case {"type": "json_object"}:
            if not any("json" in text_of(message).lower() for message in body["messages"]):
                raise Refusal(_("To use 'json_object', a message must contain the word 'json'."))
        case {"type": "json_schema", "json_schema": {"name": str(name)} as given}:
            if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
                param = "response_format.json_schema.name"
                message = _(t"Invalid '{param}': use 1 to 64 letters, digits, '_' and '-'.")
                raise Refusal(message, param, "invalid_value")
            if problem := _problem(given.get("schema"), bool(given.get("strict"))):
                message = _(t"Invalid schema for response_format '{name}': {problem}")
                raise Refusal(message, "response_format")
        case {"type": "json_schema"}:
            param = "response_format.json_schema"
            param += ".name" * ("json_schema" in body["response_format"])
            message = _(t"Missing required parameter: '{param}'.")
            raise Refusal(message, param, "missing_required_parameter")
        case _:
            param = "response_format.type"
            message = _(t"Invalid '{param}': use 'text', 'json_object' or 'json_schema'.")
            raise Refusal(message, param, "invalid_value")


def _problem(schema: object, strict: bool) -> str:
    if not isinstance(schema, dict) or schema.get("type") != "object":
        return _("It must be a JSON Schema of type 'object'.")
    if fault := _fault_as_json_schema(json.dumps(schema)):
        return fault
    for path, part in _parts(schema, ()):
        if (reference := part.get("$ref")) and _target(reference, schema) is None:
            return _(t"In context={path}, '{reference}' is not defined in this schema.")
        if strict and (problem := _not_strict(part, path)):
            return problem
    return ""


@lru_cache(maxsize=64)  # this takes longer than the rest of a call
def _fault_as_json_schema(text: str) -> str:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(json.loads(text))
    except SchemaError as error:
        return f"{error.message}."
    return ""


def _parts(schema: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Schema]]:
    if isinstance(schema, dict):
        yield path, schema
        for key in ("properties", "$defs", "definitions"):
            for name, part in schema.get(key, {}).items():
                yield from _parts(part, (*path, key, name))
        for number, part in enumerate(schema.get("anyOf", [])):
            yield from _parts(part, (*path, "anyOf", str(number)))
        yield from _parts(schema.get("items"), (*path, "items"))


def _not_strict(schema: Schema, path: tuple[str, ...]) -> str:
    for keyword in _NOT_IN_STRICT:
        if keyword in schema:
            return _(t"In context={path}, '{keyword}' is not permitted.")
    if "object" in _types(schema) and schema.get("additionalProperties") is not False:
        return _(t"In context={path}, 'additionalProperties' is required, and must be false.")
    for name in schema.get("properties", {}):
        if name not in schema.get("required", []):
            return _(t"In context={path}, 'required' must list every property. Missing '{name}'.")
    return ""


def _types(schema: Schema) -> list[str]:
    named = schema.get("type", [])
    return [named] if isinstance(named, str) else named


def _target(reference: str, root: Schema) -> Schema | None:
    start, *keys = reference.split("/")
    found: Any = root if start == "#" else None
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else None


def json_reply(body: dict[str, Any]) -> str:
    """The facts of the last user message, in the shape asked for. Raises CannotFill."""
    from jsonschema import Draft202012Validator
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    said = [text_of(message) for message in body["messages"] if message["role"] == "user"]
    facts = list(facts_in(said[-1] if said else ""))
    if body["response_format"]["type"] == "json_object":
        return json.dumps({f.kind: f.value for f in facts if f.is_true}, ensure_ascii=False)
    schema = body["response_format"]["json_schema"]["schema"]
    reply = _Filler(schema, facts).fill(schema, (), None)
    try:
        # With an empty registry, no reference is ever fetched.
        for error in Draft202012Validator(schema, registry=Registry()).iter_errors(reply):
            raise CannotFill(".".join(map(str, error.path)))
    except Unresolvable, RecursionError:
        raise CannotFill("$ref") from None
    return json.dumps(reply, ensure_ascii=False)


def _names(label: object, kind: str) -> bool:
    return not KIND_NAMES[kind].isdisjoint(re.findall("[a-z]+", str(label).lower()))


class _Filler:
    def __init__(self, root: Schema, facts: list[Found]) -> None:
        self._root, self._facts = root, facts

    def fill(
        self, schema: object, path: tuple[str, ...], fact: Found | None, depth: int = 0
    ) -> Any:
        """`fact` is the one that an item of a list stands for."""
        if not isinstance(schema, dict) or depth > _DEEPEST:
            raise CannotFill(".".join(path))
        if "$ref" in schema:
            return self.fill(_target(schema["$ref"], self._root), path, fact, depth + 1)
        options = [*schema.get("anyOf", []), *(schema | {"type": t} for t in _types(schema))]
        refusal = CannotFill(".".join(path))
        for option in sorted(options, key=_is_null):
            try:
                if "anyOf" in schema and option in schema["anyOf"]:
                    return self.fill(option, path, fact, depth + 1)
                return self._of_type(option, path, fact, depth + 1)
            except CannotFill as error:
                refusal = error
        raise refusal

    def _of_type(
        self, schema: Schema, path: tuple[str, ...], fact: Found | None, depth: int
    ) -> Any:
        match schema["type"]:
            case "null":
                return None
            case "object":
                fields = schema.get("properties", {}).items()
                return {name: self.fill(part, (*path, name), fact, depth) for name, part in fields}
            case "array" if fact is None:
                return self._items(schema.get("items"), path, depth)
            case "boolean" if fact and re.search("true|holds|current", path[-1].lower()):
                return fact.is_true
            case "string" if (text := self._text(schema, path[-1], fact)) is not None:
                return text
        raise CannotFill(".".join(path))

    def _items(self, schema: object, path: tuple[str, ...], depth: int) -> list[Any]:
        items = []
        for fact in self._facts:
            try:
                item = self.fill(schema, path, fact, depth)
            except _OtherKind:
                continue
            # A shape with no place for a denial would turn it into its opposite.
            if fact.is_true or item != self.fill(schema, path, fact._replace(is_true=True), depth):
                items.append(item)
        return items

    def _text(self, schema: Schema, field: str, fact: Found | None) -> str | None:
        if fact is None:
            values = [f.value for f in self._facts if f.is_true and _names(field, f.kind)]
            return values[-1] if values else None
        if labels := schema.get("enum", [schema["const"]] if "const" in schema else []):
            if not any(_names(label, kind) for label in labels for kind in KIND_NAMES):
                return None
            for label in labels:
                if _names(label, fact.kind):
                    return str(label)
            raise _OtherKind
        if field in ("attribute", "kind"):
            return fact.kind
        return fact.value if field in ("value", "facts") else None


class _OtherKind(Exception):
    """The schema lists the kinds of fact that it wants, and this is none of them."""


def _is_null(schema: object) -> bool:
    return isinstance(schema, dict) and schema.get("type") == "null"
