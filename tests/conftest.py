import pytest


@pytest.fixture(autouse=True)
def away_from_the_users_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Sessions and checkpoints go by default to ./sessions and to folders under the home."""
    home = tmp_path_factory.mktemp("home")
    for variable, folder in {
        "HOME": home,
        "XDG_DATA_HOME": home / "data",
        "XDG_CACHE_HOME": home / "cache",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home,
        # Shared, so that matplotlib lists the fonts only once.
        "MPLCONFIGDIR": tmp_path_factory.getbasetemp() / "matplotlib",
    }.items():
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.chdir(tmp_path)
