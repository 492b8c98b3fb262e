"""`predict` reads new rows as the table was read."""

from tests.cli.running import run, save, state

MODEL = "model,class,intercept,income,soil=clay,soil=sand\nm,yes,-10000,1,9000,9000\n"


def predictions(table, new, options=""):
    save(table=table, new=new, models=MODEL)
    run(f"ask table.csv --models models.csv --save s.jsonl {options}")
    return ["|".join(row["classes"]) for row in state("predict s.jsonl new.csv")["predictions"]]


def test_an_unmet_category_is_anything_else_where_the_table_had_blanks():
    table = "income,soil,label\n1,clay,no\n5000,sand,yes\n7,,no\n"
    new = "income,soil\n5000,peat\n5000,clay\n5000,\n5000,clay|peat\n"
    assert predictions(table, new) == ["no", "yes", "no|yes", "no|yes"]


def test_new_rows_take_the_tables_mark_and_meanings():
    table = "income;soil;label\n950;clay;no\n12.000;sand;yes\n18.500,5;sand;yes\n"
    new = "income,soil\n2.000,clay\nlow,sand\n"
    assert predictions(table, new, "--means 'low=<500'") == ["yes", "no"]
