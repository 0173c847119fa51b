"""The designer's numbers, against torch running the code that it shows."""

import random
import re

import pytest
import torch
from playwright.sync_api import expect
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from cnnbook.geometry import shape_text, summarize
from cnnbook.widgets.architecture import PRESETS, Architecture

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


def checked_network(root):
    """Run the code on show, compare every number on show with it, and return its network."""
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
    press(root, "Add a layer below")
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
    press(root, "Add a layer below")
    for _ in range(33):
        page.keyboard.press("Enter")
    assert len(checked_network(root)) == 2 * 32


def test_a_preset_forgets_its_edits(page, mount, widget):
    root = mount(page, widget)
    press(root, "AlexNet")
    alexnet = str(checked_network(root))
    line(root, "conv3").click()
    press(root, "Add a layer below")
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
        parts = root.locator(f"{TABLE} :is(.arch-editor, .arch-step)")
        classes = parts.evaluate_all("all => all.map(part => part.className)")
        current = lines.evaluate_all("all => all.findIndex(each => each.ariaExpanded === 'true')")
        assert classes.index("arch-editor") == current + 1
        names = lines.locator("b").all_text_contents()
        convolutions = [name for name in names if name.startswith("conv")]
        assert convolutions == [f"conv{n + 1}" for n in range(len(convolutions))]


def test_only_one_presets_table_is_there_for_the_reader(page, mount, widget):
    root = mount(page, widget)
    expect(root.locator(".arch-aside .arch-step").filter(has_text="conv13")).to_have_count(1)
    session = page.context.new_cdp_session(page)
    nodes = session.send("Accessibility.getFullAXTree")["nodes"]
    spoken = [node["name"]["value"] for node in nodes if "name" in node and not node["ignored"]]
    assert "conv3 3×3" in " ".join(spoken) and "conv4" not in " ".join(spoken)
    line(root, "fc1").focus()
    page.keyboard.press("Tab")
    expect(root.get_by_text("The same network in PyTorch")).to_be_focused()


def test_keyboard(page, mount, widget):
    root = mount(page, widget)
    line(root, "conv1").focus()
    for key in ("Enter", "Tab", "Tab", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    assert checked_network(root)[0].out_channels == 6


def test_touch_on_a_phone(phone, mount, widget):
    root = mount(phone, widget)
    root.get_by_role("button", name="VGG-16").tap()
    line(root, "conv2").tap()
    expect(root.get_by_role("status")).to_contain_text("conv2 is 64 × 224 × 224")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375
