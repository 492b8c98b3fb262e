"""A small frame of mixed columns, and the estimators that people fit on such frames."""

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

from race_tui import table_from_frame
from race_tui.models.boxes import Boxes

NUMBERS, WORDS = ["age", "dose mg"], ["colour", "ward"]


def patients(rows=120, seed=0, classes=2, blanks=0.0):
    """Features and labels. `ward` holds codes, and `dose mg` is often 0."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": rng.normal(50, 15, rows).round(1),
            "colour": rng.choice(["red", "green", "blue", "pink"], rows, p=[0.4, 0.3, 0.25, 0.05]),
            "dose mg": rng.integers(-2, 3, rows) * rng.random(rows).round(2),
            "ward": rng.choice([3, 7, 9], rows),
        }
    )
    score = (X.age - 50) / 15 + (X.colour == "green") - (X.ward == 7) + (X["dose mg"] == 0)
    y = pd.qcut(score + rng.normal(0, 0.5, rows), classes, labels=False).to_numpy()
    return X.mask(rng.random(X.shape) < blanks), y


def xgboost(**options):
    return XGBClassifier(**{"n_estimators": 6, "max_depth": 3, "n_jobs": 1} | options)


def lightgbm(**options):
    small = {"n_estimators": 6, "min_child_samples": 4, "min_data_per_group": 4, "cat_smooth": 1}
    return LGBMClassifier(**small | {"num_leaves": 6, "n_jobs": 1, "verbose": -1} | options)


def forest(**options):
    return ensemble.RandomForestClassifier(**{"n_estimators": 6, "random_state": 0} | options)


def histograms(**options):
    return ensemble.HistGradientBoostingClassifier(max_iter=6, min_samples_leaf=4, **options)


def prepared(model, encoder=None, **options):
    """The model behind imputers, a scaler and an encoder."""
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    words = make_pipeline(
        SimpleImputer(strategy="most_frequent"), encoder or OneHotEncoder(handle_unknown="ignore")
    )
    columns = make_column_transformer(
        (numbers, NUMBERS), (words, ["colour"]), (words, ["ward"]), **options
    )
    return make_pipeline(columns, model)


def table_for(X, y):
    return table_from_frame(X.assign(label=y))


def predictions(own):
    """Models by rows of class names, on a table without open features."""
    points = Boxes.of(own.table).low
    return np.array(own.table.classes)[own.pool.predict(points, np.arange(len(points)))].T.tolist()


def own_predictions(models, X):
    return [[str(name) for name in model.predict(X)] for model in models]
