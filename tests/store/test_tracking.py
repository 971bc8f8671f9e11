from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import mlflow_run


def test_artifacts_follow_a_home_that_moves(tmp_path):
    with mlflow_run(Home.at(tmp_path / "old"), "trial", "first") as first:
        import mlflow

        mlflow.log_text("kept", "note.txt")
    home = Home.at((tmp_path / "old").rename(tmp_path / "new place"))
    with mlflow_run(home, "trial", "second"):
        mlflow.log_text("added", "note.txt")
        assert mlflow.artifacts.load_text(f"runs:/{first.info.run_id}/note.txt") == "kept"
    assert not (tmp_path / "old").exists()
