"""Researchers' Markdown as HTML that can hold no script, link or image."""

from functools import cache, lru_cache

from markdown_it import MarkdownIt


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "list", "heading", "newline", "escape"])


@lru_cache(maxsize=4096)
def as_html(text: str) -> str:
    """Render paragraphs, lists, headings and emphasis. Everything else stays text."""
    html: str = _markdown().render(text)
    return html
