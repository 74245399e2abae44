"""Refuse a user's classifier that gives no probabilities, if a metric needs them."""

from synthtrial.classifiers.choosing import check_probabilities
from synthtrial.workflow.job import Job
from synthtrial.workflow.trial_tasks import CheckClassifier


def main(job: Job[CheckClassifier]) -> None:
    check_probabilities(job.config.metric, {job.config.classifier.name: job.config.classifier})
