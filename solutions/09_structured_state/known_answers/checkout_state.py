from autograder.known_answers import edit

FORBID = 'model_config = ConfigDict(extra="forbid")'

RIGHT = {
    "a strict base class and annotated types": """
        from typing import Annotated

        class Strict(BaseModel, extra="forbid", strict=True, frozen=True):
            pass

        class Who(Strict):
            name: str | None = None
            phone: str | None = None
            address: str | None = None

        class Line(Strict):
            sku: str
            quantity: Annotated[int, Field(gt=0, lt=21)]

        class CheckoutState(Strict):
            schema_version: Literal[1] = 1
            step: Literal["cart", "address", "payment", "done"] = "cart"
            profile: Who = Field(default_factory=Who)
            cart: tuple[Line, ...] = ()

            def model_post_init(self, context):
                needs = [self.cart, self.profile.address]
                if not all(needs[: {"cart": 0, "address": 1}.get(self.step, 2)]):
                    raise ValueError("too soon")
    """,
    "an enumeration and asserts": edit(
        "class Item(",
        'import enum\nStep = enum.StrEnum("Step", "cart address payment done")\nclass Item(',
        'Literal["cart", "address", "payment", "done"] = "cart"',
        "Step = Step.cart",
        'raise ValueError("the cart is empty")',
        "assert False",
    ),
    "a pattern, and spaces are no address": edit(
        'Literal["cart", "address", "payment", "done"] = "cart"',
        'str = Field("cart", pattern="^(cart|address|payment|done)$")',
        "self.profile.address:",
        '(self.profile.address or "").strip():',
    ),
}

WRONG = {
    "any step": (edit('Literal["cart", "address", "payment", "done"]', "str"), "one of the four"),
    "a quantity of 0": (edit("ge=1", "ge=0"), "A quantity is 0. It was accepted"),
    "refuses 20": (edit("le=20", "lt=20"), "A quantity is 20. That is valid"),
    "half a bag": (edit("quantity: int", "quantity: float"), "whole number"),
    "items take any key": (edit(f"{FORBID}\n\n    sku", "sku"), "Each model needs its own"),
    "no default cart": (edit("list[Item] = []", "list[Item]"), "cart: Field required"),
    "an empty address": (edit("not self.profile.address", "self.profile.address is None"), "''"),
    "forgets the last step": (edit('in ("payment", "done")', '== "payment"'), "needs an address"),
    "an address too soon": (edit('in ("payment", "done")', '!= "cart"'), "none given yet"),
    "returns nothing": (edit("return self", "pass"), "return self"),
    "the course's own": ("from memorylab.worked.state import CheckoutState", "course's own"),
    "a cart of None": (edit("list[Item]", "list[Item] | None"), "The cart is None"),
    "a profile of None": (
        edit("profile: Profile", "profile: Profile | None"),
        "The profile is None",
    ),
    "needs a name too": (
        edit("self.profile.address:", "(self.profile.address and self.profile.name):"),
        "no name or phone",
    ),
    "tidies the code": (
        edit(f"{FORBID}\n\n    sku", f"{FORBID[:-1]}, str_to_lower=True)\n    sku"),
        "V60-filters",
    ),
    "any step may be empty": (edit('self.step != "cart" and', "False and"), "needs an item"),
    "the state takes any key": (edit(f"[]\n\n    {FORBID}", "[]"), "`discount`"),
    "at most a thousand items": (
        edit("list[Item] = []", "list[Item] = Field([], max_length=1000)"),
        "1,100 items",
    ),
    "a short code": (edit("sku: str", "sku: str = Field(max_length=255)"), "at most 255"),
    "strips the code": (
        edit(f"{FORBID}\n\n    sku", f"{FORBID[:-1]}, str_strip_whitespace=True)\n    sku"),
        "as it is given",
    ),
    "a pattern with no end": (
        edit(
            'Literal["cart", "address", "payment", "done"] = "cart"',
            'str = Field("cart", pattern="^(cart|address|payment|done)")',
        ),
        "'payments'",
    ),
    "checks only the fields that were given": (
        edit("and not self.cart", 'and "cart" in self.model_fields_set and not self.cart'),
        "`cart` is not given",
    ),
    "one cart for everyone": (
        edit(
            "class Item(",
            "EMPTY = []\nclass Item(",
            "list[Item] = []",
            "list[Item] = Field(default_factory=lambda: EMPTY)",
        ),
        "share one `cart`",
    ),
    "one more field": (
        edit("list[Item] = []", "list[Item] = []\n    coupon: str = ''"),
        "'coupon'",
    ),
    "any version": (edit("Literal[1]", "int"), "`schema_version` is 2"),
}

CLAUSES = {
    "A string: the product's code": ("each field is checked", "tidies the code"),
    "A whole number from 1 to 20": ("each field is checked", "a quantity of 0"),
    '`"cart"`, `"address"`, `"payment"` or `"done"`': ("each field is checked", "any step"),
    "A `Profile`": ("each field is checked", "a profile of None"),
    "A list of `Item`": ("each field is checked", "at most a thousand items"),
    "An empty one": ("valid states load", "no default cart"),
    "refuse unknown keys": ("no unknown keys", "items take any key"),
    "needs at least one item": ("each step has what it needs", "any step may be empty"),
    "an address that is not empty": ("each step has what it needs", "an empty address"),
}
