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

RIGHT = {"one hash, written under WATCH": ONE_HASH, "a stream, with its owner in the key": STREAM}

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
    "anyone with the id": (edit("!= user_id", "is None"), "Budi, giving its id"),
    "ids joined with a colon": (
        STREAM.replace("json.dumps([user_id, chat])", "f'{user_id}:{chat}'"),
        "A user called `shop`",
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
        "A user called `None`",
    ),
    "no owner reads as empty": (
        edit("self.client.get(owner_key)", '(self.client.get(owner_key) or "")'),
        "whose id is empty",
    ),
}
