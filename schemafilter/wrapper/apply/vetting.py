"""Decides whether what was found on a page may be believed, and what the user must be told."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from schemafilter.align.siblings import holder_of
from schemafilter.pages.ending import has_its_end, unclosed_in
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.values.notices import obstacle_in
from schemafilter.wrapper.apply.assembly import Record
from schemafilter.wrapper.apply.emptiness import Vacancy
from schemafilter.wrapper.apply.identity import Surroundings, Values
from schemafilter.wrapper.apply.leftovers import Leftovers
from schemafilter.wrapper.apply.locating import Found
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.apply.patterns import REQUIRED
from schemafilter.wrapper.apply.reading import Reading, Remark, quote
from schemafilter.wrapper.columns import shown_names
from schemafilter.wrapper.model import Ancestor, WrapperFile

SAME_SITE = 0.5
"""A page of the site has this share of its names or phrases. Other sites' pages stay below 0.3."""
PLAIN_FIT = 0.8
"""A page with this share of the usual fields, in their usual forms, needs no closer look."""
PASSING = 0.5
"""Of a site's own further values, its classifiers accept far more than this share."""
CONVINCING = 0.75
"""The share that must pass where the records' markup does not vouch for them."""
NO_RESULTS_FIT = 0.25
"""An empty page fits, but less well than it would fit a wrapper that finds records on it."""
FEWEST_COMPARED = 3
"""Of fewer records, most may lack a field by chance."""
MOST_NAMED = 5

_CUT_OFF = "as after an interrupted download"


