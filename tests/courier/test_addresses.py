import pytest

from mailbot.commands.parsing import parse
from mailbot.courier.addresses import AddressError, read_place

OAK = "12 Oak St, Springfield, IL 62704, US +12175550142"


def read(text):
    place = read_place("home", text, "US")
    return f"{place.address} {place.phone}"


@pytest.mark.parametrize(
    "typed",
    [
        "12 Oak St, Springfield, IL 62704, US, +1 217 555 0142",
        "12 Oak St, Springfield, IL, 62704, USA, (217) 555-0142",
        "12 Oak St, Springfield IL 62704, 217.555.0142",
        "12 Oak St,Springfield,Illinois 62704,United States,1-217-555-0142",
        "12 Oak St; Springfield; il 62704; U.S.A.; phone: 2175550142",
        "12 Oak St, Springfield, 62704, IL, 217 555 0142",
        "12 Oak St, Springfield, IL 62704 217-555-0142",
        "12 Oak St, Springfield, IL 62704 US +12175550142",
        "12 Oak St, Springfield, IL 62704 (217) 555‑0142",
        "12\u00a0Oak St， Springfield， IL ６２７０４， US， 001 217 555 0142",
    ],
)
def test_common_ways_to_type_one_address_give_the_same_place(typed):
    assert read(typed) == OAK


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "10001 Elm Rd, Apt 4, Fresno, CA 93650-1234, 559 555 0100",
            "10001 Elm Rd, Apt 4, Fresno, CA 93650-1234, US +15595550100",
        ),
        ("1 K St, Charleston, West Virginia 25301, 304 555 0100", "1 K St, Charleston, WV 25301, US +13045550100"),
        ("1 K St NW, Washington, D.C. 20001, 202 555 0100", "1 K St NW, Washington, DC 20001, US +12025550100"),
        (
            "290 Bremner Blvd, Toronto, ON m5v 3l9, CA, 416 555 0100",
            "290 Bremner Blvd, Toronto, ON M5V 3L9, CA +14165550100",
        ),
        (
            "Flat 2, 10 High St, London SW1A 1AA, UK, 020 7946 0018",
            "Flat 2, 10 High St, London, SW1A 1AA, GB +442079460018",
        ),
        ("Torstraße 5, 10119 Berlin, Germany, +49 (0)30 1234567", "Torstraße 5, Berlin, 10119, DE +49301234567"),
        ("1 Pitt St, Sydney NSW 2000, Australia, 0412 345 678", "1 Pitt St, Sydney, NSW 2000, AU +61412345678"),
    ],
)
def test_other_shapes_and_countries(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12 Oak St, Springfield, IL 62704, US", "phone number"),
        ("12 Oak St, Springfield, IL, 62704-1234", "phone number"),
        ("12 Oak St, Springfield, IL 62704, US, 555 0142 1", "whole phone number"),
        ("12 Oak St, Springfield, IL, US, 217 555 0142", "postcode"),
        ("12 Oak St, Apt 4, Springfield 62704, 217 555 0142", "state"),
        ("12 Oak St Springfield IL 62704, 217 555 0142", "street from the city"),
        ("PO Box 7, Springfield, IL 62704, 217 555 0142", "PO box"),
        ("x" * 301, "300 characters"),
    ],
)
def test_what_is_missing_is_named_with_an_example(typed, cause):
    with pytest.raises(AddressError, match=f"{cause}.*Write it like"):
        read(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "place home:\n12 Oak St\nSpringfield, IL 62704\nUS\n+1 217 555 0142\nlist",
        "place home: 12 Oak St, Springfield, Illinois 62704, United States, +1 217\n555 0142\nlist",
    ],
)
def test_an_address_may_take_several_lines(typed):
    place, listing = parse(typed)
    assert (read(place.rest.partition(":")[2].strip()), listing.verb) == (OAK, "list")
