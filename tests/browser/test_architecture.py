"""The designer's numbers, against torch running the code that it shows."""

import io
import itertools
import random
import re

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from cnnbook.geometry import shape_text, summarize
from cnnbook.widgets.architecture import PRESETS, Architecture

ADD = "Add a layer below"
TABLE = ".arch-table:not(.arch-aside)"
ROWS = """lines => lines.map(line => Object.fromEntries(
    [...line.children].map(cell => [cell.dataset.column, cell.textContent])))"""


@pytest.fixture(scope="module")
def widget():
    return Architecture()


def number(text):
    return int(text.replace(",", "") or 0)


def line(root, name):
    return root.locator(TABLE).get_by_role("button", name=re.compile(rf"^{name}\b"))


def press(root, name):
    root.get_by_role("button", name=name, exact=True).click()


def fill(root, **settings):
    for name, value in settings.items():
        root.get_by_label(name, exact=True).fill(str(value))


def tab_stops(start, count):
    """The names of what the Tab key reaches from `start`."""
    start.focus()
    names = []
    for _ in range(count):
        start.page.keyboard.press("Tab")
        focused = start.page.locator(":focus")
        name = focused.evaluate("e => e.ariaLabel ?? e.firstChild.textContent")
        names.append(" ".join(name.split()))
    return names


def checked_network(root):
    """Run the code on show, compare every number on show with it, and return its network."""
    expect(root.locator('[aria-busy="true"]')).to_have_count(0)
    first, *rows, total = root.locator(f"{TABLE} .arch-line").evaluate_all(ROWS)
    shape, names = tuple(map(int, first["shape"].split(" × "))), {}
    with torch.device("meta"):
        exec(root.locator(".arch-code").text_content(), names)
        x = torch.empty(1, *shape)
    network, found = names["network"], []
    summary = summarize(network, shape)
    for name, layer in network.named_children():
        with FlopCounterMode(display=False) as counter:
            x = layer(x)
        if not isinstance(layer, nn.ReLU | nn.Tanh | nn.Flatten):
            field = summary.field(name)
            whole = (field.size[0], field.jump[0]) == (shape[1], 0)
            counts = sum(map(torch.numel, layer.parameters())), counter.get_total_flops() // 2
            found.append(
                (shape_text(x.shape[1:]), *counts, "all" if whole else f"{field.size[0]:,}")
            )
    assert found == [
        (row["shape"], number(row["parameters"]), number(row["macs"]), row["field"]) for row in rows
    ]
    assert (total["parameters"], total["macs"]) == (f"{summary.parameters:,}", f"{summary.macs:,}")
    assert f"{summary.parameters:,} parameters" in root.get_by_role("status").text_content()
    return network


def test_presets_give_back_the_modules_they_came_from(page, mount, widget):
    root = mount(page, widget)
    for name, (make, _) in PRESETS.items():
        press(root, name)
        with torch.device("meta"):
            expected = [str(layer) for layer in make() if not isinstance(layer, nn.Dropout)]
        assert list(map(str, checked_network(root))) == expected
        expect(root.get_by_label("kind")).to_be_hidden()
    line(root, "pool2").click()
    expect(root.get_by_label("kind")).to_have_value("max pool")
    expect(root.get_by_label("kind")).to_be_visible()


def test_every_control_changes_the_network(page, mount, widget):
    root = mount(page, widget)
    start = str(checked_network(root))
    fill(root, channels=21, kernel=2, stride=1, padding=3)
    root.get_by_label("activation").select_option("Tanh")
    network = checked_network(root)
    assert (str(network[6]), str(network[7])) == (str(nn.Conv2d(8, 21, 2, 1, 3)), "Tanh()")
    expect(root.locator('[aria-pressed="true"]')).to_have_count(0)
    press(root, ADD)
    root.get_by_label("kind").select_option("global average")
    press(root, "Down")
    assert isinstance(checked_network(root)[9], nn.AdaptiveAvgPool2d)
    press(root, "Up")
    line(root, "pool4").click()
    press(root, "Remove")
    fill(root, units=7)
    line(root, "input").click()
    fill(root, channels=5, side=47)
    network = checked_network(root)
    assert (network[0].in_channels, len(network), network[-1].out_features) == (5, 11, 7)
    root.get_by_text("The same network in PyTorch").click()
    expect(root.locator(".arch-code")).to_be_visible()
    press(root, "Reset")
    assert str(checked_network(root)) == start


