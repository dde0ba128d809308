"""Finds the columns of a Moodle worksheet, whose titles are in the site's language."""

import re
from collections.abc import Callable, Mapping

from autograder.classroom.lms.table import Table, number
from autograder.classroom.lms.times import CLOCK
from autograder.errors import BadInput

PARTICIPANT = re.compile(r"[^\d,;\t|@]+?(?P<number>\d+)")  # "Participant 123", in any language
NO = {
    *("no", "tidak", "nein", "non", "não", "nee", "nie", "ne", "nej", "nei", "ei", "hayır"),
    *("нет", "ні", "όχι", "لا", "không", "ไม่", "いいえ", "否", "아니오", "false"),
}
# English, Indonesian, German, Spanish, French and Portuguese. Some differ between versions.
TITLES = {
    "identifier": "Identifier|Tanda pengenal|Identificador|Identifiant|Kennung|ID",
    "name": "Full name|Nama lengkap|Vollständiger Name|Nombre completo|Nom complet|Nome completo",
    "email": "Email address|Alamat surel|Alamat email|E-Mail-Adresse|Dirección de correo"
    "|Adresse de courriel|Endereço de email|Email",
    "id": "ID number|Nomor ID|ID-Nummer|Matrikelnummer|Número de ID|Numéro d'identification"
    "|Número de identificação",
    "login": "Username|Nama pengguna|Anmeldename|Nombre de usuario|Nom d'utilisateur"
    "|Identificação de usuário",
    "status": "Status|Estado|Estatus|Statut",
    "due": "Due date|Jatuh tempo|Fälligkeitsdatum|Abgabetermin|Fecha de entrega|Date limite"
    "|Date de remise|Data de entrega",
    "group": "Group|Grup|Gruppe|Grupo|Groupe",
    "grade": "Grade|Nilai|Bewertung|Calificación|Note|Nota",
    "maximum": "Maximum Grade|Nilai maksimum|Bestwertung|Calificación máxima|Note maximale"
    "|Nota máxima",
    "locked": "Grade can be changed|Nilai bisa diubah|Bewertung kann geändert werden"
    "|La calificación puede ser cambiada|La note peut être modifiée|Nota pode ser alterada"
    "|A nota pode ser alterada",
    "submitted": "Last modified (submission)|Terakhir diubah (ajuan)|Zuletzt geändert (Abgabe)"
    "|Última modificación (entrega)|Dernière modification (travail remis)"
    "|Última modificação (envio)",
    "feedback": "Feedback comments|Komentar umpan balik|Feedback als Kommentar"
    "|Comentarios de retroalimentación|Feedback par commentaires|Comentários de feedback",
}
# Without one of these, a draft, a lock or a late day could pass unseen.
_NEEDED = ("identifier", "grade", "status", "locked", "submitted")
# A worksheet just as Moodle wrote it, with a letter for what each column holds: see `_content`.
_UNTOUCHED = re.compile(
    r"(?P<identifier>p)(?P<name>t)?(?P<email>@)?(?P<status>t)(?P<grade>[ cn])(?P<maximum>c)"
    r"(?P<locked>t)(?P<submitted>[d ])[d ](?P<feedback>.)?"
)


def find_columns(table: Table, given: Mapping[str, str]) -> dict[str, int] | None:
    """Each role's column. None if this is no worksheet."""
    columns = {}
    for role, titles in TITLES.items():
        known = [given[role]] if role in given else []
        if (
            given.get(role) != ""
            and (found := table.titled(*known, *titles.split("|"))) is not None
        ):
            columns[role] = found
    contents = "".join(_content(table.values(n)) for n in range(len(table.header)))
    bracketed = sum(bool(re.search(r"[)\uff09]\s*$", title)) for title in table.header)
    if "submitted" in columns or "locked" in columns or {"identifier", "maximum"} <= {*columns}:
        if "email" not in columns and contents.count("@") == 1:
            columns["email"] = contents.index("@")
    elif (
        "p" not in contents
        or bracketed != 2
        or any(map(CLOCK.search, table.header))
        or re.search(r"\(\d+\)", "".join(table.header))
    ):
        return None
    if "submitted" not in columns and (untouched := _untouched(table, contents)):
        columns = untouched | columns
    is_english = table.titled("Identifier") is not None
    _require(table, columns, ["grade"] if is_english else [r for r in _NEEDED if r not in given])
    _require(table, columns, ["identifier", "grade"])
    if not is_english and "due" not in given and contents.count("d") > 2:
        _require(table, columns, ["due"])
    return columns


def _content(values: set[str]) -> str:
    if not values:
        return " "
    if all(number(value) is not None for value in values):
        return "n" if len(values) > 1 else "c"  # a constant
    tests: dict[str, Callable[[str], object]] = {
        "@": re.compile(r"[^@\s]+@[^@\s]+").fullmatch,
        "p": PARTICIPANT.fullmatch,
        "d": lambda value: CLOCK.search(value) and " - " not in value,
    }
    return next((letter for letter, test in tests.items() if all(map(test, values))), "t")


def _untouched(table: Table, contents: str) -> dict[str, int]:
    """Any column added, dropped or moved spoils the match, and the instructor is then asked."""
    found = _UNTOUCHED.fullmatch(contents)
    if not found or contents[found.start("submitted") :].startswith(" d"):
        return {}
    grade, maximum, submitted = (found.start(role) for role in ("grade", "maximum", "submitted"))
    times = table.header[submitted : submitted + 2]
    grade_title = table.header[grade].casefold()
    if len(grade_title) >= len(table.header[maximum]) or grade_title in times[0].casefold():
        return {}
    if not all(re.search(r"[(\uff08]", title) for title in times):
        return {}
    return {role: found.start(role) for role, letter in found.groupdict().items() if letter}


def _require(table: Table, columns: dict[str, int], roles: list[str]) -> None:
    if missing := [role for role in roles if role not in columns]:
        options = " ".join(f"--title {role}=TITLE" for role in missing)
        english = ", ".join(repr(TITLES[role].partition("|")[0]) for role in missing)
        others = [title for n, title in enumerate(table.header) if n not in columns.values()]
        raise BadInput(
            f"It is not clear which columns of this worksheet are Moodle's {english}. Add {options}, "
            f"from {', '.join(map(repr, others)) or 'its header'}. Leave TITLE empty if there is none."
        )
