"""The built-in generators, and the libraries whose generators have an adapter."""

from typing import NamedTuple


class GeneratorKind(NamedTuple):
    name: str
    code: str  # under synthtrial.generators; synthtrial exports the class by its name
    description: str  # for a methods paragraph
    quick: bool = False  # whether a trial of a small table takes only milliseconds
    compact: bool = False  # whether it draws coefficients, which the linear SVM need not expand
    copies: bool = False  # whether every row that it draws is a training row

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
            "cart",
            "cart:CartGenerator",
            "sequential classification and regression trees for each class (Nowok et al., 2016)",
        ),
        GeneratorKind(
            "arf",
            "arf:ArfGenerator",
            "an adversarial random forest for each class (Watson et al., 2023), with its leaves "
            "fitted to normal scores",
        ),
        GeneratorKind(
            "bootstrap",
            "bootstrap:BootstrapGenerator",
            "each class's rows, resampled with replacement",
            copies=True,
        ),
    )
}


class Adapter(NamedTuple):
    module: str  # where `package:Name` finds Name
    target: str  # a generator that takes that class as `source`, and its `params`
    install: str


ADAPTERS = {
    "sdv": Adapter(
        "sdv.single_table", "synthtrial.generators.sdv_adapter:SdvGenerator", 'pip install "sdv>=2"'
    ),
}
