"""What each library's models compute, read into a `Portable`. Start at `fitted.py`.

`checking.py` holds what was read against the estimator's own `predict`.
XGBoost and LightGBM are never imported: their models are read from the text that they write.
"""
