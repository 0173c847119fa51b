"""How quickly the small widgets answer, in their chapters, with the processor slowed."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator

from playwright.sync_api import Locator, Page

from benchmarks.browsing import book_in_browser, fresh_page
from benchmarks.rows import Row
from tests.support.sites import SMALL_WIDGETS, WITH_SMALL_WIDGETS

# From the next real input to a control, to the end of the frame that shows its result.
STOPWATCH = """(control, kind) => {
  window.delay = new Promise((done, fail) => {
    addEventListener(kind, (event) => {
      const start = performance.now();
      if (!control.contains(event.target)) fail(new Error("The input missed its control."));
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }, { capture: true, once: true });
  });
}"""
NAME = "control => (control.ariaLabel ?? control.labels?.[0]?.innerText ?? control.innerText)"
VISITS = 4
INPUTS = 6  # for each control, at each visit
DRAGGED = "[data-grid][tabindex], .cw-pad"
KEYED = "[data-mosaic], input:not([type=checkbox]):visible, select:visible"
BUTTONS = "[type=checkbox], button:not(.arch-step)"
LINES = ".arch-table:not(.arch-aside) .arch-step"
Timing = tuple[str, list[float]]  # a control's name, and its delays in milliseconds
Timings = list[Timing]


def measure() -> Iterator[Row]:
    """A shared machine has slow spells, so each control's inputs are spread over several visits."""
    timings: dict[str, list[Timings]] = defaultdict(list)
    with book_in_browser() as (site, browser):
        for chapter in VISITS * WITH_SMALL_WIDGETS:
            page = fresh_page(browser)
            site.visit(page, chapter.name)
            for title, found in _widgets(page):
                timings[title].append(found)
            page.context.close()
    for title, visits in timings.items():
        medians = [
            (statistics.median(delay for _, delays in control for delay in delays), control[0][0])
            for control in zip(*visits, strict=True)
        ]
        delay, name = max(medians)
        yield Row(f"{title}, slowest of {len(medians)}: {name}", delay, "ms", target="50 ms")


def _widgets(page: Page) -> Iterator[tuple[str, Timings]]:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for root in page.locator(SMALL_WIDGETS).all():
        name = root.get_attribute("data-widget")
        yield f"`{name}`", _work(root, root.locator(BUTTONS).all())
        if name == "architecture":
            root.get_by_role("button", name="VGG-16").click()
            line = root.locator(LINES).nth(2)
            line.click()
            buttons = [line, *root.locator(".arch-editor button").all()]
            yield f"`{name}`, editing VGG-16", _work(root, buttons)


def _work(root: Locator, buttons: list[Locator]) -> Timings:
    root.hover()
    root.evaluate("root => root.scrollIntoView({ behavior: 'instant' }) || scrollBy(0, -60)")
    root.page.wait_for_timeout(1500)  # for the page to stop scrolling
    return [
        *_drags(root.locator(DRAGGED).all()),
        *_keys(root.locator(KEYED).all()),
        *_clicks(root.locator(LINES).all()[:7:3]),
        *_clicks(buttons),
    ]


def _drags(surfaces: list[Locator]) -> Iterator[Timing]:
    for surface in surfaces:
        mouse = surface.page.mouse
        mouse.move(*_point(surface, 0.1))
        mouse.down()
        path = [_point(surface, 0.2 + 0.6 * step / INPUTS) for step in range(INPUTS)]
        yield _named(surface, [_time(surface, "pointermove", mouse.move, *xy) for xy in path])
        mouse.up()


def _keys(controls: list[Locator]) -> Iterator[Timing]:
    for control in controls:
        control.focus()
        press = control.page.keyboard.press
        keys = [("ArrowDown", "ArrowUp")[step % 2] for step in range(INPUTS)]
        yield _named(control, [_time(control, "keydown", press, key) for key in keys])


def _clicks(buttons: list[Locator]) -> Iterator[Timing]:
    """Press them in turn, so that each has something to change.

    The turn starts at the first and runs backwards, since the designer's presets close its editor.
    It uses the bare mouse, because a locator's `click` runs Playwright's checks inside the event.
    """
    turn = buttons[:1] + buttons[:0:-1]
    rounds = [
        [_time(button, "click", button.page.mouse.click, *_point(button, 0.5)) for button in turn]
        for _ in range(INPUTS)
    ]
    for index, button in enumerate(turn):
        yield _named(button, [each[index] for each in rounds])


def _point(control: Locator, share: float) -> tuple[float, float]:
    box = control.bounding_box()
    assert box is not None
    return box["x"] + share * box["width"], box["y"] + share * box["height"]


def _time(control: Locator, event: str, act: Callable[..., None], *details: object) -> float:
    control.evaluate(STOPWATCH, event)
    act(*details)
    control.page.wait_for_timeout(120)
    return float(control.page.evaluate("delay"))


def _named(control: Locator, delays: list[float]) -> Timing:
    return control.evaluate(NAME).split(". ")[0].split("\n")[0], delays
