from research.documents.retrieval import search_collections, search_within
from tests.documents.conftest import file, fill

REQUEST = "How can a landlord fit a heat pump?"


def within(collection, request):
    return [document.address for document, _ in search_within([collection], "noise limits", 10, request)]


def test_a_sections_search_keeps_to_the_request_unless_nothing_matches_that(collection):
    pump = file("pump.txt", "A landlord may fit a heat pump that keeps to the limits.")
    fill(collection, pump, file("road.txt", "Noise limits on the road: the limits fell."))
    assert search_collections([collection], "noise limits", 10)[0][0].address == "road.txt"
    assert within(collection, REQUEST) == ["pump.txt"]
    assert within(collection, "Wärmepumpe einbauen") == ["road.txt", "pump.txt"]
