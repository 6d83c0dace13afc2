"""Fixtures that the tests of the Python package share."""

from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sample(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The sample corpus with every table, built by the package."""
    import repoquarry

    folder = tmp_path_factory.mktemp("sample")
    built = repoquarry.build(
        sample=True,
        context=True,
        keep_rejected=True,
        out=folder / "out",
        cache_dir=folder / "cache",
    )
    return built.path


@pytest.fixture(scope="session")
def bench(sample: Path) -> Path:
    """An export of the sample."""
    import repoquarry

    return repoquarry.export(sample, sample.with_name("bench"), tokenizer="sample").path
