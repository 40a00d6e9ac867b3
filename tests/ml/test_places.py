import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.places import Commutes, commutes, reading, resolve

RADIUS_KM = 50


def passes(member: str, job: str, radius_km: float = RADIUS_KM) -> bool:
    first = np.array([0])
    return bool(Commutes([member.split(";")], [job.split(";")], radius_km).allowed(first, first)[0])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Berlin, Germany", {"Berlin DE"}),
        ("Berlin, DE", {"Berlin DE"}),
        ("Germany, Berlin", {"Berlin DE"}),
        ("Hybrid - Berlin", {"Berlin DE"}),
        ("Based in Berlin", {"Berlin DE"}),
        ("10115 Berlin", {"Berlin DE"}),
        ("1012 AB Amsterdam, NL", {"Amsterdam NL"}),
        ("München", {"Munich DE"}),
        ("MUENCHEN", {"Munich DE"}),
        ("D-80331 MÃ¼nchen", {"Munich DE"}),
        ("Munich, Bavaria, Germany", {"Munich DE"}),
        ("Munich, Berlin", {"Munich DE", "Berlin DE"}),
        ("Munich or Lisboa", {"Munich DE", "Lisbon PT"}),
        ("beijing city china", {"Beijing CN"}),
        ("北京", {"Beijing CN"}),
        ("NYC", {"New York City US-NY"}),
        ("New York, NY", {"New York City US-NY"}),
        ("albany new york area", {"Albany US-NY"}),
        ("Washington, D.C.", {"Washington US-DC"}),
        ("Seattle, Washington", {"Seattle US-WA"}),
        ("urbana-champaign illinois area", {"Urbana US-IL", "Champaign US-IL"}),
        ("Tampa Bay Area", {"Tampa US-FL"}),
        ("Portland, OR 97201", {"Portland US-OR"}),
        ("Portland, ME", {"Portland US-ME"}),
        ("Gary, IN", {"Gary US-IN"}),
        ("Toronto, CA", {"Toronto CA-ON"}),
        ("London, Ontario", {"London CA-ON"}),
        ("Perth, WA", {"Perth AU-WA"}),
        ("Tbilisi, Georgia", {"Tbilisi GE"}),
        ("Tinyville, Ohio", {"Ohio US-OH"}),
        ("UK", {"United Kingdom GB"}),
        ("U.S.A.", {"United States US"}),
        ("United States of America", {"United States US"}),
        ("Deutschland", {"Germany DE"}),
        ("South Africa", {"South Africa ZA"}),
    ],
)
def test_reads_what_people_type(typed, meant):
    location = resolve(typed)
    assert {f"{place.name} {place.area}" for place in location.places} == meant
    assert not location.anywhere


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Remote",
        "Remote (US)",
        "Anywhere",
        "N/A",
        "NA",
        "North America",
        "Berlni",
        "Nwe York",
        "San Fransico",
    ],
)
def test_remote_and_unknown_pass_on_either_side(text):
    assert passes(text, "Lisbon") and passes("Lisbon", text) and passes(text, "R12")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Potsdam", "Berlin", True),
        ("Lisbon", "Berlin", False),
        ("Oslo", "Berlin", False),
        ("Hamburg", "Berlin", False),
        ("Greater Boston Area", "Cambridge, MA", True),
        ("san francisco bay area", "Mountain View, CA", True),
        ("Bay Area", "Oakland, CA", True),
        ("Portland, OR", "Portland, ME", False),
        ("Portland", "Portland, ME", True),
        ("Portland", "Portland, OR", True),
        ("Deutschland", "Berlin", True),
        ("Portugal", "Berlin", False),
        ("Bavaria", "Nürnberg", True),
        ("Texas", "Austin, TX", True),
        ("Texas", "Seattle", False),
        ("Texas", "USA", True),
        ("Texas", "Oregon", False),
        ("Scotland", "UK", True),
        ("Scotland", "London, UK", False),
        ("New Jersey", "NYC", True),
        ("Lisbon;Potsdam", "Oslo;Berlin", True),
        ("Lisbon;Madrid", "Oslo;Berlin", False),
        ("Lisbon;Remote", "Berlin", True),
        ("3", "3", True),
        ("3", "5", False),
        ("r12", "R12", True),
        ("R12", "R13", False),
        ("DE-3", "DE-4", False),
        ("3;5", "5;7", True),
        ("R12", "Berlin", True),
    ],
)
def test_matches_both_ways(one, other, expected):
    assert passes(one, other) == passes(other, one) == expected


def test_the_radius_decides():
    assert not passes("Potsdam", "Berlin", 10)
    assert passes("Hamburg", "Berlin", 300)
    assert passes("Berlin", "Berlin", 0) and passes("Berlin", "Germany", 0) and passes("Germany", "Berlin", 0)


def test_distance_is_between_the_nearest_towns():
    members = [["Berlin"], ["Lisbon", "Potsdam"], ["Lisbon"], ["Germany"], ["Remote"], ["3"], []]
    km = Commutes(members, [["Berlin"]], RADIUS_KM).distance(np.arange(len(members)), np.array(0))
    assert km.dtype == np.float32
    np.testing.assert_allclose(km, [0, 27, 2313, np.nan, np.nan, np.nan, np.nan], atol=3)


def test_no_gazetteer_when_one_side_has_no_locations(monkeypatch):
    monkeypatch.setattr(reading, "gazetteer", lambda: pytest.fail("loaded the gazetteer"))
    resolve.cache_clear()
    for members, jobs in ([["Berlin"]], [[]]), ([[]], [["Berlin"]]):
        assert Commutes(members, jobs, RADIUS_KM).allowed(np.array([0]), np.array([0])).all()


def test_no_pairs():
    nobody = np.array([], int)
    assert Commutes([], [["Berlin"]], RADIUS_KM).allowed(nobody[None, :], np.array([[0]])).shape == (1, 0)


def test_many_distinct_locations_need_no_full_table():
    codes = [[f"R{number}"] for number in range(3000)]
    everyone = np.arange(len(codes))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(commutes, "CELLS", 100_000)
        found = Commutes(codes, codes, RADIUS_KM)
    assert found.allowed(everyone, everyone).all()
    assert not found.allowed(everyone, everyone[::-1]).any()


TEXTS = [
    "Berlin",
    "Potsdam",
    "Germany",
    "Portland",
    "Maine",
    "USA",
    "NYC",
    "New Jersey",
    "Remote",
    "3",
    "5",
    "Xq",
]
LISTINGS = st.lists(st.lists(st.sampled_from(TEXTS), max_size=3), min_size=1, max_size=5)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(LISTINGS, LISTINGS)
def test_every_shape_of_call_agrees_with_single_pairs(members, jobs):
    expected = [[not m or not j or any(passes(a, b) for a in m for b in j) for m in members] for j in jobs]
    found = Commutes(members, jobs, RADIUS_KM)
    m, j = np.arange(len(members)), np.arange(len(jobs))
    assert found.allowed(m[None, :], j[:, None]).tolist() == expected
    assert found.allowed(m[:, None], j[None, :]).T.tolist() == expected
    assert found.allowed(*np.meshgrid(m, j)).tolist() == expected
    swapped = Commutes(jobs, members, RADIUS_KM)
    np.testing.assert_array_equal(found.distance(m, j[:, None]), swapped.distance(j[:, None], m))


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=40) | st.lists(st.sampled_from([*TEXTS, ", ", " ", "/", "("])).map("".join))
def test_any_text_matches_itself(text):
    location = resolve(text)
    assert location.anywhere or location.places or location.codes
    assert passes(text, text, 0)
