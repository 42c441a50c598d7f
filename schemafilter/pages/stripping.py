"""The stretches of a page's source that are not markup."""

RAW_TEXT = (
    rb"!--[^<>]*+(?!(?<=--)>).*?(?:-->|\Z)"
    rb"|(?i:script)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:script)|\Z)"
    rb"|(?i:style)(?=[\s>])[^<>]*+(?<!/)>.*?(?:</(?i:style)|\Z)"
)
"""After a ``<``: a comment, script or style, in which what looks like a tag is none."""
