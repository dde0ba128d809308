from autograder.known_answers import edit

PUSH = "together.rpush(turns_key, json.dumps(turn))"
RENEW_OWNER = "together.expire(owner_key, self.ttl_seconds)"
RENEW_TURNS = "together.expire(turns_key, self.ttl_seconds)"
RANGE = "self.client.lrange(turns_key, -max_turns, -1)"

ONE_HASH = """
class RedisHistory:
    def __init__(self, url, ttl_seconds):
        self.r, self.ttl = redis.from_url(url), ttl_seconds

    def create(self, user_id):
        key = str(uuid.uuid4())
        fields = {"owner": user_id, "n": 0}
        self.r.pipeline().hset(key, mapping=fields).expire(key, self.ttl).execute()
        return key

    def count(self, client, user_id, key):
        owner, n = client.hmget(key, "owner", "n")
        if owner != user_id.encode():
            raise LookupError(key)
        return int(n)

    def append(self, user_id, key, turn):
        def attempt(pipe):
            n = self.count(pipe, user_id, key)
            pipe.multi()
            pipe.hset(key, mapping={"n": n + 1, str(n): json.dumps(turn)})
            pipe.pexpire(key, self.ttl * 1000)
        self.r.transaction(attempt, key)

    def load(self, user_id, key, max_turns):
        n = self.count(self.r, user_id, key)
        return [json.loads(self.r.hget(key, str(i))) for i in range(max(0, n - max_turns), n)]

    def close(self):
        self.r.close()
"""

STREAM = """
class RedisHistory:
    def __init__(self, url, ttl_seconds):
        self.pool = redis.ConnectionPool.from_url(url, decode_responses=True)
        self.r, self.ttl = redis.Redis(connection_pool=self.pool), ttl_seconds

    def create(self, user_id):
        chat = uuid.uuid4().hex
        key = json.dumps([user_id, chat])
        self.r.pipeline().xadd(key, {"opened": 1}).expire(key, self.ttl).execute()
        return chat

    def key(self, user_id, chat):
        if not self.r.exists(json.dumps([user_id, chat])):
            raise LookupError
        return json.dumps([user_id, chat])

    def append(self, user_id, chat, turn):
        self.r.xadd(self.key(user_id, chat), {"turn": json.dumps(turn, ensure_ascii=False)})
        self.r.expire(self.key(user_id, chat), self.ttl)

    def load(self, user_id, chat, max_turns):
        entries = self.r.xrevrange(self.key(user_id, chat), count=max_turns + 1)[:max_turns]
        return [json.loads(entry["turn"]) for _, entry in entries[::-1] if "turn" in entry]

    def close(self):
        self.pool.disconnect()
"""

RIGHT = {
    "one hash, written under WATCH": ONE_HASH,
    "a stream, with its owner in the key": STREAM,
    "newest at the head of the list": edit(
        "together.rpush",
        "together.lpush",
        RANGE,
        "self.client.lrange(turns_key, 0, max_turns - 1)[::-1]",
    ),
}