def test_generated_windows(page, mount, widget):
    root, draw = mount(page, widget), random.Random(0).randint
    line(root, "pool3").click()
    press(root, "Remove")
    line(root, "input").click()
    fill(root, side=301)
    for name in ["conv1", "pool1", "conv2", "pool2", "conv3"] * 2:
        line(root, name).click()
        kernel = draw(1, 5)
        fill(root, kernel=kernel, stride=draw(1, 3), padding=draw(0, kernel // 2))
        checked_network(root)


def test_impossible_layers_are_explained(page, mount, widget):
    root = mount(page, widget)
    for name, settings, reason in [
        ("conv3", {"kernel": 11}, "a window of 11 does not fit in a map of 8 (10 with padding)"),
        ("pool1", {"padding": 2}, "a padding of 2 is more than half of its window of 2"),
        ("conv1", {"stride": 0}, "“stride” must be a whole number from 1 to 15"),
        ("conv2", {"channels": 2.5}, "“channels” must be a whole number"),
        ("input", {"side": ""}, "“side” must be a whole number"),
        ("fc1", {"units": "1e30"}, "“units” must be a whole number"),
    ]:
        press(root, "Notes' network")
        line(root, name).click()
        fill(root, **settings)
        expect(root.get_by_role("status")).to_contain_text(f"{name} is impossible: {reason}")
        expect(root.locator(".arch-problem")).to_be_visible()
        assert "NaN" not in root.text_content() and "nn." not in root.text_content()
    fill(root, units=3)
    press(root, "Up")
    expect(root.get_by_role("status")).to_contain_text("pool3 is impossible: it needs maps")


def test_the_list_may_be_empty_but_not_endless(page, mount, widget):
    root = mount(page, widget)
    for _ in range(7):
        press(root, "Remove")
    assert len(checked_network(root)) == 0
    press(root, ADD)
    for _ in range(33):
        page.keyboard.press("Enter")
    assert len(checked_network(root)) == 2 * 32


def test_a_preset_forgets_its_edits(page, mount, widget):
    root = mount(page, widget)
    press(root, "AlexNet")
    alexnet = str(checked_network(root))
    line(root, "conv3").click()
    press(root, ADD)
    fill(root, channels=7)
    assert str(checked_network(root)) != alexnet
    press(root, "LeNet-5")
    press(root, "AlexNet")
    assert str(checked_network(root)) == alexnet


def test_the_editor_stays_under_its_layer_through_generated_edits(page, mount, widget):
    root, draws = mount(page, widget), random.Random(1)
    press(root, "VGG-16")
    lines = root.locator(f"{TABLE} .arch-step")
    lines.nth(5).click()
    for _ in range(40):
        usable = root.locator(".arch-editor button:enabled").all()
        draws.choice([*usable, lines.nth(draws.randrange(lines.count()))]).click()
        expect(root.locator('[aria-busy="true"]')).to_have_count(0)
        parts = root.locator(f"{TABLE} :is(.arch-editor, .arch-step)")
        *tops, editor = parts.evaluate_all("all => all.map(part => part.offsetTop)")
        opened = lines.evaluate_all("all => all.map(each => each.ariaExpanded)")
        assert opened.count("true") == 1
        tops.insert(opened.index("true") + 1, editor)
        assert all(above < below for above, below in itertools.pairwise(tops))
        names = lines.locator("b").all_text_contents()
        convolutions = [name for name in names if name.startswith("conv")]
        assert convolutions == [f"conv{n + 1}" for n in range(len(convolutions))]


def test_lines_outside_the_window_follow_an_edit(new_page, mount, widget):
    page = new_page(viewport={"width": 1100, "height": 400})
    root = mount(page, widget)
    press(root, "VGG-16")
    line(root, "input").click()
    expect(line(root, "pool5")).not_to_be_in_viewport()
    fill(root, side=100)
    assert checked_network(root)[32].in_features == 512 * 3 * 3


def test_lines_in_the_window_do_not_wait(new_page, mount, widget):
    root = mount(new_page(viewport={"width": 1100, "height": 600}), widget)
    press(root, "VGG-16")
    line(root, "input").click()
    root.get_by_label("side").press("ArrowUp")
    expect(line(root, "conv2")).to_be_in_viewport()
    shown = root.get_by_label("side").evaluate(
        """side => {
          side.value = 96;
          side.dispatchEvent(new Event("input"));
          return side.closest(".arch-table").textContent;
        }"""
    )
    assert shown.count("64 × 96 × 96") == 2


def test_a_kind_offers_only_its_settings_and_moves_no_line(page, mount, widget):
    root = mount(page, widget)
    line(root, "pool3").click()
    place = line(root, "fc1").bounding_box()
    for kind, settings in {
        "convolution": ["channels", "activation", "kernel", "stride", "padding"],
        "max pool": ["kernel", "stride", "padding"],
        "global average": [],
        "dense": ["units", "activation"],
    }.items():
        root.get_by_label("kind").select_option(kind)
        assert tab_stops(line(root, "input"), len(settings) + 3)[1:] == ["kind", *settings, ADD]
        expect(root.locator(".arch-editor label:visible")).to_have_count(len(settings) + 1)
        assert root.locator(f"{TABLE} .arch-step").last.bounding_box() == place
        checked_network(root)


def test_the_profile_has_a_slab_for_each_tensor(page, mount, widget):
    root = mount(page, widget)
    press(root, "VGG-16")
    line(root, "pool2").click()

    def slabs(*parts):
        paths = "".join(root.locator(f".arch-{part}").get_attribute("d") for part in parts)
        found = re.findall(r"M(\d+) -\d+H(\d+)V(\d+)", paths)
        return sorted(tuple(map(int, numbers)) for numbers in found)

    every = slabs("input", "conv", "pool", "fc")
    assert (len(every), len(slabs("conv")), len(slabs("fc"))) == (22, 13, 3)
    assert all(before[1] < after[0] for before, after in itertools.pairwise(every))
    assert slabs("chosen") == [every[6]]
    sides = [112, 56, 28, 14, 7]
    halves = [half for _, _, half in slabs("pool")]
    assert halves == pytest.approx([every[0][2] * (side / 224) ** 0.5 for side in sides], abs=1)


def test_only_one_presets_table_is_there_for_the_reader(page, mount, widget):
    root = mount(page, widget)
    expect(root.locator(".arch-aside .arch-step").filter(has_text="conv13")).to_have_count(1)
    session = page.context.new_cdp_session(page)
    nodes = session.send("Accessibility.getFullAXTree")["nodes"]
    spoken = [node["name"]["value"] for node in nodes if "name" in node and not node["ignored"]]
    assert "conv3 3×3" in " ".join(spoken) and "conv4" not in " ".join(spoken)
    stops = tab_stops(root.get_by_role("button", name="VGG-16"), 12)
    assert (stops[0], stops[-2:]) == ("conv3 3×3", ["Remove", "The same network in PyTorch"])


def test_keyboard(page, mount, widget):
    root = mount(page, widget)
    line(root, "conv1").focus()
    for key in ("Enter", "Tab", "Tab", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    assert checked_network(root)[0].out_channels == 6


def test_arrow_keys_choose_a_line(page, mount, widget):
    root = mount(page, widget)
    line(root, "conv3").focus()
    for key, name in [
        ("ArrowUp", "pool2"),
        ("Control+ArrowUp", "pool2"),
        ("End", "fc1"),
        ("ArrowDown", "fc1"),
        ("Home", "input"),
        ("ArrowUp", "input"),
        ("ArrowDown", "conv1"),
    ]:
        page.keyboard.press(key)
        expect(line(root, name)).to_be_focused()
        expect(root.get_by_role("status")).to_contain_text(f"The output of {name} ")
    assert tab_stops(root.get_by_role("button", name="VGG-16"), 2) == ["conv1 3×3", "kind"]
    page.keyboard.press("Shift+Tab")
    expect(line(root, "conv1")).to_be_focused()


def test_the_focus_ring_goes_all_round_a_line(page, mount, widget):
    root = mount(page, widget)
    line(root, "conv3").focus()
    page.keyboard.press("ArrowUp")
    pixels = np.asarray(Image.open(io.BytesIO(line(root, "pool2").screenshot())), dtype=int)
    is_orange = pixels[..., 0] - pixels[..., 2] > 150
    assert all(edge.mean() > 0.8 for edge in (*is_orange[[2, -3]], *is_orange.T[[1, -2]]))


@pytest.mark.parametrize("width", [320, 375, 620, 660, 1100])
def test_no_two_controls_overlap(new_page, mount, widget, width):
    root = mount(new_page(viewport={"width": width, "height": 900}), widget)
    for name in ("input", "conv1", "fc1"):
        line(root, name).click()
        controls = root.locator(".arch-editor :is(input, select, button):visible").all()
        boxes = [control.bounding_box() for control in controls]
        assert all(box["width"] >= 32 and box["x"] + box["width"] < width for box in boxes)
        for first, second in itertools.combinations(boxes, 2):
            is_beside = first["x"] + first["width"] <= second["x"]
            assert is_beside or first["y"] + first["height"] <= second["y"]


def test_touch_on_a_phone(phone, mount, widget):
    root = mount(phone, widget)
    root.get_by_role("button", name="VGG-16").tap()
    line(root, "conv2").tap()
    expect(root.get_by_role("status")).to_contain_text("conv2 is 64 × 224 × 224")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375
