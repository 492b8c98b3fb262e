"""Small credal sets and tables."""

import random

from tests.skeptic import brute_force

# Size decides `label:big`, colour decides `label:warm`, and nothing decides `label:odd`.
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


def random_pair(rng, steps, widest):
    """On a coarse grid, ties are common."""
    low = rng.randint(0, steps)
    return [low / steps, min(steps, low + rng.randint(0, widest)) / steps]


def random_nodes(seed, count):
    rng = random.Random(seed)
    steps, widest = rng.choice([(2, 1), (4, 2), (10, 2), (10, 5), (1000, 300)])
    nodes = {name: random_pair(rng, steps, widest) for name in brute_force.prefixes(count)}
    return nodes | {"": rng.choice([[0.4, 0.6], [0.2, 0.7], [0.5, 0.6], [0, 1], nodes[""]])}


def random_members(seed, count):
    rng = random.Random(seed)
    steps = rng.choice([2, 4, 10, 1000])
    return [[rng.randint(0, steps) / steps for _ in range(count)] for _ in range(rng.randint(1, 4))]
