"""Learners: ways to train a model, which race by cross-validation.

Start at `training.py`. `catalogue.py` names the learners, `pool.py` holds their copies, and
`estimator.py` hands one back as a scikit-learn pipeline.
"""
