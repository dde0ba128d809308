"""How the practice model reads English and Indonesian: sentences, key words and kinds of fact."""

import re
from functools import lru_cache

from memorylab.words import STOP_WORDS, terms

# Words of asking and politeness, which say nothing about the subject.
_CHATTER_WORDS = """
    again anyway btw hey pls plz whats whos wheres whens hows wat u ur
    ask asked earlier hello hi know many mention mentioned much please recall remember remind said
    say tell thank thanks told bahwa bilang dong halo harus ingat kak kasih kenapa lagi masih mau
    minta saja sebut siapa sih tadi tanya tanyakan terima tolong
"""
_CHATTER = frozenset(_CHATTER_WORDS.split())
_ENGLISH = re.compile(r"\b(the|is|are|i|my|you|what|to|it|and|do)\b", re.IGNORECASE)
_INDONESIAN = re.compile(
    r"\b(saya|aku|anda|apa|apakah|siapa|berapa|kapan|mana|yang|di|ke|dan|bisa|ada|halo|kasih"
    r"|tolong|tidak|untuk|\w{3,}nya)\b",
    re.IGNORECASE,
)
# Indonesian prefixes, each with the first letter of the root that it may have swallowed.
_PREFIXES = (
    ("(di|ber|ter|[mp]e(ng|m|n)?)", ""),
    ("[mp]em", "p"),
    ("[mp]eng", "k"),
    ("[mp]eny", "s"),
    ("[mp]en", "t"),
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bJl\.)(?<!\bNo\.)(?<!\bMr\.)(?<!\bDr\.)\s+|\n+")
_QUESTION = re.compile(
    r"\?\W*$|^((hey|hi|hello|ok|okay|so|and|sorry|um|wait|btw|please|pls|tolong)\W+){0,3}"
    r"((tell me|remind me|sebutkan|ingatkan|i forg[eo]t)\b"
    r"|((what|wat|who|where|when|how)(['’]?s)?|which|why|do|does|did|is|are|can|could|remember)"
    r"\b[^.!]*$)"
    r"|\b(siapa|berapa|kapan|mana|apa|apakah)\b[^.!]{0,200}$",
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
        rf"|\b(i['’]?m|i am|this is|customer is) {_CAPITAL}"
        rf"|(^|[,:] )((saya|aku) {_CAPITAL}|{_CAPITAL}\w+ here\b)",
        r"\b(my|customer['’]s) name\b|\bwho am i\b|\bcall me\b|\bam i called\b"
        r"|\bnama (saya|aku)\b|\bnamaku\b|\bsiapa (saya|aku)\b",
    ),
    "place": (
        r"\b(liv(e|es|ing) (in|at)|mov(e|ed|ing) to|based in|(i['’]m|i am) from|address( is|:)"
        r"|tinggal di|pindah ke|alamat (saya|baru)|alamatku)"
        rf"|\b(ship|send|deliver|kirim)\w* (\w+ ){{0,3}}(to|ke) {_CAPITAL}",
        r"\b(wheres?|city|town|address)\b.{0,80}\b(live|living|ship|send|deliver\w*|based|from)\b"
        r"|\bmy (city|town|address)\b"
        r"|\b(mana|kota)\b.{0,80}(tinggal|kirim)|(tinggal|kirim).{0,80}\b(mana|kota)\b"
        r"|\balamat",
    ),
    "date": (
        rf"\b({_MONTHS}|{_DAYS}|tomorrow|besok|\d{{4}}-\d\d-\d\d)\b",
        r"\b(whens?|date|(what|which) day|deadline|kapan|tanggal|hari apa)\b",
    ),
    "number": (r"\d", r"\b(how (many|much|long)|number|berapa|nomor)\b"),
    "choice": (_CHOOSING, _CHOOSING),
    "open question": (
        r"^open question:|\b(get back to|let you know|find out|not sure|still waiting|saya kabari"
        r"|belum (bisa memastikan|tahu)|masih menunggu)\b",
        r"\b(still (open|waiting)|open question|unanswered|belum (di|ter)jawab)\b",
    ),
}
_STATES = {kind: re.compile(pair[0], re.IGNORECASE) for kind, pair in _KINDS.items()}
_ASKS = {kind: re.compile(pair[1], re.IGNORECASE) for kind, pair in _KINDS.items()}


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


@lru_cache(maxsize=16_384)
def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def is_indonesian(text: str) -> bool:
    return len(_INDONESIAN.findall(text)) > len(_ENGLISH.findall(text))


@lru_cache(maxsize=16_384)
def key_words(sentence: str, indonesian: bool) -> frozenset[frozenset[str]]:
    """The words that carry a sentence's subject, each as the roots that it may have."""
    words = set(re.findall(r"[^\W_]+", sentence.casefold())) - STOP_WORDS - _CHATTER
    return frozenset(_roots(word) if indonesian else frozenset(terms(word)) for word in words)


@lru_cache(maxsize=16_384)
def _roots(word: str) -> frozenset[str]:
    """What an Indonesian word may be without its affixes: memesan and pesanan both give pesan."""
    bare = {word, re.sub("(nya|ku|mu)$", "", word)}
    bare |= {re.sub(suffix, "", w) for w in bare for suffix in ("kan$", "an$")}
    roots = {re.sub(f"^{prefix}", sound, w) for w in bare for prefix, sound in _PREFIXES}
    return frozenset({word} | {root for root in bare | roots if len(root) > 3})


@lru_cache(maxsize=16_384)
def kinds_stated(sentence: str) -> frozenset[str]:
    return frozenset(kind for kind, pattern in _STATES.items() if pattern.search(sentence))


def kinds_asked(question: str) -> frozenset[str]:
    return frozenset(kind for kind, pattern in _ASKS.items() if pattern.search(question))
