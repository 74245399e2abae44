from itertools import chain

from hypothesis import given
from hypothesis import strategies as st
from plans import schedule_of

from synthtrial.config.design import StudyConfig
from synthtrial.workflow.trial_blocks import block_trials, trial_blocks


@given(st.integers(1, 20_000), st.integers(1, 8), st.none() | st.integers(1, 500))
def test_blocks_cover_the_trials_and_stay_as_trials_grow(trials, pieces, size):
    blocks = trial_blocks(trials, pieces, size)
    assert list(chain(*blocks)) == list(range(trials))
    assert trial_blocks(trials + 700, pieces, size)[: len(blocks) - 1] == blocks[:-1]


def test_each_dataset_is_planned_from_its_own_design(tmp_path):
    class BySize(StudyConfig):
        def resolved(self, class_sizes):
            keys = {"trials": sum(class_sizes), "metric": ("mcc",)}
            return self.model_copy(update=keys)

    sizes = {"a": [3, 4], "b": [20, 20]}
    config = BySize(datasets=dict.fromkeys(sizes, "sklearn:iris"))
    schedule = schedule_of(config, tmp_path, sizes.get)
    for name, own in sizes.items():
        step = schedule.step("differences", {"dataset": name})
        blocks = [file.path.rpartition("/")[2] for file in step.inputs["predictions"]]
        trials = [block_trials(block.removesuffix(".parquet")) for block in blocks]
        assert list(chain(*trials)) == list(range(sum(own)))
        assert schedule.step("test", {"dataset": name}).task.design.metric == ("mcc",)


def test_the_positive_class_changes_only_the_statistics(tmp_path):
    def inputs_and_key(positive):
        config = StudyConfig(datasets={"a": {"source": "sklearn:iris", "positive": positive}})
        step = schedule_of(config, tmp_path).step("differences", {"dataset": "a"})
        return step.inputs, step.key

    first, second = inputs_and_key("setosa"), inputs_and_key("virginica")
    assert first[0] == second[0]
    assert first[1] != second[1]
