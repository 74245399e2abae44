"""The works that a methods paragraph may cite."""

# Each under the words that cite it.
_WORKS = {
    "Benjamini and Hochberg": (
        "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a practical "
        "and powerful approach to multiple testing. Journal of the Royal Statistical Society, "
        "Series B, 57(1), 289-300."
    ),
    "Benjamini and Yekutieli": (
        "Benjamini, Y. and Yekutieli, D. (2001). The control of the false discovery rate in "
        "multiple testing under dependency. Annals of Statistics, 29(4), 1165-1188."
    ),
    "Chawla et al.": (
        "Chawla, N. V., Bowyer, K. W., Hall, L. O. and Kegelmeyer, W. P. (2002). SMOTE: synthetic "
        "minority over-sampling technique. Journal of Artificial Intelligence Research, 16, "
        "321-357."
    ),
    "Demšar": (
        "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
        "Journal of Machine Learning Research, 7, 1-30."
    ),
    "Fisher, 1951": "Fisher, R. A. (1951). The Design of Experiments, 6th edition.",
    "Holm, 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics, 6(2), 65-70."
    ),
    "Mölder et al.": (
        "Mölder, F., Jablonski, K. P., Letcher, B. et al. (2021). Sustainable data analysis with "
        "Snakemake. F1000Research, 10, 33."
    ),
    "Nadeau and Bengio": (
        "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine "
        "Learning, 52(3), 239-281."
    ),
    "Nowok et al.": (
        "Nowok, B., Raab, G. M. and Dibben, C. (2016). synthpop: bespoke creation of synthetic "
        "data in R. Journal of Statistical Software, 74(11), 1-26."
    ),
    "Schuirmann": (
        "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the "
        "power approach for assessing the equivalence of average bioavailability. Journal of "
        "Pharmacokinetics and Biopharmaceutics, 15(6), 657-680."
    ),
    "Watson et al.": (
        "Watson, D. S., Blesch, K., Kapar, J. and Wright, M. N. (2023). Adversarial random forests "
        "for density estimation and generative modeling. Proceedings of Machine Learning "
        "Research, 206, 5357-5375."
    ),
}


def cited_in(paragraph: str) -> list[str]:
    return [work for words, work in _WORKS.items() if words in paragraph]
