"""The whole book, built once in each edition, and served under a sub-path as GitHub Pages does."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from cnnbook.publishing.sources import book_root, list_pages
from tests.support.browser import serving

PAGES = list_pages(book_root())
CHAPTERS = [page for page in PAGES if page.chapter is not None]
SMALL_WIDGETS = '[data-widget]:not([data-widget="photo-lab"])'
WITH_SMALL_WIDGETS = [
    page for page in CHAPTERS if re.search(r"cnnbook\.widgets\.(?!lab|photo_lab)", page.read())
]


@dataclass
class Site:
    folder: Path
    address: str

    def visit(self, page, name):
        """Open a page, and scroll through it so that everything lazy has loaded."""
        page.goto(f"{self.address}/{name}.html")
        page.evaluate(
            """async () => {
              for (const lazy of document.querySelectorAll(".widget-host, img[loading]")) {
                lazy.scrollIntoView({ behavior: "instant" });
                await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
              }
            }"""
        )
        page.wait_for_function("!document.querySelector('.widget-host:not(.alive)')")
        page.wait_for_function("[...document.images].every(i => i.complete || !i.offsetParent)")
        page.evaluate("scrollTo({ top: 0, behavior: 'instant' })")

    def html(self, name):
        return (self.folder / f"{name}.html").read_text(encoding="utf-8")


@contextmanager
def built(parent, *options, **variables):
    command = [sys.executable, "-m", "cnnbook", "build", "--out", parent / "fork", *options]
    subprocess.run(command, check=True, env={**os.environ, **variables}, stdout=2)
    with serving(parent) as address:
        yield Site(parent / "fork", f"{address}/fork")


@pytest.fixture(scope="session")
def resnet_site(tmp_path_factory):
    with built(tmp_path_factory.mktemp("resnet18"), "--network", "resnet18") as site:
        yield site


@pytest.fixture(scope="session")
def alexnet_site(tmp_path_factory, alexnet_checkpoint):
    options = "--network", "alexnet", "--repo", "ada/fork"
    weights = {"CNNBOOK_ALEXNET_WEIGHTS": str(alexnet_checkpoint)}
    with built(tmp_path_factory.mktemp("alexnet"), *options, **weights) as site:
        yield site


@pytest.fixture(params=["resnet_site", "alexnet_site"])
def site(request):
    return request.getfixturevalue(request.param)
