from servers import serving
from tiny import TEXTS, named_model
from transformers import pipeline


def test_a_person_pastes_a_text_names_labels_and_sees_the_view(browser):
    find, text = pipeline("asp-extract", model=named_model()[0]), f"<b>{TEXTS[0]}</b>"
    with serving(find, token="sesame") as port, browser.new_page() as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"http://127.0.0.1:{port}/")
        page.get_by_label("Text").fill(text)
        page.get_by_label("Labels").fill("person, city,")
        page.get_by_role("button").click()
        page.get_by_text("send the server's token").wait_for()
        page.get_by_label("Token").fill("sesame")
        page.get_by_role("button").click()
        view = page.frame_locator("iframe")
        view.locator("mark").first.wait_for()
        assert view.locator("mark").count() >= len(find(text, labels=["person", "city"])["entities"]) > 0
        assert view.locator("main b").count() == 0
        assert faults == []
