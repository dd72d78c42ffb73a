"""The forms, the search and the keyboard."""

from playwright.sync_api import expect

from mailbot.web.search import matching
from tests.mails import confirmation, delivery, shipping
from tests.sidebar.browser import badge, button, link, titles
from tests.worker.helpers import day, eventually, expiring, order, statuses


def only_card(account):
    [card] = account.cards(account.today())
    return card


def test_dates_are_set_and_undone(open_panel, panel, receive, account):
    receive(confirmation(on=day(-10)), shipping(on=day(-8)))
    open_panel("serve")
    link(panel, "Wool jacket").click()
    panel.get_by_text("Has it arrived?").click()
    panel.get_by_label("Delivered on").fill(str(day(-5)))
    panel.keyboard.press("Enter")
    expect(panel.get_by_text("25 days left")).to_be_visible()
    expect(panel.locator(".evidence")).to_contain_text("+ 30 days = ")

    panel.get_by_text("Set date").click()
    panel.get_by_label("Last day to return").fill(str(day(2)))
    button(panel, "Save").click()
    expect(panel.get_by_text("2 days left")).to_be_visible()
    button(panel, "Undo").click()
    expect(panel.get_by_label("Last day to return")).to_have_value(str(day(25)))
    button(panel, "Undo “delivered”").click()
    expect(panel.get_by_text("22 days left")).to_be_visible()
    assert account.decisions.all() == []


def test_a_wrong_day_can_always_be_corrected(open_panel, panel, receive, account):
    receive(confirmation(on=day(-10)), delivery(on=day(-6)))
    open_panel("serve")
    link(panel, "Wool jacket").click()
    for form, label, offset, left in (
        ("Has it arrived", "Delivered on", -3, 27),
        ("Has it arrived", "Delivered on", -8, 22),
        ("Set date", "Last day to return", 9, 9),
        ("Set date", "Last day to return", 12, 12),
    ):
        panel.get_by_text(form).click()
        panel.get_by_label(label).fill(str(day(offset)))
        panel.keyboard.press("Enter")
        expect(panel.get_by_text(f"{left} days left")).to_be_visible()
        expect(panel.get_by_label(label)).to_be_hidden()
    panel.get_by_text("Has it arrived").click()
    expect(panel.get_by_label("Delivered on")).to_have_value(str(day(-8)))


def test_each_change_is_undone_by_itself_even_under_a_held_enter(open_panel, panel, receive, account, mailbot):
    receive(order())
    mailbot("do", f"deadline 48213 {day(3)}\nreturned 48213\nnote 48213 first\nnote 48213 In the blue bag")
    open_panel("serve")
    link(panel, "Wool jacket").click()
    button(panel, "Undo “returned”").click()
    expect(panel.get_by_text("3 days left")).to_be_visible()
    expect(panel.get_by_label("Note")).to_have_value("In the blue bag")
    eventually(lambda: badge(panel) == "1")

    for name, answer in (("Undo “note”", "Took back “note”"), ("Snooze", "Snoozed")):
        button(panel, name).focus()
        panel.keyboard.down("Enter")
        expect(panel.get_by_role("status")).to_contain_text(answer)
        for _ in range(8):
            panel.keyboard.down("Enter")
            panel.wait_for_timeout(60)
        panel.keyboard.up("Enter")
    assert [decision.action for decision in account.decisions.all()] == ["deadline", "note", "snooze"]
    expect(panel.get_by_label("Note")).to_have_value("first")


def test_what_is_typed_outlives_news_back_and_a_reload_and_stays_with_its_order(open_panel, panel, receive, mailbot):
    receive(confirmation(on=day(-3), policy=""), order("1002", item="Desk lamp"))
    open_panel("serve")
    link(panel, "All purchases").click()
    link(panel, "Wool jacket").click()
    typed = {"Note": "Too small,\nask Kim", "Days to return": "45", "Paste the return policy": "We take it back"}
    for label, text in typed.items():
        panel.get_by_label(label).fill(text)
    panel.get_by_text("Set date").click()
    panel.get_by_label("Last day to return").press_sequentially("031")
    mailbot("do", "note 48213 From the shell")
    expect(button(panel, "Undo “note”")).to_be_visible()
    panel.keyboard.type("5")
    link(panel, "Back").click()
    link(panel, "Desk lamp").click()
    expect(panel.get_by_label("Note")).to_have_value("")
    link(panel, "Back").click()
    panel.get_by_label("Search purchases").fill("wool")
    link(panel, "Wool jacket").click()
    panel.get_by_label("Last day to return").press("ArrowRight")
    panel.keyboard.press("ArrowRight")
    panel.keyboard.type("2031")

    panel.reload()
    for label, text in (typed | {"Last day to return": "2031-03-15"}).items():
        expect(panel.get_by_label(label)).to_be_visible()
        expect(panel.get_by_label(label)).to_have_value(text)
    button(panel, "Save note").click()
    expect(panel.get_by_label("Note")).to_have_value("Too small, ask Kim")
    button(panel, "Undo").click()
    expect(panel.get_by_label("Note")).to_have_value("From the shell")
    link(panel, "Back").click()
    link(panel, "All purchases").click()
    expect(titles(panel)).to_have_text(["Wool jacket"])


def test_a_list_of_undated_orders_says_how_many_there_are(open_panel, panel, receive):
    receive(confirmation("1001", on=day(-1), policy=""), confirmation("1002", on=day(-2), policy=""))
    open_panel("serve")
    expect(panel.get_by_role("heading", level=1)).to_have_text("2 open orders have no date")
    receive(order("1003", sender="Birch <orders@birch.example>"))
    expect(panel.get_by_role("heading", level=1)).to_have_text("$120 still returnable")
    expect(panel.get_by_text("2 open orders have no date")).to_be_visible()


