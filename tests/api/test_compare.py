import numpy as np
import pandas as pd
import pytest
from projects import blobs
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier as KNN

import synthtrial
from synthtrial import UserError, compare
from synthtrial.config.catalog.generators import GENERATORS
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.config.dataset_keys import DatasetConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.load import load_dataset
from synthtrial.datasets.row_hashes import row_hashes, row_kinds
from synthtrial.datasets.splits import Split
from synthtrial.study.trial import Trial

GAUSSIAN, SVM = GeneratorConfig(name="gaussian"), ClassifierConfig(name="svm")


def study(table, **keys):
    return compare(
        table.drop(columns="label"), table["label"], **{"per_class": 50, "trials": 6} | keys
    )


def first_rows_train(values, labels, train, **fields):
    values = np.array(values, dtype=float).reshape(len(labels), -1)
    columns = tuple(f"x{column}" for column in range(values.shape[1]))
    dataset = Dataset("d", values, columns, np.array(labels), ("a", "b"), **fields)
    return Trial(dataset, Split(0, np.arange(train), np.arange(train, len(labels))), 0)


@pytest.mark.parametrize(
    ("source", "matlab"), [("sklearn:iris", 0.969), ("builtin:ionosphere", 0.880)]
)
def test_mean_accuracy_is_near_matlabs(source, matlab):
    data = load_dataset("d", DatasetConfig(source=source))
    keys = {"trials": 100, "per_class": 1000, "arms": ["mixed", "generated"]}
    trials = compare(data.values, data.labels, **keys).trials
    np.testing.assert_allclose(trials.groupby("arm")["accuracy"].mean(), matlab, atol=0.03)


def test_a_trial_depends_on_neither_the_other_arms_nor_the_other_trials():
    table = blobs(columns=60, gap=0.1)
    everything = study(table, trials=6, per_class=[20, 50]).trials
    part = study(table, trials=3, arms=["mixed", "real"]).trials
    wanted = everything.query("trial < 3 and arm != 'generated' and per_class == '50'")
    pd.testing.assert_frame_equal(part, wanted.reset_index(drop=True))


def test_the_seed_and_the_name_change_the_trials():
    runs = [study(blobs(), **keys).trials["n_correct"] for keys in ({}, {"seed": 1}, {"name": "x"})]
    assert len({tuple(run) for run in runs}) == 3


def test_holdout_rows_change_nothing_that_is_fitted():
    rng = np.random.default_rng(0)
    values = np.column_stack([rng.normal(size=40), rng.integers(2, size=40)])
    values[[3, 30], 0] = np.nan
    changed = values.copy()
    changed[31:] = [1e6, 2]
    results = []
    for rows in (values, changed):
        trial = first_rows_train(rows, [0, 1] * 20, 30, categories={1: ("p", "q", "r")})
        generated = trial.generate(GAUSSIAN, "20").rows
        results.append(
            (generated.values, trial.train(SVM, ["mixed"], generated)["mixed"].scores[0])
        )
    for before, after in zip(*results, strict=True):
        np.testing.assert_array_equal(before, after)


def test_empty_cells_are_filled_from_training_rows():
    trial = first_rows_train([1, 2, 3, np.nan, 5, 100, np.nan], [0, 1, 0, 1, 0, 1, 0], 5)
    assert trial.training.encoded(trial.training.positions)[:, 0].tolist() == [1, 2, 3, 2.5, 5]
    assert trial.training.encoded(trial.split.holdout).tolist() == [[100, 0], [2.5, 1]]


def test_a_category_seen_only_in_the_holdout_is_scored():
    trial = first_rows_train(
        [0, 1, 0, 1, 0, 1, 2], [0, 1, 0, 1, 0, 1, 0], 4, categories={0: tuple("abz")}
    )
    real = trial.train(SVM, ["real"], None)["real"]
    assert real.predicted[:2].tolist() == [0, 1]
    assert real.scores.shape == (3, 2)
    assert np.isfinite(real.scores).all()


def test_categories_are_not_interpolated():
    codes = np.random.default_rng(0).choice([0, 2], 40)
    trial = first_rows_train(codes, [0, 1] * 20, 30, categories={0: tuple("012")})
    assert set(trial.generate(GAUSSIAN, "500").rows.values.ravel()) == {0, 2}


def test_groups_keep_a_subject_on_one_side():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(40), 5)
    X = rng.normal(size=(40, 60))[subject] + 0.01 * rng.normal(size=(200, 60))
    y = rng.permutation(40)[subject] % 2
    leaky, grouped = (
        compare(X, y, groups=g, per_class=50, trials=15, independent=True).trials
        for g in (None, subject)
    )
    assert leaky["accuracy"].mean() > 0.95
    assert grouped["accuracy"].mean() < 0.7


def test_notes_tell_of_rebalancing_duplicates_and_one_row_classes():
    table = blobs(200).sort_values("label").iloc[60:]
    table = pd.concat([table, table.head(20), blobs(1, seed=5).assign(label="rare")])
    result = study(table, per_class=[30, "balance"], independent=True)
    assert {"rebalanced", "duplicates", "balance", "copies"} <= set(result.notes["kind"])
    assert "rare" in " ".join(result.notes["text"])
    assert result.comparisons.query("per_class == 'balance'")["comparison"].tolist() == [
        "mixed-real",
        "mixed-control",
    ]


