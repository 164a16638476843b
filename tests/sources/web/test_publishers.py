"""Addresses are only taken apart here: nothing is fetched."""

import pytest

from research.sources.web.providers import openalex, pubmed


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("https://doi.org/10.5555/Cold.1?via=x", "10.5555/cold.1"),
        ("https://agupubs.onlinelibrary.wiley.com/doi/full/10.5555/cold.1#results", "10.5555/cold.1"),
        ("https://link.springer.com/content/pdf/10.5555%2Fs1-2.pdf", "10.5555/s1-2"),
        ("https://journals.plos.org/plosone/article/file?id=10.5555/pone.1&type=printable", "10.5555/pone.1"),
        ("https://www.frontiersin.org/journals/energy/articles/10.5555/fen.2025.1/full", "10.5555/fen.2025.1"),
        ("https://www.medrxiv.org/content/10.5555/2025.03.04.250001v2.full.pdf", "10.5555/2025.03.04.250001"),
        ("https://www.science.org/doi/10.5555/science.aav12", "10.5555/science.aav12"),
        ("https://iopscience.iop.org/article/10.5555/1748-9326/ab1/meta", "10.5555/1748-9326/ab1"),
        ("https://www.nature.com/articles/s1-025-2.pdf", "10.1038/s1-025-2"),
        ("https://www.nature.com/articles/s1-025-2/figures/1", ""),
        ("https://dl.acm.org/search?q=/10.5555/cold.1", ""),
        ("https://dl.acm.org/doi/10.5555/a,is_oa:true", ""),
        ("https://blog.example/doi/10.5555/cold.1", ""),
        ("https://notwiley.com/doi/10.5555/cold.1", ""),
        ("https://wiley.com.example/doi/10.5555/cold.1", ""),
    ],
)
def test_a_doi_is_taken_only_from_a_publishers_own_address(url, doi):
    assert openalex.identify(url) == doi


@pytest.mark.parametrize(
    ("url", "number"),
    [
        ("https://pubmed.ncbi.nlm.nih.gov/11/", "11"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC77/pdf/main.pdf", "PMC77"),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/77", "PMC77"),
        ("https://blog.example/ncbi.nlm.nih.gov/articles/PMC77", ""),
    ],
)
def test_pubmed_knows_its_own_addresses_and_those_of_its_archive(url, number):
    assert pubmed.identify(url) == number
