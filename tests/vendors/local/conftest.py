import pytest


@pytest.fixture
def pdf(tmp_path):
    """Where a test draws its document."""
    return tmp_path / "document.pdf"