def test_objects_are_named_apart_and_take_no_params():
    result = study(
        blobs(), trials=2, classifiers=["knn", KNN(), {"name": "one", "use": KNN(1)}, KNN(3)]
    )
    names = ["knn", "KNeighborsClassifier", "one", "KNeighborsClassifier-4"]
    assert result.comparisons["classifier"].unique().tolist() == names
    with pytest.raises(UserError, match="no `params`"):
        study(blobs(), classifiers=[{"use": KNN(), "params": {"n_neighbors": 1}}])


def test_class_weights_name_the_users_labels():
    table = blobs(gap=0.1).replace({"class 0": 1, "class 1": 2})
    weighted = {"name": "logistic", "params": {"class_weight": {1: 1000}}}
    recalls = study(table, trials=2, classifiers=[weighted]).recalls
    assert recalls.groupby("class")["recall"].mean().to_dict() == {"1": 1, "2": 0}
    with pytest.raises(UserError, match='names "1", but the classes are "class 0"'):
        study(blobs(), classifiers=[weighted])


def test_sweeps_take_arrays_and_ranges():
    result = study(blobs(), trials=2, per_class=range(5, 7), real_fraction=np.linspace(0.5, 1, 2))
    assert len(result.comparisons) == 16


def test_balancing_balanced_classes_says_that_nothing_was_generated():
    assert "no rows to generate" in repr(study(blobs(), per_class="balance"))


@pytest.mark.parametrize("scale", [1e-170, 1e160])
def test_a_scale_without_a_variance_is_refused(scale):
    with pytest.raises(UserError, match=r'"x0" .* Rescale'):
        study(blobs().assign(x0=lambda table: scale * table["x0"]))


def test_copies_are_counted_by_value():
    def count_copies(rows, originals):
        return np.isin(row_hashes(rows), row_hashes(originals)).sum()

    originals = np.array([[0.0, 1], [2, np.nan], [3, 4]])
    assert count_copies(np.array([[-0.0, 1], [2, np.nan], [4, 3], [1, 0]]), originals) == 2
    binary = (np.arange(2**14)[:, None] >> np.arange(14)) & 1
    assert count_copies(binary[::2].astype(float), binary[1::2].astype(float)) == 0


def test_wide_rows_that_differ_in_any_one_column_are_told_apart():
    kinds = row_kinds(np.vstack([np.eye(500), np.eye(500)[:7]]))
    assert len(set(kinds)) == 500
    assert (kinds[:7] == kinds[500:]).all()


def test_a_study_too_large_for_memory_is_refused():
    with pytest.raises(UserError, match="Lower `per_class`"):
        study(blobs(6000, 600, 300), per_class=1_000_000, real_fraction=1)


@pytest.mark.parametrize("kind", GENERATORS.values(), ids=list(GENERATORS))
def test_a_generators_name_class_and_instance_give_the_same_tables(kind):
    exported = getattr(synthtrial, kind.class_name)
    forms = [kind.name, exported, clone(exported()), f"synthtrial:{kind.class_name}"]
    first, *others = (
        study(blobs(), trials=2, generators=[{"name": "g", "use": form}]) for form in forms
    )
    for other in others:
        pd.testing.assert_frame_equal(other.comparisons, first.comparisons, check_exact=True)


def test_the_svms_name_class_and_instance_give_the_same_tables():
    table = blobs(400, gap=0.3).query("label == 'class 0' or index % 8 == 0").reset_index(drop=True)
    forms = ["svm", synthtrial.OneVsOneSVM, synthtrial.OneVsOneSVM(), "synthtrial:OneVsOneSVM"]
    first, *others = (
        study(table, trials=3, metric="roc_auc", classifiers=[{"name": "c", "use": form}])
        for form in forms
    )
    for other in others:
        pd.testing.assert_frame_equal(other.comparisons, first.comparisons, check_exact=True)


def test_a_generator_takes_parameters_as_in_scikit_learn():
    generator = synthtrial.KdeGenerator(bandwidth=-1)
    assert clone(generator.set_params(bandwidth=0.5)).get_params() == {"bandwidth": 0.5}
    with pytest.raises(UserError, match='Did you mean "bandwidth"'):
        generator.set_params(bandwith=1)


class FailsLate(synthtrial.BootstrapGenerator):
    def sample_coded(self, counts, rng):
        if rng.random() < 0.3:
            raise UserError(f"it gave up at {rng.random()}.")
        return super().sample_coded(counts, rng)


def test_two_cores_give_the_same_tables():
    generators = ["gaussian", {"name": "late", "use": FailsLate}]
    one, two = (study(blobs(), trials=30, generators=generators, cores=n) for n in (1, 2))
    assert "failed" in set(one.comparisons["verdict"])
    for name in vars(one).keys() - {"config"}:
        pd.testing.assert_frame_equal(getattr(one, name), getattr(two, name), check_exact=True)


def test_only_the_failure_of_every_generator_is_an_error():
    with pytest.raises(UserError, match="gave up"):
        study(blobs(), trials=30, generators=[FailsLate])


def test_a_split_by_time_holds_out_the_share_asked_for():
    trials = study(blobs(200), time=np.arange(200), holdout=0.4, trials=2).trials
    assert set(trials["n_holdout"]) == {80}