def test_the_search_takes_what_people_paste_and_finds_what_the_api_finds(open_panel, panel, receive, mailbot, account):
    receive(order("AB51519", item="Boots"), order("1002", item="Großmann vase"), order("1003", item="Müller Søren mug"))
    receive(order("1004", item="Weiss order book"))
    mailbot("do", "note 1002 Gift for Zoë")
    open_panel("serve")
    link(panel, "All purchases").click()
    for title, queries in {
        "Boots": ("Order #AB51519", "order no. ab-51519", "Order#AB51519", "Bestellnummer: AB51519", "№ AB51519"),
        "Müller Søren mug": ("mueller", "MÜLLER", "muller soren", "Søren"),
        "Weiss order book": ("Weiß", "order"),
        "Großmann vase": ("grossmann", "GROẞMANN", "Großmann"),
    }.items():
        for query in queries:
            panel.get_by_label("Search purchases").fill(query)
            expect(titles(panel)).to_have_text([title])
            assert [card.title for card in matching(account.cards(account.today()), query)] == [title]
    expect(panel.get_by_text("Gift for Zoë")).to_be_hidden()
    panel.get_by_label("Search purchases").fill("zoe")
    expect(link(panel, "vase")).to_contain_text("Note: Gift for Zoë")


def test_a_window_is_taught_seen_and_removed(open_panel, panel, receive, account):
    receive(confirmation(on=day(-2), policy=""))
    open_panel("serve")
    link(panel, "All purchases").click()
    link(panel, "Wool jacket").click()
    panel.get_by_label("Days to return at Alder Goods").fill("45")
    panel.get_by_label("Counted from").select_option("from the order")
    button(panel, "Use for all its orders").click()
    expect(panel.get_by_text("43 days left")).to_be_visible()

    link(panel, "Back").click()
    link(panel, "Shop rules and pairing").click()
    expect(panel.get_by_text("45 days from the order")).to_be_visible()
    button(panel, "Remove the rule for Alder Goods").click()
    expect(panel.get_by_text("None yet")).to_be_visible()
    assert only_card(account).return_by_date is None
    button(panel, "Undo").click()
    expect(panel.get_by_text("45 days from the order")).to_be_visible()


def test_a_note_is_never_a_second_command(open_panel, panel, receive, account):
    receive(expiring())
    open_panel("serve")
    link(panel, "Wool jacket").click()
    panel.get_by_label("Note").fill("Too small?\nkeep 48213\u2028keep 48213\x85keep 48213; returned 48213")
    button(panel, "Save note").click()
    expect(panel.get_by_label("Note")).to_have_value("Too small? keep 48213 keep 48213 keep 48213; returned 48213")
    assert statuses(account) == {"48213": "expiring_soon"}
    panel.get_by_label("Note").clear()
    button(panel, "Save note").click()
    expect(panel.get_by_role("status")).to_contain_text("Removed the note")
    assert only_card(account).notes is None


def test_markup_in_a_name_shows_as_text(open_panel, panel, mailbot):
    shop, item = "<img src=x onerror=alert(1)>", "<b>Boots</b> &amp; laces"
    mailbot("do", f"add {shop}, {item}, by {day(3)}\npolicy {shop} 45 days")
    open_panel("serve")
    link(panel, item).click()
    expect(panel.get_by_role("heading", level=1)).to_have_text(item)
    expect(panel.get_by_role("paragraph").get_by_text(shop, exact=True)).to_be_visible()
    link(panel, "Back").click()
    expect(link(panel, item)).to_contain_text(shop)
    link(panel, "Shop rules and pairing").click()
    expect(panel.get_by_text(shop)).to_be_visible()
    expect(panel.locator("main img, main b")).to_have_count(0)


def test_all_purchases_come_newest_first_in_pages_and_are_searched_whole(open_panel, panel, receive):
    receive(*(confirmation(str(1000 + age), on=day(-age), item=f"Lamp L{age} brass") for age in range(1, 61)))
    receive(confirmation("77-01", on=day(-90), item="Crème brûlée torch"))
    open_panel("serve")
    link(panel, "All purchases").click()
    expect(titles(panel)).to_have_text([f"Lamp L{age} brass" for age in range(1, 51)])
    search = panel.get_by_label("Search purchases")
    for typed, found in (("BRULEE alder", 1), ("nothing", 0), ("#7701", 1), ("", 50)):
        search.fill(typed)
        expect(titles(panel)).to_have_count(found)
    button(panel, "Show more").click()
    expect(link(panel, "Lamp L51")).to_be_focused()
    link(panel, "torch").click()
    link(panel, "Back").click()
    expect(link(panel, "torch")).to_be_in_viewport()


def test_the_keyboard_alone_will_do(open_panel, panel, receive, account):
    receive(expiring(), order("1002", item="Desk lamp"))
    open_panel("serve")

    def press(target):
        expect(target).to_be_visible()
        for _ in range(20):
            if target.evaluate("element => element === document.activeElement"):
                return panel.keyboard.press("Enter")
            panel.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    press(link(panel, "Desk lamp"))
    expect(panel.get_by_role("heading", name="Desk lamp")).to_be_focused()
    press(button(panel, "Snooze"))
    expect(panel.get_by_role("status")).to_contain_text("Snoozed until")
    expect(button(panel, "Snooze")).to_be_focused()
    press(button(panel, "Undo"))
    expect(panel.get_by_role("status")).to_contain_text("Took back")
    press(link(panel, "Back"))
    expect(link(panel, "Desk lamp")).to_be_focused()
    assert account.decisions.all() == []
