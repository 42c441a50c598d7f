"""Generates small, plain sites with their records, such as a first trial or a test suite uses.

Real pages are large and full of menus. Fitted on those alone, a decision would meet a page of
twenty lines with features far outside anything that it has seen. These sites also show the
ways of writing a value that the real ones have too seldom, such as a count before its label.
"""

from small_sites.data import as_script
from small_sites.lists import list_site, schedule_site, table_site, thread_site
from small_sites.pages import detail_site

__all__ = ["KINDS", "as_script", "detail_site", "list_site"]

KINDS = (
    *(list_site, list_site, detail_site) * 3,
    *(table_site, detail_site) * 2,
    schedule_site,
    *[thread_site] * 2,
    detail_site,
)
"""In turn."""
