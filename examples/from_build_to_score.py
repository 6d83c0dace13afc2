"""Builds the sample corpus, exports it, and scores two simple guessers on it.

It needs only the package repoquarry, and writes `dataset` and `bench` in the current folder.
"""

from collections import Counter

import repoquarry

built = repoquarry.build(sample=True, only="qna", context=True, out="dataset")
print(built)
assert repoquarry.verify(built)

exported = repoquarry.export(built, "bench", tokenizer="sample", prompt_tokens=256)
bench = repoquarry.open(exported)

# A real model would continue row["prompt"].
[(commonest, _)] = Counter(row["completion"] for row in bench.suite("train")).most_common(1)
rows = list(bench.suite("cr_test"))
runs = {
    "constant": {row["id"]: commonest for row in rows},
    "copy": {row["id"]: row["target_above"] for row in rows},
}
scores = repoquarry.score(bench, runs)
print(scores)
print(scores["copy"]["cr_test"]["exact_match"])
