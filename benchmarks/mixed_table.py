"""A simulated table with skewed numbers, counts, categories and curved relations."""

import numpy as np
import pandas as pd


def mixed_table(rows: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    label = rng.choice(3, rows, p=[0.6, 0.3, 0.1])
    a, b, c, *noise = rng.normal(size=(9, rows))
    a += label
    town = np.digitize(b + noise[0] / 2, [-1.2, -0.6, 0, 0.6, 1.2])
    return pd.DataFrame(
        {
            "age": (45 + 10 * a).round(),
            "town": np.array(list("dafbec"))[town],
            "income": np.exp(10 + a / 3 + b / 2 + noise[1] / 5),
            "height": 170 + 8 * c,
            "weight": 70 + 9 * c + 4 * noise[2],
            "plan": np.where((town % 2 == 0) ^ (rng.random(rows) < 0.1), "basic", "plus"),
            "visits": rng.poisson(np.exp(a / 2)),
            "risk": b**2 + noise[3] / 3,
            "spent": np.where(a + noise[4] > 1, np.exp(4 + c + noise[5] / 2), 0),
            "label": np.array(["low", "middle", "high"])[label],
        }
    )
