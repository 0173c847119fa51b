import numpy as np
import pytest
import torch
import torch.nn.functional as F
from playwright.sync_api import expect

from cnnbook.widgets.convolution import KERNELS, SOBEL, Convolution
from tests.support.browser import centre, colours, drag_finger, drag_mouse, grid, shown


@pytest.fixture(scope="module")
def widget():
    return Convolution()


def by_torch(image, kernel, **options):
    image, kernel = (torch.tensor(np.array(a), dtype=torch.float32) for a in (image, kernel))
    return F.conv2d(image.view(1, 1, 28, 28), kernel[None, None], **options)[0].numpy()


def press(root, group, name):
    root.get_by_role("group", name=group, exact=True).get_by_role("button", name=str(name)).click()


def test_every_preset_matches_torch(page, mount, widget):
    root = mount(page, widget)
    for name, image in widget.images.items():
        press(root, "image", name)
        for title, kernel in KERNELS.items():
            root.get_by_label("kernel", exact=True).select_option(title)
            assert np.allclose(shown(root, "map"), by_torch(image, kernel), atol=1e-5)


def test_stride_padding_and_relu_match_torch(page, mount, widget):
    root = mount(page, widget)
    root.get_by_label("ReLU").check()
    for stride, padding in np.ndindex(3, 3):
        press(root, "stride", stride + 1)
        press(root, "padding", padding)
        expected = by_torch(widget.images["seven"], SOBEL, stride=stride + 1, padding=padding)
        assert shown(root, "map") == pytest.approx(expected.clip(0), abs=1e-5)


def test_the_canvas_is_red_where_positive_and_blue_where_negative(page, mount, widget):
    painted = colours(mount(page, widget), "map").astype(int)
    expected = by_torch(widget.images["seven"], SOBEL)[0]
    strong = abs(expected) > 0.5
    assert (np.sign(painted[..., 0] - painted[..., 2]) == np.sign(expected))[strong].all()


def test_a_typed_weight_counts_and_reset_restores_it(page, mount, widget):
    root = mount(page, widget)
    before, kernel = shown(root, "map"), SOBEL.copy()
    kernel[0, 1] = -2.5
    root.get_by_label("weight in row 1, column 2").fill("-2.5")
    assert np.allclose(shown(root, "map"), by_torch(shown(root, "image"), kernel), atol=1e-5)
    assert not np.allclose(shown(root, "map"), before)
    root.get_by_role("button", name="Reset").click()
    assert np.array_equal(shown(root, "map"), before)


@pytest.mark.parametrize(("device", "drag"), [("page", drag_mouse), ("phone", drag_finger)])
def test_drawing_and_erasing(request, mount, widget, device, drag):
    page = request.getfixturevalue(device)
    root = mount(page, widget)
    press(root, "image", "blank")
    drag(page, [centre(root, "image", 22, 9), centre(root, "image", 4, 9)])
    image = shown(root, "image")
    assert image[0, 4:23, 9].all() and image.sum() == 2 * 20
    assert np.allclose(shown(root, "map"), by_torch(image, SOBEL))
    assert page.evaluate("scrollY") == 0
    press(root, "tool", "erase")
    drag(page, [centre(root, "image", 22, 9), centre(root, "image", 4, 9)])
    assert not shown(root, "image").any()


def test_the_keyboard_draws_and_points(page, mount, widget):
    root = mount(page, widget)
    press(root, "image", "blank")
    grid(root, "image").press("Space")
    assert shown(root, "image")[0, 14:16, 14:16].all()
    page.mouse.move(*centre(root, "map", 13, 11))
    grid(root, "map").press("ArrowRight")
    value = by_torch(shown(root, "image"), SOBEL)[0, 13, 12]
    assert value != 0
    expect(root.get_by_role("status")).to_contain_text(
        f"column 12 of the map, the nine products add up to {value:g}."
    )
    grid(root, "image").press("Delete")
    assert not shown(root, "image").any()


def test_the_nine_products_are_those_under_the_window(page, mount, widget):
    root = mount(page, widget)
    page.mouse.move(*centre(root, "map", 12, 16))
    root.get_by_role("button", name="Step").click()
    texts = root.locator(".cw-products b").all_text_contents()
    expected = SOBEL * widget.images["seven"][12:15, 17:20]
    assert [float(t.replace("−", "-")) for t in texts] == pytest.approx(expected.ravel(), abs=0.006)


def test_the_slide_fills_the_map_in_order(page, mount, widget):
    page.clock.install()
    root = mount(page, widget)
    press(root, "stride", 3)
    whole = shown(root, "map")
    root.get_by_role("button", name="Slide").click()
    page.clock.run_for(9_000)
    assert np.array_equal(shown(root, "map")[0, :3], whole[0, :3])
    assert whole[0, -1].any() and not shown(root, "map")[0, -1].any()
    page.clock.run_for(12_000)
    assert np.array_equal(shown(root, "map"), whole)
    expect(root.get_by_role("button", name="Slide")).to_be_visible()


def test_reduced_motion_offers_steps_alone(new_page, mount, widget):
    root = mount(new_page(reduced_motion="reduce"), widget)
    expect(root.get_by_role("button", name="Step")).to_be_visible()
    expect(root.get_by_role("button", name="Slide")).to_have_count(0)