class Vetter:
    def __init__(self, data: WrapperFile) -> None:
        self._data = data
        self.surroundings = Surroundings(data)
        self.values = Values(data)
        self.leftovers = Leftovers(data, self.values)
        usual = {field.name for field in data.fields if field.fill >= REQUIRED}
        self._usual = {name: shown for name, shown in shown_names(data).items() if name in usual}

    def list_in_place(self, page: Page, found: list[Found]) -> Reading:
        """Judge records that are where the wrapper expects them."""
        reading = Reading(found=found)
        if not self.surroundings.are_in(page.markup):
            share = self.surroundings.share_on(page, SAME_SITE)
            if share is None or share < SAME_SITE:
                if not self._are_plausible(found, share):
                    return self._misfit(page, "its values are unlike this wrapper's")
                if share is not None:
                    text = "the page around the list is not as it was learned"
                    reading.remarks.append(Remark("changed", text))
        return self._completed(page, reading)

    def _are_plausible(self, found: Sequence[Found], share: float | None) -> bool:
        if share is None and self.values.have_their_forms(found[:1]) >= PLAIN_FIT:
            return True
        if (self.surroundings.content_share_on(_nodes_of(found)) or 0) >= CONVINCING:
            return True
        return self.values.pass_their_classifiers(found) >= (
            CONVINCING if share is not None else PASSING / 2
        )

    def list_not_in_place(self, page: Page, search: Callable[[], list[Found]]) -> Reading:
        """Tell an empty list from a withheld one, and from one that ``search`` finds elsewhere."""
        path, vacancy = self._data.locator.paths[0], Vacancy(self._data.locator, page)
        share = self.surroundings.share_on(page, SAME_SITE)
        is_own = share is None or share >= SAME_SITE
        is_cut = bool(unclosed_in(page))
        if is_own and vacancy.statement and not is_cut and not vacancy.obstacle():
            if vacancy.is_bare:
                return Reading(fit=NO_RESULTS_FIT)
            # What else it shows would be suggestions. An old wrapper cannot tell that it is news.
            if vacancy.has_list or self._data.locator.phrases:
                return _perhaps_empty(vacancy.statement)
        found = search()
        if found and self._is_the_list(found, share, vacancy):
            text = f"the list has moved from {_selector(path)} to {_place_of(found[0].nodes[0])}"
            return self._completed(
                page, Reading(found=found, moved=True, remarks=[Remark("moved", text)])
            )
        if is_cut:
            return _withheld(f"it ends before any whole record, {_CUT_OFF}")
        if is_own and not vacancy.obstacle():
            if message := vacancy.message():
                return _perhaps_empty(message)
            if vacancy.is_blank:
                if not vacancy.may_be_filled_later:
                    return Reading(fit=NO_RESULTS_FIT)
                return _withheld(
                    f"the list under {_selector(path)} is empty, and nothing says that there are no"
                    " results. If scripts fill it, save the page with: schemafilter capture URL"
                )
        state = "has changed" if vacancy.has_list else "is gone"
        where = f"the list under {_selector(path)} {state}"
        return self.misfit(page, f"no records fit this wrapper ({where})")

    def _is_the_list(self, found: Sequence[Found], share: float | None, vacancy: Vacancy) -> bool:
        """Away from its path, a list needs both the site's surroundings and its own values."""
        is_marked = (self.surroundings.content_share_on(_nodes_of(found)) or 0) >= CONVINCING
        if share is None:
            is_own = is_marked or len(found) > 2
        else:
            # A site with few names outside its list may lose them all when the list moves.
            is_own = share >= SAME_SITE or (
                is_marked and len(self.surroundings.frame) <= MOST_NAMED
            )
        if not is_own or (not is_marked and vacancy.obstacle()):
            return False
        return self.values.pass_their_classifiers(found) >= (PASSING if is_marked else CONVINCING)

    def whole_page(self, page: Page, found: Found) -> Reading:
        """Judge a page that is one record."""
        if not has_its_end(page.markup) and _is_cut_short(page, found):
            return _withheld(f"it ends in the middle of its record, {_CUT_OFF}")
        if found.fit < self._data.locator.least_fit:
            return self._misfit(page, f"it has {found.fit:.0%} of the usual fields")
        reading = Reading(found=[found])
        is_plain = self._is_plain(found) and self.surroundings.are_in(page.markup)
        if not (is_plain or self._is_own(page, found)):
            return self._misfit(page, "its values are unlike this wrapper's")
        self._add_labels(reading)
        return reading

    def _is_own(self, page: Page, found: Found) -> bool:
        share = self.surroundings.share_on(page, SAME_SITE)
        content = self.surroundings.content_share_on([page.body])
        is_site, is_whole = share is None or share >= SAME_SITE, found.fit >= PLAIN_FIT
        is_marked = (content or 0) >= CONVINCING
        if not is_site and not self._data.template.slots():
            return False  # Any site has a heading and embedded data for its selectors to find.
        if is_marked and is_whole:
            return True
        # An error page puts its notice where the title or the first text would be.
        texts = [hit.value for hit in found.match.hits if hit.value and not hit.attribute]
        if any(map(obstacle_in, texts[:2])):
            return False
        if is_marked or (is_site and content is None and self._is_plain(found)):
            return True
        passing = self.values.pass_their_classifiers([found])
        is_likely = is_site and (is_whole or content is None)
        return passing > PASSING if is_likely else passing >= CONVINCING

    def _is_plain(self, found: Found) -> bool:
        return found.fit >= PLAIN_FIT and self.values.have_their_forms([found]) >= PLAIN_FIT

    def _misfit(self, page: Page, why: str) -> Reading:
        return self.misfit(page, f"the page does not fit this wrapper ({why})")

    def misfit(self, page: Page, reason: str) -> Reading:
        """Refuse a page, and add what it says of itself if it is blocked or has not loaded."""
        obstacle = Vacancy(self._data.locator, page).obstacle()
        return Reading(
            misfit=f"{reason}: {obstacle}" if obstacle else reason, is_withheld=bool(obstacle)
        )

    def _completed(self, page: Page, reading: Reading) -> Reading:
        """Take off a record that is cut short, and remark on what the wrapper leaves behind."""
        if not has_its_end(page.markup):
            _mind_the_end(page, reading)
            if not reading.found:
                return _withheld(f"it ends in the middle of its first record, {_CUT_OFF}")
        if not reading.cut and (spare := self.leftovers.records_beside(reading.found)):
            total = len(spare) + len(reading.found)
            text = f"the wrapper leaves out {len(spare)} of {total} items that look like records"
            example = quote(spare[0].text)
            reading.remarks.append(Remark("records", f"{text}, such as {example}", size=len(spare)))
        self._add_labels(reading)
        if not any(remark.kind in ("records", "labels") for remark in reading.remarks):
            for markup, texts in list(self.leftovers.unread_in(reading.found).items())[:1]:
                text = f"no field takes the {markup} that its records have: {quote(texts[0])}"
                reading.remarks.append(Remark("unread", text))
        return reading

    def changed_columns(self, pairer: Pairer) -> Iterator[Remark]:
        tables = ((row, headers) for (row, _), headers in pairer.headers.items())
        for new, old in list(self.leftovers.headers_in(tables).items())[:MOST_NAMED]:
            if old:
                yield Remark("columns", f"the column {quote(old)} is now headed {quote(new)}")
            else:
                yield Remark("columns", f"the wrapper has no field for the column {quote(new)}")

    def emptied_fields(self, records: Sequence[Record]) -> Iterator[Remark]:
        """Name the fields that nearly all learned records had, and that most of these lack."""
        for name, column in self._usual.items() if len(records) >= FEWEST_COMPARED else ():
            empty = [bool(record[name]) for record in records].count(False)
            if 2 * empty > len(records) and not self._was_often_empty(name):
                text = (
                    f"{column} is empty in {empty} of {len(records)} records, though it seldom was"
                )
                yield Remark("empty", text, column)

    def _was_often_empty(self, name: str) -> bool:
        """A field's fill is that in the schema tree. The baseline has what the wrapper gave."""
        fields = (self._data.expects or {}).get("fields", {})
        return bool(fields.get(name, {}).get("usual", {}).get("missing", 0) > 1 - REQUIRED)

    def _add_labels(self, reading: Reading) -> None:
        if labels := self.leftovers.labels_in(reading.found):
            named = ", ".join(map(quote, labels[:MOST_NAMED])) + ", …" * (len(labels) > MOST_NAMED)
            reading.remarks.append(Remark("labels", f"the wrapper has no field for {named}"))


