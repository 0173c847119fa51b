"""Reset leaves a small widget as it was when the page opened, whatever the reader has done."""

import pytest
from playwright.sync_api import expect

from tests.support.sites import SMALL_WIDGETS, WITH_SMALL_WIDGETS

# All that a reader sees, but the keyboard's cursors and the designer's tables that are put aside.
APPEARANCE = """root => [...root.querySelectorAll("*")]
  .filter((node) => node.checkVisibility({ visibilityProperty: true }))
  .filter((node) => node.getBoundingClientRect().height)
  .filter((node) => !node.closest(".cw-cursor, .cw-pad circle"))
  .filter((node) => node.matches("canvas, input, select") || !node.querySelector("*"))
  .map((node) => [
    node.textContent, node.value, node.checked, node.disabled, node.ariaPressed,
    node.getAttribute("class"), node.style.cssText.split(";").map((rule) => rule.trim()).sort(),
    node.getAttribute("d"), node.getAttribute("cx"), node.toDataURL?.(),
  ])"""
CLICKED = "[type=checkbox], summary, button:not(.arch-aside *, .cw-header *)"
KEYED = "select, [data-mosaic], input:not([type=checkbox])"


def appearance(root):
    expect(root.locator('[aria-busy="true"]')).to_have_count(0)
    return root.evaluate(APPEARANCE)


def actions(root):
    """Work one control after another, and yield each once it has been used."""
    for control in root.locator(CLICKED).all():
        if control.is_visible():
            control.click()
            yield control
    for control in root.locator(KEYED).filter(visible=True).all():
        for key in ("ArrowDown", "PageUp", "PageUp"):
            control.press(key)
        yield control


def scribble(root):
    for surface in root.locator("[data-grid][tabindex], .cw-pad").all()[:2]:
        surface.click(position={"x": 20, "y": 20})


@pytest.mark.parametrize("chapter", WITH_SMALL_WIDGETS, ids=lambda page: page.stem)
def test_reset_undoes_each_control(page, resnet_site, chapter):
    resnet_site.visit(page, chapter.name)
    roots = page.locator(SMALL_WIDGETS).all()
    assert roots
    for root in roots:
        reset = root.get_by_role("button", name="Reset")
        reset.hover()
        expect(root.get_by_role("status")).not_to_be_empty()
        opening = appearance(root)
        scribble(root)
        scribbled = appearance(root)
        reset.click()
        changes = 0
        for control in actions(root):
            changes += appearance(root) != opening
            reset.click()
            assert appearance(root) == opening, control
            scribble(root)  # a tool that was left on "erase" shows only now
            assert appearance(root) == scribbled, control
            reset.click()
        assert changes >= 3
