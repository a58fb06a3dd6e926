"""The page on a phone, on paper and in a dark theme."""

import pytest
from jupyterlab_driver import chromium

from olslab import review
from olslab.datasets import design_review as example

pytestmark = pytest.mark.browser
A4_WIDTH = 688  # In CSS pixels, between the page's margins.
NAMES = {
    "distance_km": "配送センターから顧客までの道路距離（キロメートル）" * 2,
    "parcels": "n" * 50,
    "minutes": "total_minutes_from_dispatch_until_customer_signed_",
}
# Text that leaves the page, and numbers that are broken over two lines.
LOST = """() => {
  const lost = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    range.selectNodeContents(node);
    const boxes = [...range.getClientRects()], isNumber = /^[-+.,e\\d]+$/.test(node.data);
    if (boxes.some(box => box.right > innerWidth || box.left < 0) || (isNumber && boxes.length > 1))
      lost.push(node.data);
  }
  return lost;
}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    frame, new = (
        own.rename(columns=NAMES) for own in (example.quick_regression(), example.new_orders())
    )
    for own in frame, new:
        own[NAMES["distance_km"]] *= -1e-7
    file = tmp_path_factory.mktemp("review") / "review.html"
    review(frame, NAMES["minutes"], new_data=new).to_html(file)
    with chromium() as browser:
        page = browser.new_page()
        page.goto(file.as_uri())
        yield page


@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("print", A4_WIDTH)])
def test_no_number_is_lost(page, media, width):
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate(LOST) == []
    assert page.evaluate("[...document.images].every(own => own.naturalWidth > 0)")


def test_passed_checks_print_with_their_figures(page):
    figures = page.locator(".passed img").all()
    page.emulate_media(media="screen")
    assert len(figures) > 5 and not any(own.is_visible() for own in figures)
    page.locator("summary").first.click()
    assert figures[0].is_visible()
    page.emulate_media(media="print")
    assert all(own.is_visible() for own in figures)


def test_it_follows_a_dark_theme_except_on_paper(page):
    def is_light(media):
        page.emulate_media(media=media, color_scheme="dark")
        colour = page.locator("h2").first.evaluate("own => getComputedStyle(own).color")
        return int(colour.removeprefix("rgb(").split(",")[0]) > 128

    assert is_light("screen") and not is_light("print")
