"""The built-in generators."""

from typing import NamedTuple


class GeneratorKind(NamedTuple):
    name: str
    code: str  # under synthtrial.generators; synthtrial exports the class by its name
    description: str  # for a methods paragraph
    quick: bool = False  # whether a trial of a small table takes only milliseconds
    compact: bool = False  # whether it draws coefficients, which the linear SVM need not expand

    @property
    def class_name(self) -> str:
        return self.code.partition(":")[2]

    @property
    def target(self) -> str:
        return f"synthtrial.generators.{self.code}"


GENERATORS = {
    kind.name: kind
    for kind in (
        GeneratorKind(
            "gaussian",
            "gaussian:GaussianGenerator",
            "a normal distribution with each class's mean and covariance",
            quick=True,
            compact=True,
        ),
        GeneratorKind(
            "shrunk_gaussian",
            "shrunk:ShrunkGaussianGenerator",
            "a normal distribution for each class, with shrunk correlations",
        ),
        GeneratorKind("mixture", "mixture:MixtureGenerator", "a Gaussian mixture for each class"),
        GeneratorKind("kde", "kde:KdeGenerator", "a kernel density estimate for each class"),
        GeneratorKind("copula", "copula:CopulaGenerator", "a Gaussian copula for each class"),
        GeneratorKind("smote", "smote:SmoteGenerator", "SMOTE (Chawla et al., 2002)"),
        GeneratorKind(
            "bootstrap",
            "bootstrap:BootstrapGenerator",
            "each class's rows, resampled with replacement",
        ),
    )
}