WRONG = {
    "newest first": (edit(RANGE, f"{RANGE}[::-1]"), "newest first"),
    "the oldest turns": (edit("-max_turns, -1)", "0, max_turns - 1)"), "oldest turns"),
    "minus zero": (edit("max_turns <= 0", "False"), "Zero means none"),
    "reads the whole list": (edit("-max_turns, -1)", "0, -1)[-max_turns:]"), "cuts it in Python"),
    "searches every key": (
        edit(
            "self.client.get(owner_key) != user_id",
            "self.client.get(owner_key) != user_id or not self.client.keys(owner_key)",
        ),
        "searches through them all",
    ),
    "builds a turn message by message": (
        edit(
            PUSH,
            'self.client.rpush(turns_key, "[]")\n'
            "            for n in range(len(turn)):\n"
            "                self.client.lset(turns_key, -1, json.dumps(turn[: n + 1]))\n"
            "            together.exists(turns_key)",
        ),
        "Half a turn",
    ),
    "counts with no WATCH": (
        ONE_HASH.replace("attempt, key)", "attempt)").replace("count(pipe,", "count(self.r,"),
        "an update was lost",
    ),
    "anyone with the id": (edit("!= user_id", "is None"), "`load('shop:budi'"),
    "ids joined with a colon": (
        STREAM.replace("json.dumps([user_id, chat])", "f'{user_id}:{chat}'"),
        "unchanged and apart",
    ),
    "the owner's key has no TTL": (
        edit(", ex=self.ttl_seconds", ""),
        "`chat:v1:owner:<id>` has no TTL",
    ),
    "expires before it writes": (
        edit(PUSH, "FIRST", RENEW_TURNS, PUSH, "FIRST", RENEW_TURNS),
        "`chat:v1:turns:<id>` has no TTL",
    ),
    "a TTL of its own": (edit("= ttl_seconds", "= 100_000"), "Is `ttl_seconds` used"),
    "renews only the turns": (
        edit(RENEW_OWNER, "together.exists(owner_key)"),
        "must renew every key",
    ),
    "never closes": (edit("self.client.close()", "pass"), "still open"),
    "a Lua script": (edit(PUSH, 'self.client.eval("return 1", 0)'), "not Lua scripts"),
    "a pipeline that is no transaction": (
        edit("pipeline()", "pipeline(transaction=False)"),
        "a crash there",
    ),
    "a load renews it": (
        edit(
            "return owner_key,",
            "self.client.expire(owner_key, self.ttl_seconds)\n        return owner_key,",
        ),
        "Only an append that saves",
    ),
    "trims the list": (
        edit(PUSH, f"{PUSH}.ltrim(turns_key, -100, -1)", "_, _ =", "*_ ="),
        "trimmed",
    ),
    "one key is the other with a suffix": (
        edit("turns:{conversation_id}", "owner:{conversation_id}:turns"),
        "a prefix of its own",
    ),
    "no owner reads as `None`": (
        edit("self.client.get(owner_key)", "str(self.client.get(owner_key))"),
        "`load('None'",
    ),
    "no owner reads as empty": (
        edit("self.client.get(owner_key)", '(self.client.get(owner_key) or "")'),
        "`load('', 'no-such-id'",
    ),
    "ids from a counter in the process": (
        edit(
            "class Redis",
            "ids = iter(range(10**9))\nclass Redis",
            "uuid.uuid4().hex",
            "f'c{next(ids)}'",
        ),
        "already taken",
    ),
    "ids joined with a bar": (
        STREAM.replace("json.dumps([user_id, chat])", "f'{chat}|{user_id}'"),
        "unchanged and apart",
    ),
    "tidies the user's id": (edit("!= user_id", "!= user_id.strip()"), "a space at the end"),
    "trims the list at a thousand": (
        edit(PUSH, f"{PUSH}.ltrim(turns_key, -1000, -1)", "_, _ =", "*_ ="),
        "trimmed",
    ),
    "a day at most": (edit("= ttl_seconds", "= min(ttl_seconds, 86400)"), "much less"),
    "one TTL for every history": (
        edit("self.ttl_seconds = ", "RedisHistory.ttl_seconds = "),
        "has more than that",
    ),
    "remembers owners after they expire": (
        edit(
            "self.client.get(owner_key) != user_id",
            "(self.client.get(owner_key) or vars(self).get(owner_key)) != user_id",
            "        return owner_key,",
            "        vars(self)[owner_key] = user_id\n        return owner_key,",
        ),
        "remembered outside Redis",
    ),
    "renews before it encodes the turn": (
        edit(RENEW_OWNER, f"self.client.expire(owner_key, self.ttl_seconds); {RENEW_OWNER}"),
        "Encode the turn first",
    ),
}

CLAUSES = {
    "`create` returns a new id": ("survives a restart", "ids from a counter in the process"),
    "oldest first": ("newest turns, oldest first", "newest first"),
    "raise `LookupError` unless": ("for the owner only", "anyone with the id"),
    "any printable text": ("for the owner only", "tidies the user's id"),
    "completely or not at all": ("all or nothing", "builds a turn message by message"),
    "two writers lose nothing": ("two writers", "counts with no WATCH"),
    "The work of `load`": ("loads only what it needs", "reads the whole list"),
    "closes every connection": ("closes its connections", "never closes"),
    "key that you write expires": ("every key expires", "the owner's key has no TTL"),
    "the latest `append`": ("an append renews it", "renews only the turns"),
    "renews nothing": ("an append renews it", "a load renews it"),
    "No key is ever without a TTL": ("every key expires", "a pipeline that is no transaction"),
    "An expired conversation": ("an append renews it", "remembers owners after they expire"),
    "no id can spell a key": ("for the owner only", "one key is the other with a suffix"),
}
