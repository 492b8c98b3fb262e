"""Small tables in which size decides `label:big`, colour `label:warm`, and nothing `label:odd`."""

TRAIN = "size,colour,label:big,label:warm,label:odd\n" + "".join(
    f"{size},{colour},{int(size > 2)},{int(colour == 'red')},{odd}\n"
    for size in (1.5, 3.5)
    for colour in ("red", "blue")
    for odd in (0, 1, 0, 1, "")
)
NEW = "id,colour,size,note\n[a],red,3.5,=1+1\nb,blue,1.5,\nc,blue,1..4,\n"


def write_samples(folder):
    (folder / "train.csv").write_text(TRAIN)
    (folder / "new.csv").write_text(NEW)
    return folder / "train.csv", folder / "new.csv"
