"""The words of an error page, where they have leaked into a record."""

from __future__ import annotations

import re

LONGEST_NOTICE = 200

_REFUSAL = re.compile(
    r"too many requests|rate.?limit|access (?:is |was )?denied|\b40[13] (?:forbidden|unauth)"
    r"|^forbidden$|\bcaptcha|(?:are|you're) (?:you )?(?:not )?a (?:ro)?bot|(?:are"
    r"|you're) (?:a )?human"
    r"|unusual (?:traffic|activity)|(?:been|was|is) (?:temporarily )?blocked|request blocked"
    r"|checking your browser|just a moment|(?:service|temporarily) unavailable|bad gateway"
    r"|(?:internal|server|unexpected) error|error (?:has )?occurred|something went wrong"
    r"|(?:for|under|scheduled) maintenance|try again (?:later|in)|timed out"
    r"|session (?:has )?expired"
    r"|(?:must|please|need to) (?:be )?(?:sign|log)(?:ged|ed)? ?in|(?:sign|log) ?in to (?:cont"
    r"|see|view)"
    r"|(?:could not|couldn't|failed to|unable to) load"
    r"|zu viele anfragen|zugriff verweigert|fehler (?:ist )?aufgetreten|trop de requêtes"
    r"|accès refusé"
    r"|erreur (?:est survenue|s'est)|demasiadas (?:solicitudes|peticiones)|acceso denegado"
    r"|troppe richieste|accesso negato|acesso negado|te veel verzoeken|toegang geweigerd"
    r"|слишком много запросов|доступ (?:запрещ|ограничен)|访问被拒绝|过于频繁|アクセスが拒否"
    r"|エラーが発生",
    re.IGNORECASE,
)


def is_only_a_refusal(text: str) -> bool:
    """Whether a value is little else than a refusal. A title that mentions one is not.

    >>> is_only_a_refusal("Access Denied"), is_only_a_refusal("Why was my access denied on Linux?")
    (True, False)
    """
    found = _REFUSAL.search(text) if len(text) < LONGEST_NOTICE else None
    return (
        found is not None
        and (found.start() <= len("Error 429: ") or 2 * len(found[0]) > len(text))
        and 4 * len(found[0]) > len(text)
    )
