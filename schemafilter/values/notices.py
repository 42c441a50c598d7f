"""What sites say in place of their content: that there is none, or that they will not show it."""

from __future__ import annotations

import re
from functools import cache

LONGEST_NOTICE = 240
"""Characters. A longer text is content, whatever words it has."""

_THINGS = (
    r"results?|match\w*|found|items?|products?|hits|records?|entries|listings?|jobs|posts|data"
    r"|articles?|events|documents|cases|offers|available"
)
_NO_RESULTS = rf"""
    (?<![\d.,])\b(?:no|0|zero)\s+(?:[\w-]+\s+){{0,3}}(?:{_THINGS})\b | \bthere\ (?:are|were)\ no\b
  | ^\W*(?:sorry\W+)?nothing\b | \bnothing\ (?:was\ |to\ )?(?:found|match|here|show|see|display)
  | \bfound\ no(?:thing)?\b | (?:not|n['’]t)\ (?:find|match|return|have|yield)\ any
  | \bno\ \w+\ (?:yet|to\ show)\b | \b(?:came\ up|is)\ empty\b
  | \b(?:keine?|0)\ (?:\w+\ ){{0,2}}(?:\w*ergebnis|treffer|\w*artikel|produkt|eintr|gefunden)
  | \bnichts\ gefunden | \baucune?\ \w | \bpas\ de\ r[ée]sultat | \b0\ r[ée]sult | \bnessun
  | \b(?:geen|0)\ (?:\w+\ ){{0,2}}(?:\w*resulta|product|gevonden) | \bniets\ gevonden
  | \b(?:sin|sem|no\ hay)\ (?:resultados|productos|produtos) | \bning[uú]n | \bnenhum
  | \bno\ (?:se\ |hemos\ )?(?:han?\ )?encontr | \bnão\ (?:foram\ |foi\ )?encontr
  | \b0\ risultat | \bnon\ (?:ci\ sono|abbiamo\ trovato|ha\ prodotto)
  | \b(?:ing(?:a|en)|0)\ (?:\w+\ )?(?:\w*resultat|träffar|treff|produkter) | \bei\ (?:haku)?tulo
  | \bbrak\ (?:wynik|produkt|ofert) | \bnie\ znalez | \bžádn[éýá] | \bnebyl\w*\ nalezen
  | \bnincs\ találat | \bniciun | \bnu\ (?:s-au|am)\ găsit | \bsonuç\ (?:yok|bulunamad)
  | \bδεν\ βρέθηκαν | не\ (?:найден|знайден|нашл|дал\ результат) | нет\ (?:результат|товар)
  | \btidak\ (?:ada\ hasil|ditemukan) | không\ (?:tìm\ thấy|có\ kết\ quả) | ไม่พบ
  | 没有(?:找到|相关|结果|搜索) | 沒有(?:找到|相關|結果) | 未找到 | 找不到 | [暂暫][无無] | 无结果
  | 見つかりません | 該当する.*(?:ありません|ございません) | (?<![\d,])0\s?[件건]
  | (?:결과|상품)[가이]?\ 없 | لا\ توجد | لم\ يتم\ العثور | نتیجه.*یافت\ نشد | לא\ נמצאו | अनुपलब्ध
  | नहीं\ मिल
"""