def _is_cut_short(page: Page, found: Found) -> bool:
    """Whether the page stops at a value, or before all of them have come."""
    values = tuple(hit.value for hit in found.match.hits if hit.value)
    return bool(unclosed_in(page)) and (found.fit < 1 or page.body.text.endswith(values))


def _mind_the_end(page: Page, reading: Reading) -> None:
    unclosed, (*whole, last) = unclosed_in(page), reading.found
    holder = holder_of(last.nodes[0])
    if not unclosed or holder is None:
        return
    lacks_a_sibling = holder.element in unclosed and len(last.nodes) < min(
        (len(one.nodes) for one in whole), default=0
    )
    if lacks_a_sibling or any(one.element in unclosed and not one.is_text for one in last.nodes):
        reading.found = whole
    elif holder.element not in unclosed[:-1] or unclosed[-1].tag == "tbody":
        if holder.element in unclosed or not _has_text_after(last.nodes[-1]):
            text = "the page stops at the end of a record, so further ones may be missing"
            reading.remarks.append(Remark("unclosed", text))
        return
    count = len(reading.found)
    reading.cut = (
        f"it ends in the middle of record {count + 1}, {_CUT_OFF}. Only the whole records are taken"
    )


def _has_text_after(node: Node) -> bool:
    for one in (node, *node.ancestors()):
        siblings = one.parent.children if one.parent else [one]
        if any(later.text for later in siblings[siblings.index(one) + 1 :]):
            return True
    return False


def _withheld(reason: str) -> Reading:
    return Reading(misfit=reason, is_withheld=True)


def _perhaps_empty(message: str) -> Reading:
    remark = Remark("unsure", f"it says {quote(message)}, which is taken to mean no results")
    return Reading(fit=NO_RESULTS_FIT, remarks=[remark])


def _nodes_of(found: Sequence[Found]) -> list[Node]:
    return [node for one in found[:MOST_NAMED] for node in one.nodes]


def _selector(path: list[Ancestor]) -> str:
    step = next((one for one in reversed(path) if one.id or one.classes), path[-1])
    return f"{step.tag}#{step.id}" if step.id else ".".join((step.tag, *step.classes[:2]))


def _place_of(record: Node) -> str:
    """The last two named elements above a record."""
    above = [
        Ancestor(tag=one.tag, id=one.get("id") or "", classes=list(one.classes))
        for one in record.ancestors()
    ]
    named = [one for one in above if one.id or one.classes][:2] or above[:1]
    return " ".join(_selector([one]) for one in reversed(named))
