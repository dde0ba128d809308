"""How the practice model reads English and Indonesian: sentences, key words and kinds of fact."""

import re
from functools import lru_cache

import snowballstemmer

_ENGLISH = """a about again all also am an and any are as at be been but by can could d did do does
earlier for from had has have he hello her hi his how i if in is it its just know ll m me mention
mentioned much many my of on or our please re recall remember remind s said say she should so t tell
that the their them then there they this to told us ve was we were what when where which who why
will with would you your"""
_INDONESIAN = """ada adalah akan aku anda apa apakah atau bagaimana bahwa berapa bilang bisa dan
dari dengan di dong halo harus ingat ini itu juga kah kak kami kamu kapan kasih ke kenapa lagi mana
masih mau nya pada saja saya sebut siapa sih sudah tadi terima tidak tolong untuk ya yang"""
ENGLISH_WORDS = frozenset(re.findall(r"\w+", _ENGLISH))
INDONESIAN_WORDS = frozenset(re.findall(r"\w+", _INDONESIAN))

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bJl\.)(?<!\bNo\.)(?<!\bMr\.)(?<!\bDr\.)\s+|\n+")
_QUESTION = re.compile(
    r"\?\W*$|^(please |tolong )?(tell me|remind me|sebutkan|ingatkan)\b"
    r"|^(what|which|who|where|when|why|how|do|does|did|is|are|can|could)\b[^.!]*$"
    r"|\b(siapa|berapa|kapan|mana|apa|apakah)\b[^.!]*$",
    re.IGNORECASE,
)
_MONTHS = (
    "january|february|march|april|(?-i:May)|june|july|august|september|october|november|december"
    "|januari|februari|maret|mei|juni|juli|agustus|oktober|desember"
)
_DAYS = "(mon|tues|wednes|thurs|fri|satur|sun)day|senin|selasa|rabu|kamis|jumat|sabtu|hari minggu"
_CAPITAL = "(?-i:[A-Z][a-z])"
_CHOOSING = (
    r"\b(prefer\w*|favou?rite|cho(o?se|ice)\w*|decided?|go with|i['’]ll take|i (like|love|want)"
    r"|(me)?(m|p)ilih\w*|suka|favorit|kesukaan)\b"
)

# For each kind of fact: how a sentence states one, and how a question asks for one.
_KINDS = {
    "name": (
        rf"\b(my|customer['’]s) name\b|^name:|\bcall me\b|\bnama (saya|aku)\b|\bnamaku\b"
        rf"|\b(i['’]?m|i am|this is|customer is|saya|aku) {_CAPITAL}|{_CAPITAL}\w+ here\b",
        r"\b(my|customer['’]s) name\b|\bwho am i\b|\bcall me\b|\bam i called\b"
        r"|\bnama (saya|aku)\b|\bnamaku\b|\bsiapa (saya|aku)\b",
    ),
    "place": (
        r"\b(liv(e|es|ing) (in|at)|mov(e|ed|ing) to|based in|(i['’]m|i am) from|address( is|:)"
        r"|tinggal di|pindah ke|alamat (saya|baru)|alamatku)"
        rf"|\b(ship|send|deliver|kirim)\w* (\w+ ){{0,3}}(to|ke) {_CAPITAL}",
        r"\b(where|city|town|address)\b.*\b(live|living|ship|send|deliver\w*|based|from)\b"
        r"|\bmy (city|address)\b|\b(mana|kota)\b.*(tinggal|kirim)|(tinggal|kirim).*\b(mana|kota)\b"
        r"|\balamat",
    ),
    "date": (
        rf"\b({_MONTHS}|{_DAYS}|tomorrow|besok|\d{{4}}-\d\d-\d\d)\b",
        r"\b(when|date|(what|which) day|deadline|kapan|tanggal|hari apa)\b",
    ),
    "number": (r"\d", r"\b(how (many|much|long)|number|berapa|nomor)\b"),
    "choice": (_CHOOSING, _CHOOSING),
}
_STATES = {kind: re.compile(pair[0], re.IGNORECASE) for kind, pair in _KINDS.items()}
_ASKS = {kind: re.compile(pair[1], re.IGNORECASE) for kind, pair in _KINDS.items()}


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def is_indonesian(text: str) -> bool:
    words = _words(text)
    return sum(w in INDONESIAN_WORDS for w in words) > sum(w in ENGLISH_WORDS for w in words)


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    # One sentence may mix the languages, so every word goes through both stemmers.
    for language in ("english", "indonesian"):
        word = snowballstemmer.stemmer(language).stemWord(word)
    return word


@lru_cache(maxsize=16_384)
def key_words(sentence: str) -> frozenset[str]:
    common = ENGLISH_WORDS | INDONESIAN_WORDS
    return frozenset(_stem(word) for word in _words(sentence) if word not in common)


@lru_cache(maxsize=16_384)
def kinds_stated(sentence: str) -> frozenset[str]:
    return frozenset(kind for kind, pattern in _STATES.items() if pattern.search(sentence))


def kinds_asked(question: str) -> frozenset[str]:
    return frozenset(kind for kind, pattern in _ASKS.items() if pattern.search(question))
