"""Models that are known only by their predictions. Start at `read.py`.

`columns.py` lines each file up with the table, `plan.py` says which columns are models,
`questions.py` what that leaves open, and `models.py` gathers the models.
"""
