"""Score every setting's stored predictions on one dataset, and pair the arms."""

from synthtrial.base.files import read_json
from synthtrial.config.design import Setting
from synthtrial.results.dataset_files import read_dataset, stamped
from synthtrial.results.table_files import write_table
from synthtrial.results.trial_files import read_arms
from synthtrial.study.analysis import setting_tables, stack
from synthtrial.study.notes import GenerationSummary, dataset_notes, generation_table
from synthtrial.study.tally import Tally
from synthtrial.workflow.job import Job


def main(job: Job) -> None:
    dataset = read_dataset(job.input["dataset"])
    settings = [Setting(*values) for values in job.config["settings"]]
    blocks = len(job.input["predictions"]) // len(settings)
    tables, summaries = {}, {}
    for place, setting in enumerate(settings):
        own = slice(place * blocks, (place + 1) * blocks)
        tally = Tally(dataset, job.config["metric"])
        for arms in read_arms(job.input["predictions"][own], job.input.get("real", [])[own]):
            tally.add(arms)
        ranked_by_svm = setting.classifier in job.config["ranked_by_svm"]
        tables[setting] = setting_tables(dataset, setting, tally, ranked_by_svm)
        summaries[setting[:3]] = summary = GenerationSummary()
        for path in job.input["generation"][own]:
            summary.add(GenerationSummary(**read_json(path)["summary"]))
    frames = {
        name: stack(dataset.name, {setting: tables[setting][name] for setting in settings})
        for name in tables[settings[0]]
    }
    holdouts = (next(iter(a.values())).rows for a in read_arms(job.input["predictions"][:blocks]))
    frames["notes"] = dataset_notes(dataset, holdouts, summaries, [frames["evidence"]])
    frames["generation"] = generation_table(dataset.name, summaries)
    for name, frame in frames.items():
        write_table(job.output[name], frame, stamped(job.provenance, job.input["dataset"]))
