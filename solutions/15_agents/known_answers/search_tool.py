from autograder.known_answers import edit

DUMP = "json.dumps(found, ensure_ascii=False)"
RIGHT = {
    "validates with pydantic": """
        from pydantic import BaseModel, Field, ValidationError

        class Asked(BaseModel, strict=True):
            query: str = Field(pattern=r"\\S")
            limit: int | None = None

        def search_tool(search, user_id, arguments):
            try:
                asked = Asked.model_validate_json(arguments)
            except ValidationError as error:
                return f"Error: {error}"
            limit = 3 if asked.limit is None else sorted([1, asked.limit, 5])[1]
            return json.dumps(search(user_id=user_id, query=asked.query, limit=limit), indent=1)
    """,
    "escapes": edit(DUMP, "json.dumps(found)"),
}
WRONG = {
    "not JSON": (edit(DUMP, "str(found)"), "not JSON"),
    "sorts": (edit("dumps(found", "dumps(sorted(found)"), "in its order"),
    "cuts texts": (edit("dumps(found", "dumps([text[:2000] for text in found]"), "whole"),
    "strips the query": (edit("user_id, query,", "user_id, query.strip(),"), "exactly as it is"),
    "trusts the model": (
        edit("search(user_id,", 'search(asked.get("user_id", user_id),'),
        "the id that your function was given",
    ),
    "lowers the id": (edit("search(user_id,", "search(user_id.lower(),"), "exactly the id"),
    "refuses other keys": (
        edit("not isinstance(asked, dict)", 'not isinstance(asked, dict) or "user_id" in asked'),
        "Ignore keys",
    ),
    "zero means three": (
        edit("if limit is None:", "if limit in (None, 0):"),
        "keep it from 1 to 5",
    ),
    "no upper limit": (edit("min(max(limit, 1), 5)", "max(limit, 1)"), "keep it from 1 to 5"),
    "accepts true": (edit("type(limit) is not int", "not isinstance(limit, int)"), "It searched"),
    "accepts spaces": (edit("query.strip()", "query"), "It searched"),
    "expects an object": (edit("not isinstance(asked, dict)", "asked is None"), "do not raise"),
}
CLAUSES = {
    "Call `search` once": ("returns what was found", "sorts"),
    "Always search for": ("only this user", "trusts the model"),
    "missing or `null`, use 3": ("a limit from 1 to 5", "no upper limit"),
    "are not valid": ("invalid arguments get an error text", "accepts true"),
}