_LOADING = "it had not finished loading"
_OBSTACLES = {
    "the site refused the request": r"""
        too\ many\ (?:requests|attempts) | rate.?limit | access\ (?:is\ )?denied | ^\W*forbidden\W*$
      | \b(?:been|are|is|was|temporarily|request|access)\ blocked | unusual\ (?:traffic|activity)
      | captcha | (?:are\ you|you\ are|you['’]re)\ (?:not\ )?(?:a\ )?(?:human|robot|bot)\b
      | attention\ required | permission\ denied | request\ (?:was\ )?rejected
      | checking\ your\ browser | ^just\ a\ moment | slow\ down | quota\ exceeded
      | ^\W*(?:error\W+|http\W+)?(?:40[13]|429)\b(?:\W*$|\W+[a-z]+\W*$)
      | zu\ viele\ anfragen | zugriff\ verweigert | trop\ de\ (?:requêtes|demandes) | accès\ refusé
      | demasiadas\ (?:solicitudes|peticiones) | acceso\ denegado | acesso\ negado
      | muit[oa]s\ (?:pedidos|solicitações|requisições) | troppe\ richieste | accesso\ negato
      | te\ veel\ (?:verzoeken|aanvragen) | toegang\ geweigerd | zbyt\ wiele\ (?:żądań|zapytań)
      | odmowa\ dostępu | för\ många\ förfr | çok\ fazla\ istek | erişim\ (?:engellendi|reddedildi)
      | слишком\ много\ запросов
      | доступ\ (?:запрещ|огранич|заборон) | [频頻]繁 | 请求过多 | 拒绝访问
      | 访问被拒绝 | 验证码 | リクエストが多 | アクセスが(?:拒否|集中|制限)
      | 요청이\ 너무 | 너무\ 많은\ 요청
      | 접근이\ (?:거부|차단) | طلبات\ كثيرة | تم\ رفض\ الوصول
    """,
    "it is an error page": r"""
        ^\W*(?:(?:error|http|fehler|erreur|ошибка)\W+)?(?:404|410|50[0234])\b
        (?:\W*$|\W+(?:error|page|not|gone|internal|bad|service|gateway)|\s*[-–—:|]\s)
      | page\ (?:was\ |could\ )?not\ (?:be\ )?found | (?:not|n['’]t)\ find\ (?:that|the|this)\ page
      | (?:internal\ )?server\ error
      | (?:service|temporarily)\ unavailable | bad\ gateway | timed\ out
      | something\ went\ wrong | error\ (?:has\ )?occurred | (?:under|for)\ maintenance
      | (?:failed|unable)\ to\ (?:load|fetch) | (?:not|n['’]t)\ (?:be\ )?load(?:ed)?\b
      | try\ again\ (?:later|in\ ) | seite\ (?:wurde\ )?nicht\ gefunden
      | fehler\ (?:ist\ )?aufgetreten
      | später\ (?:erneut|noch|wieder) | wartungsarbeiten | page\ (?:introuvable|non\ trouvée)
      | erreur\ (?:est\ survenue|s['’]est) | réessay\w+\ plus\ tard | página\ n[oã]o?\ encontrada
      | (?:producido|ocurri\w+)\ un\ error | ocorreu\ um\ erro
      | (?:nuevo|novamente)\ m[aá]i?s\ tarde
      | pagina\ non\ trovata | verificato\ un\ errore | riprova\ più\ tardi | pagina\ niet\ gevonden
      | fout\ opgetreden | later\ opnieuw | wystąpił\ błąd | nie\ znaleziono\ strony | hata\ oluştu
      | страница\ не\ найдена | произошла\ ошибка
      | (?:попробуйте|попытку)\ позже | 页面不存在 | 稍[后後]再试
      | 发生错误 | ページが見つかりません | エラーが発生 | メンテナンス中
      | 오류가\ 발생 | 페이지를\ 찾을\ 수\ 없
      | حدث\ خطأ
    """,
    "it asks for a login": r"""
        (?:sign|log)\ ?in\ (?:is\ required|required|to\ (?:continue|see|view))
      | (?:must|please|need\ to)\ (?:be\ )?(?:sign|log)\w*\ ?in\b | session\ (?:has\ )?expired
      | bitte\ melden\ sie\ sich\ an | veuillez\ vous\ connecter | inici[ae]\ sesión\ para
      | faça\ login\ para | accedi\ per | войдите,?\ чтобы
      | 请先?登录 | ログインしてください | 로그인이\ 필요
    """,
    _LOADING: r"""
        ^\W*(?:loading|searching|fetching)\b(?:\W*$|.{0,30}(?:…|\.\.\.)$|\ results) | please\ wait
      | (?:enable|requires?|turn\ on)\ javascript | javascript\ (?:is\ )?(?:required|disabled)
      | (?:wird|werden)\ geladen | ^\W*(?:lädt|laden|laddar|laster|indlæser|ladataan)\W*$
      | bitte\ warten | ^\W*(?:chargement|cargando|carregando|caricamento|ładowanie|načítání)\b
      | veuillez\ patienter | yükleniyor | ^\W*(?:загрузка|завантаження)\W*$ | 加[载載]中 | 正在加载
      | 読み込み中 | 로딩\ ?중 | 불러오는\ 중 | جار[يٍ]?\ التحميل | ^\W*memuat\W*$ | đang\ tải
    """,
}

_SENTENCE_END = re.compile(r"[.!。]\s|\s[|–—-]\s")
# Shops say this of goods.
_ON_LABELS = re.compile("temporarily unavailable", re.IGNORECASE)
# A page repeats what was searched for, and that may be any words at all.
_QUOTED = re.compile(r"""["“„«「][^"“”«»」]*["“”»」]""")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Most runs never need these, so they are compiled on first use."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def _says(pattern: str, text: str) -> bool:
    return len(text) <= LONGEST_NOTICE and bool(_compiled(pattern).search(_QUOTED.sub("", text)))


def says_no_results(text: str) -> bool:
    """Whether a text says that a list is empty.

    >>> says_no_results("Leider keine Treffer."), says_no_results("Much Ado About Nothing")
    (True, False)
    """
    return _says(_NO_RESULTS, text)


def is_only_a_refusal(text: str) -> bool:
    """Whether a value is little else than a block's or an error's words. One that has them is not.

    >>> is_only_a_refusal("Access Denied"), is_only_a_refusal("Why is access denied on Linux?")
    (True, False)
    """
    if len(text) > LONGEST_NOTICE or not any(map(str.isalpha, text)) or _ON_LABELS.match(text):
        return False
    patterns = (_compiled(pattern) for why, pattern in _OBSTACLES.items() if why != _LOADING)
    first = _SENTENCE_END.split(text, maxsplit=1)[0]
    found = (one for pattern in patterns for one in pattern.finditer(first))
    return 2 * sum(len(one[0]) for one in found) > len(first)


def obstacle_in(text: str) -> str | None:
    """Return why the content is missing, if the text tells of a block, an error or a wait.

    >>> obstacle_in("Too many requests."), obstacle_in('No results for "captcha"')
    ('the site refused the request', None)
    """
    return next((why for why, pattern in _OBSTACLES.items() if _says(pattern, text)), None)
